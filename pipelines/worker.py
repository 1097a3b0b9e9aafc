"""A worker process: of a local run, or of an engine that starts its workers as processes."""

from __future__ import annotations

import argparse
import os
import signal
import threading
import time
from contextlib import suppress

from pipelines.startup import import_beam, prepare_process

_POLL_SECONDS = 0.25


def _end_with(driver: int) -> None:
    """Waiting on standard input would be prompter, but on Windows it blocks importing a DLL."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(driver)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os._exit(1)


def _unquoted(argument: str) -> str:
    """Prism quotes the id as for a shell, but starts none."""
    return argument.strip("'")


def main() -> None:
    """It takes the arguments that Beam gives the command of a PROCESS environment."""
    parser = argparse.ArgumentParser(prog="corefbeam-worker", description=__doc__)
    parser.add_argument("--id", type=_unquoted, required=True)
    parser.add_argument("--provision_endpoint")
    parser.add_argument("--control_endpoint")
    parser.add_argument("--driver", type=int, default=os.getppid(), help="end with this process")
    arguments, _ = parser.parse_known_args()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the driver's to handle
    threading.Thread(target=_end_with, args=(arguments.driver,), daemon=True).start()
    prepare_process()
    import_beam()
    from coref_transforms.beam.internals import serve_as_worker

    serve_as_worker(arguments.id, arguments.control_endpoint, arguments.provision_endpoint)
    os._exit(0)


if __name__ == "__main__":
    main()
