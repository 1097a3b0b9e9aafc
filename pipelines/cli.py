"""The `corefbeam` command."""

from __future__ import annotations

import errno
import gc
import logging
import os
import sys
import threading
from collections.abc import Sequence

from pipelines.arguments import make_parser
from pipelines.console import say, showing_log
from pipelines.startup import prepare_process
from schemas.errors import CorefbeamError, UsageError

_RUN_ON_BEAM = ("annotate", "rescore", "evaluate", "link")
_NEED_TORCH = ("train-encoder", "fine-tune")


def run(argv: Sequence[str] | None = None) -> int:
    """Carry out a command, and return its exit status."""
    parser = make_parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.command not in _RUN_ON_BEAM:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    arguments.beam_options = others
    try:
        with showing_log(getattr(arguments, "verbose", False)):
            if "run" in arguments:
                return arguments.run(arguments)
            from pipelines.commands import COMMANDS

            return COMMANDS[arguments.command](arguments)
    except CorefbeamError as error:
        from coref_transforms.storage import without_secrets

        say(f"corefbeam: {without_secrets(str(error))}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        resumes = arguments.command in ("annotate", "rescore", *_NEED_TORCH)
        say("Stopped." + " Repeat the command to do the rest." * resumes)
        return 130


def main() -> None:
    if not any(word in _NEED_TORCH for word in sys.argv[1:2]):
        prepare_process()
    # Threads of a pipeline that was given up may log to the end, and Beam would add a handler.
    logging.getLogger().addHandler(logging.NullHandler())
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = run()
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os._exit(0)
    except OSError as error:
        if error.filename or error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise  # Our own files' faults have their messages, so this one is unforeseen.
        say(f"corefbeam: cannot write to standard output: {error.strerror}")
        os._exit(1)
    if threading.active_count() > 1:
        os._exit(status)  # A pipeline that was given up still has threads, which must not go on.
    gc.freeze()  # spares a last collection, which takes a tenth of a short run
    sys.exit(status)
