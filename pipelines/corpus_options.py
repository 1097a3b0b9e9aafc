"""The options that say how a corpus is read, and how it is scored."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from pipelines.argument_types import fill
from schemas.choices import INPUT_FORMATS, MATCHES, SINGLETONS

if TYPE_CHECKING:
    from coref_transforms.formats import ReadOptions
    from coref_transforms.runs.summary import Scoring


def add_reading_options(parser: Any) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--input-format", choices=INPUT_FORMATS, help="default: by name and content")
    group.add_argument("--text-field", metavar="NAME", help="default: text, content, body, ...")
    group.add_argument("--id-field", metavar="NAME", help="default: id, doc_key, doc_id, ...")
    group.add_argument("--encoding", help="default: Unicode or Windows-1250 to 1252, as found")


def add_scoring_options(parser: Any) -> None:
    group = parser.add_argument_group("scoring against gold chains")
    group.add_argument("--singletons", choices=SINGLETONS, default=SINGLETONS[0])
    group.add_argument("--match", choices=MATCHES, default=MATCHES[0])
    group.add_argument("--group-by", metavar="FIELD", help="a metadata field, such as genre")


def read_options_from(arguments: Namespace) -> ReadOptions:
    from coref_transforms.formats import ReadOptions

    return fill(ReadOptions, arguments)


def scoring_from(arguments: Namespace) -> Scoring:
    from coref_transforms.runs.summary import Scoring

    return fill(Scoring, arguments)
