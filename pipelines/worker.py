"""A local worker process. It is quiet, and it never outlives its driver."""

from __future__ import annotations

import os
import signal
import sys
import threading

from pipelines.startup import import_beam, prepare_process


def _end_with_driver() -> None:
    os.read(sys.stdin.fileno(), 1)  # the driver never writes, so this returns when it is gone
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the driver's to handle
    threading.Thread(target=_end_with_driver, daemon=True).start()
    prepare_process()
    import_beam()
    from apache_beam.runners.worker import sdk_worker_main

    sdk_worker_main.main([])
    os._exit(0)
