"""The options that choose the model and make `Settings`."""

from __future__ import annotations

import dataclasses
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from pipelines.argument_types import COUNT, POSITIVE, SHARE, fill
from schemas.choices import DECODERS, ILP_STRATEGIES
from schemas.errors import UsageError
from schemas.rewriting import DEFAULT_RESOLVE_CONFIDENCE, RESOLVE_STYLES

if TYPE_CHECKING:
    from coref_transforms.features import PairWindows
    from coref_transforms.models import Model
    from coref_transforms.resolution import Settings


def add_model_options(parser: Any) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model", metavar="MODEL", help="`accurate`, a folder or a URL (default: the fast one)"
    )
    group.add_argument(
        "--scheme", help="the annotation conventions to follow, such as ontonotes, gum or litbank"
    )
    group.add_argument("--given-syntax", action="store_true", help="use the input's tags and arcs")
    group.add_argument("--gpu", action="store_true", help="run the encoder on onnxruntime-gpu")


def add_decoding_options(parser: Any) -> None:
    group = parser.add_argument_group("decoding")
    group.add_argument("--decoder", choices=DECODERS, default=DECODERS[0])
    group.add_argument(
        "--min-confidence", type=SHARE, default=0.0, metavar="P", help="drop less certain mentions"
    )
    group.add_argument(
        "--aliases", metavar="FILE", help="CSV or JSON: the names of each entity that you know"
    )
    group.add_argument(
        "--keep-names", action="store_true", help="give a name that occurs only once a chain too"
    )
    group.add_argument(
        "--window",
        action="append",
        metavar="TYPE=N",
        help="sentences to look back, as in pronoun=5",
    )
    group.add_argument("--ilp-strategy", choices=ILP_STRATEGIES)
    group.add_argument("--ilp-threshold", type=SHARE, metavar="P", help="of the loose strategies")
    group.add_argument("--ilp-work-limit", type=float, metavar="N", help="for 1,000 mentions")


def add_rewriting_options(parser: Any) -> None:
    group = parser.add_argument_group("resolved text and chunks")
    group.add_argument("--resolved-text", action="store_true", help="replace pronouns by names")
    group.add_argument(
        "--resolve-descriptions", action="store_true", help='replace "the company" and the like too'
    )
    group.add_argument(
        "--resolve-confidence",
        type=SHARE,
        metavar="P",
        help=f"the least that an edit may have (default: {DEFAULT_RESOLVE_CONFIDENCE})",
    )
    group.add_argument(
        "--resolve-style", choices=RESOLVE_STYLES, help='gloss only adds, as in "she [Nora Vance]"'
    )
    group.add_argument(
        "--resolve-quotations", action="store_true", help="replace inside quotation marks too"
    )
    group.add_argument(
        "--chunk-words", type=POSITIVE, metavar="N", help="cut chunks that stand alone, of N words"
    )
    group.add_argument(
        "--chunk-overlap", type=COUNT, metavar="N", help="repeat sentences of up to N words"
    )


def settings_from(arguments: Namespace) -> Settings:
    from coref_transforms.decoders import DecoderSettings
    from coref_transforms.names import read_aliases
    from coref_transforms.resolution import Settings

    listed = getattr(arguments, "aliases", None)
    decoding = fill(
        DecoderSettings,
        arguments,
        windows=_windows(getattr(arguments, "window", None)),
        aliases=None if listed is None else read_aliases(listed),
    )
    settings = fill(Settings, arguments, decoding=decoding)
    confidence = getattr(arguments, "resolve_confidence", None)
    style = getattr(arguments, "resolve_style", None)
    return settings.rewriting(confidence, style, settings.resolve_quotations)


def _windows(given: list[str] | None) -> PairWindows | None:
    from coref_transforms.features import PairWindows

    if not given:
        return None
    try:
        pairs = (each.replace("-", "_", 2).split("=") for each in given)
        return PairWindows(**{name: int(value) for name, value in pairs})
    except (TypeError, ValueError) as error:
        names = ", ".join(field.name for field in dataclasses.fields(PairWindows))
        raise UsageError(f"--window takes TYPE=N, with N from 0 and TYPE one of {names}") from error


def model_from(arguments: Namespace) -> Model:
    from coref_transforms.models import load_model

    return load_model(arguments.model, gpu=arguments.gpu)
