"""The command line's arguments. Nothing heavy is imported here, so that --help is instant."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any

from coref_transforms import __version__
from pipelines.argument_types import COUNT, INPUTS, POSITIVE, SHARE
from pipelines.corpus_options import add_reading_options, add_scoring_options
from pipelines.resolution_options import (
    add_decoding_options,
    add_model_options,
    add_rewriting_options,
)
from pipelines.training_commands import add_training_commands
from schemas.choices import OUTPUT_FORMATS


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

    shared = (add_model_options, add_decoding_options, add_scoring_options, _running)
    own = command(
        "annotate",
        "Write the chains of documents.",
        _output,
        add_rewriting_options,
        add_reading_options,
        *shared,
    )
    own.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)

    own = command(
        "rescore", "Decode a Parquet output folder again.", _output, add_rewriting_options, *shared
    )
    own.add_argument("archive", metavar="ARCHIVE")
    own.add_argument("--max-drift", type=SHARE, help="exit with 4 if 1 - agreement exceeds this")
    own.add_argument("--max-loss", type=SHARE, help="exit with 4 if gold CoNLL F1 falls by more")

    own = command("link", "Join the names of Parquet output folders into entities.", _linking)
    _running(own, has_shards=False)

    own = command(
        "evaluate", "Score the model on documents with gold chains.", add_reading_options, *shared
    )
    own.add_argument("inputs", nargs="+", metavar="GOLD", help=INPUTS)
    own.add_argument("--gold-mentions", action="store_true", help="only link the given mentions")
    own.add_argument("--from-text", action="store_true", help="drop the given tokens and sentences")
    own.add_argument("--json", action="store_true", help="print the scores as JSON, from 0 to 1")

    own = command(
        "score", "Score a response against a key.", add_reading_options, add_scoring_options
    )
    own.add_argument("key", metavar="KEY", help="an annotated file or folder, or an output folder")
    own.add_argument("response", metavar="RESPONSE")
    own.add_argument("second", nargs="?", metavar="RESPONSE2", help="test it against RESPONSE")
    own.add_argument("--json", action="store_true", help="print the scores as JSON, from 0 to 1")

    own = command("merge", "Print a JSON Lines or CoNLL output folder in its input's order.")
    own.add_argument("folder", metavar="DIR")

    add_training_commands(command)

    own = command(
        "show",
        "Show chains in the terminal or as a page.",
        add_reading_options,
        add_model_options,
        add_decoding_options,
        add_rewriting_options,
    )
    own.add_argument("inputs", nargs="+", metavar="INPUT", help=f"an output folder, or {INPUTS}")
    own.add_argument("--html", metavar="FILE", help="write one self-contained page")
    own.add_argument("--limit", type=POSITIVE, default=50, help="documents to show (default: 50)")
    own.add_argument("--id", action="append", help="show only the document with this id")
    own.add_argument("--entity", metavar="NAME", help="in the output of `link`: a name or an id")
    return parser


def _output(parser: Any) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", required=True, metavar="DIR", help="a folder or URL")
    group.add_argument("--format", choices=OUTPUT_FORMATS, default="parquet")
    earlier = group.add_mutually_exclusive_group()
    earlier.add_argument("--overwrite", action="store_true", help="discard DIR's earlier results")
    earlier.add_argument("--append", action="store_true", help="keep DIR's records of other input")
    group.add_argument("--verify", action="store_true", help="redo parts that fail their checksum")
    group.add_argument(
        "--max-rejected",
        type=COUNT,
        default=0,
        metavar="N",
        help="exit with 3 past this (default: 0)",
    )


def _linking(parser: Any) -> None:
    parser.set_defaults(run=_link)
    parser.add_argument("archives", nargs="+", metavar="ARCHIVE")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="a folder or URL")
    parser.add_argument(
        "--aliases", metavar="FILE", help="CSV or JSON: the names, and any id, of known entities"
    )
    ids = parser.add_mutually_exclusive_group()
    ids.add_argument(
        "--earlier", metavar="DIR", help="keep this result's ids (default: those in -o)"
    )
    ids.add_argument("--overwrite", action="store_true", help="give up the ids in -o")


def _link(arguments: argparse.Namespace) -> int:
    from pipelines import link  # and not the other commands, which load the encoder's libraries

    return link.run(arguments)


def _running(parser: Any, has_shards: bool = True) -> None:
    group = parser.add_argument_group("running", "Beam's own options, such as --runner, work too.")
    group.add_argument("--workers", type=POSITIVE, metavar="N", help="default: the cores")
    if has_shards:
        group.add_argument("--shard-words", type=POSITIVE, metavar="N", help="default: 20000")
    group.add_argument("--verbose", action="store_true", help="show Beam's own log")
