"""The `corefbeam` command."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Sequence

from pipelines.arguments import make_parser
from pipelines.console import say
from pipelines.startup import prepare_process
from schemas.errors import CorefbeamError, UsageError

_RUN_ON_BEAM = ("annotate", "rescore", "evaluate")


def run(argv: Sequence[str] | None = None) -> int:
    """Carry out a command, and return its exit status."""
    parser = make_parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.command not in _RUN_ON_BEAM:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    arguments.beam_options = others
    try:
        if "run" in arguments:
            return arguments.run(arguments)
        from pipelines.commands import COMMANDS

        return COMMANDS[arguments.command](arguments)
    except CorefbeamError as error:
        say(f"corefbeam: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        resumes = arguments.command in ("annotate", "rescore", "train-encoder")
        say("Stopped." + " Repeat the command to do the rest." * resumes)
        return 130


def main() -> None:
    if "train-encoder" not in sys.argv:
        prepare_process()
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = run()
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os._exit(0)
    if threading.active_count() > 1:
        os._exit(status)  # A pipeline that was given up still has threads, which must not go on.
    gc.freeze()  # spares a last collection, which takes a tenth of a short run
    sys.exit(status)
