"""Running a pipeline once, on any runner."""

from __future__ import annotations

import re
import tempfile
import threading
from collections.abc import Callable
from typing import Any

from coref_transforms.runs.reading import Supervision
from pipelines.startup import import_beam
from schemas.errors import CorefbeamError, UsageError

Build = Callable[[Any, Supervision], object]
"""Applies a command's transforms to a pipeline. It leaves one leaf: Dask drops the others."""


def temporary_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="corefbeam-", ignore_cleanup_errors=True)
    except OSError as error:
        raise CorefbeamError(
            f"cannot make a temporary folder: {error}. Free some space, or set TMPDIR"
        ) from error


def make_pipeline(runner: Any, options: Any) -> Any:
    try:
        return import_beam().Pipeline(runner, options)
    except ValueError as error:
        raise UsageError(f"Beam refuses its options: {error}") from error


def launch(
    pipeline: Any,
    watch: Callable[[], None],
    interval: float,
    on_submitted: Callable[[Any], None] = lambda _: None,
) -> None:
    """Beam blocks, so it gets a thread, and this one stays free for progress and Ctrl-C."""
    failures: list[BaseException] = []

    def run() -> None:
        try:
            result = pipeline.run()
            on_submitted(result)
            result.wait_until_finish()
        except BaseException as error:
            failures.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(interval)
        watch()
    if failures:
        raise _readable(failures[0])


def _readable(error: BaseException) -> CorefbeamError:
    """A worker's error arrives as the text of a traceback."""
    text = re.sub(r" \[while running '.*", "", str(error)).strip()
    ours = re.findall(r"(?:CorefbeamError|UsageError|Unreadable): (.*)", text)
    if ours or isinstance(error, CorefbeamError):
        return CorefbeamError(ours[-1] if ours else text)
    cause = text.rpartition("\n")[2] or type(error).__name__
    return CorefbeamError(
        f"the pipeline failed: {cause}. Repeat the command: finished work is kept. --verbose "
        "shows Beam's log"
    )
