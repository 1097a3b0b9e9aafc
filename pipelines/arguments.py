"""The command line's arguments. Nothing heavy is imported here, so that --help is instant."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any

from coref_transforms import __version__
from schemas.choices import (
    DECODERS,
    FEATURE_SETS,
    ILP_STRATEGIES,
    INPUT_FORMATS,
    INSTANCE_METHODS,
    JUDGED_METRICS,
    LEARNERS,
    MATCHES,
    OUTPUT_FORMATS,
    SCHEMES,
    SINGLETONS,
)

_INPUTS = "a file, folder, glob, fsspec URL, or - for standard input"


def _number(kind: type, least: float, most: float = float("inf")) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        value = kind(text)
        if not least <= value <= most:
            bounds = f"from {least} to {most}" if most < float("inf") else f"of at least {least}"
            raise argparse.ArgumentTypeError(f"give a number {bounds}, not {text}")
        return value

    convert.__name__ = "whole number" if kind is int else "number"
    return convert


_SHARE, _COUNT, _POSITIVE = _number(float, 0, 1), _number(int, 0), _number(int, 1)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="corefbeam", description="Find which phrases of English documents mean the same thing."
    )
    parser.add_argument("--version", action="version", version=f"corefbeam {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *groups: Callable[[Any], None]) -> Any:
        own = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for add_group in groups:
            add_group(own)
        return own

    shared = (_model, _decoding, _scoring, _running)
    own = command("annotate", "Write the chains of documents.", _output, _reading, *shared)
    own.add_argument("inputs", nargs="+", metavar="INPUT", help=_INPUTS)

    own = command("rescore", "Decode a Parquet output folder again.", _output, *shared)
    own.add_argument("archive", metavar="ARCHIVE")
    own.add_argument("--max-drift", type=_SHARE, help="exit with 4 if 1 - agreement exceeds this")
    own.add_argument("--max-loss", type=_SHARE, help="exit with 4 if gold CoNLL F1 falls by more")

    own = command("evaluate", "Score the model on documents with gold chains.", _reading, *shared)
    own.add_argument("inputs", nargs="+", metavar="GOLD", help=_INPUTS)
    own.add_argument("--gold-mentions", action="store_true", help="only link the given mentions")
    own.add_argument("--from-text", action="store_true", help="drop the given tokens and sentences")
    own.add_argument("--json", action="store_true", help="print the scores as JSON, from 0 to 1")

    own = command("score", "Score a response against a key.", _reading, _scoring)
    own.add_argument("key", metavar="KEY", help="an annotated file or folder, or an output folder")
    own.add_argument("response", metavar="RESPONSE")
    own.add_argument("second", nargs="?", metavar="RESPONSE2", help="test it against RESPONSE")
    own.add_argument("--json", action="store_true", help="print the scores as JSON, from 0 to 1")

    own = command("train", "Fit the detector and all decoders to a corpus.", _reading, _model)
    own.add_argument("inputs", nargs="+", metavar="TRAIN", help=_INPUTS)
    own.add_argument("--dev", nargs="+", required=True, help="documents to tune thresholds on")
    own.add_argument("-o", "--output", required=True, metavar="MODEL")
    own.add_argument("--features", choices=FEATURE_SETS, default="all")
    own.add_argument("--learner", choices=LEARNERS, help="of easy-first")
    own.add_argument("--instances", choices=INSTANCE_METHODS, default=INSTANCE_METHODS[0])
    own.add_argument("--metric", choices=JUDGED_METRICS, default=JUDGED_METRICS[0])
    own.add_argument("--iterations", type=_POSITIVE, default=5, help="of the perceptron")
    own.add_argument("--seed", type=_COUNT, default=0)

    own = command("train-encoder", "Fine-tune an encoder. It needs the `train` extra.")
    own.add_argument("recipe", metavar="RECIPE", help="a TOML file, such as those in recipes/")
    own.add_argument("-o", "--output", required=True, metavar="MODEL")
    own.add_argument("--data", default=".", help="the folder that the recipe's paths start from")
    own.add_argument("--work", help="the folder for checkpoints (default: MODEL.work)")

    own = command("show", "Show chains in the terminal or as a page.", _reading, _model, _decoding)
    own.add_argument("inputs", nargs="+", metavar="INPUT", help=f"an output folder, or {_INPUTS}")
    own.add_argument("--html", metavar="FILE", help="write one self-contained page")
    own.add_argument("--limit", type=_POSITIVE, default=50, help="documents to show (default: 50)")
    own.add_argument("--id", action="append", help="show only the document with this id")
    return parser


def _output(parser: Any) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", required=True, metavar="DIR", help="a folder or URL")
    group.add_argument("--format", choices=OUTPUT_FORMATS, default="parquet")
    group.add_argument("--resolved-text", action="store_true", help="replace pronouns by names")
    group.add_argument(
        "--resolve-descriptions", action="store_true", help='replace "the company" and the like too'
    )
    group.add_argument("--overwrite", action="store_true", help="discard DIR's earlier results")
    group.add_argument(
        "--max-rejected",
        type=_COUNT,
        default=0,
        metavar="N",
        help="exit with 3 past this (default: 0)",
    )


def _reading(parser: Any) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--input-format", choices=INPUT_FORMATS, help="default: by name and content")
    group.add_argument("--text-field", metavar="NAME", help="default: text, content, body, ...")
    group.add_argument("--id-field", metavar="NAME", help="default: id, doc_key, doc_id, ...")
    group.add_argument("--encoding", help="default: UTF-8, UTF-16 or Windows-1252, as found")


def _model(parser: Any) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", metavar="DIR", help="a folder or URL (default: the bundled one)")
    group.add_argument("--scheme", choices=SCHEMES, help="the annotation conventions to follow")
    group.add_argument("--given-syntax", action="store_true", help="use the input's tags and arcs")
    group.add_argument("--gpu", action="store_true", help="run the encoder on onnxruntime-gpu")


def _decoding(parser: Any) -> None:
    group = parser.add_argument_group("decoding")
    group.add_argument("--decoder", choices=DECODERS, default=DECODERS[0])
    group.add_argument(
        "--min-confidence", type=_SHARE, default=0.0, metavar="P", help="drop less certain mentions"
    )
    group.add_argument(
        "--window",
        action="append",
        metavar="TYPE=N",
        help="sentences to look back, as in pronoun=5",
    )
    group.add_argument("--ilp-strategy", choices=ILP_STRATEGIES)
    group.add_argument("--ilp-threshold", type=_SHARE, metavar="P", help="of the loose strategies")
    group.add_argument("--ilp-work-limit", type=float, metavar="N", help="for 1,000 mentions")


def _scoring(parser: Any) -> None:
    group = parser.add_argument_group("scoring against gold chains")
    group.add_argument("--singletons", choices=SINGLETONS, default=SINGLETONS[0])
    group.add_argument("--match", choices=MATCHES, default=MATCHES[0])
    group.add_argument("--group-by", metavar="FIELD", help="a metadata field, such as genre")


def _running(parser: Any) -> None:
    group = parser.add_argument_group("running", "Beam's own options, such as --runner, work too.")
    group.add_argument("--workers", type=_POSITIVE, metavar="N", help="default: the cores")
    group.add_argument("--shard-words", type=_POSITIVE, metavar="N", help="default: 20000")
