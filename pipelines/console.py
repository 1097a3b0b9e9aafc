"""Messages and progress, on standard error."""

from __future__ import annotations

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from coref_transforms.display.escaping import printable

_PLAIN_SECONDS = 30.0


def say(message: str) -> None:
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:  # A log that is closed or full may cost the messages, but not the run.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from coref_transforms.storage import without_secrets

        say(without_secrets(self.format(record)))


def _is_for_users(record: logging.LogRecord) -> bool:
    """Beam logs each failure as a traceback, where one message of ours says it all."""
    is_dropped_option = str(record.msg).startswith(("Discarding unparse", "Unparseable args"))
    return is_dropped_option or record.name.startswith("coref_transforms")


@contextmanager
def showing_log(verbose: bool) -> Iterator[None]:
    root, handler = logging.getLogger(), _Log()
    level = root.level
    if verbose:
        root.setLevel(logging.INFO)
    else:
        handler.addFilter(_is_for_users)
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)
        root.setLevel(level)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


class Progress:
    """A bar in a terminal. Elsewhere, such as in a log, a plain line now and then."""

    def __init__(self, label: str, total: int | None = None) -> None:
        self._label, self._total, self.done = label, total, 0
        self._started = self._printed = time.monotonic()
        self._bar = None
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(
                desc=label,
                total=total,
                unit=" words",
                unit_scale=True,
                leave=False,
                delay=0.5,
                smoothing=0.02,
            )

    def add(self, words: int) -> None:
        self.done += words
        if self._bar is not None:
            self._bar.update(words)
        elif (now := time.monotonic()) - self._printed > _PLAIN_SECONDS:
            self._printed = now
            of_total = f" of about {max(self._total, self.done):,}" if self._total else ""
            speed = self.done / (now - self._started)
            say(f"{self._label}: {self.done:,}{of_total} words, {speed:,.0f} words/s")

    def reach(self, words: int) -> None:
        self.add(max(0, words - self.done))

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
