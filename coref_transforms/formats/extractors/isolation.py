"""Running extractors in a helper process, so that a crash or a hang costs only one document.

A helper serves many documents, one at a time, and ends when its standard input closes. A request
is a line of JSON and the file's bytes; an answer is a line of JSON.
"""

from __future__ import annotations

import atexit
import importlib
import json
import math
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from coref_transforms.formats import records
from coref_transforms.formats.records import BadInput
from schemas.document import Document, Markup

SECONDS, SECONDS_A_MEGABYTE, MOST_SECONDS = 20.0, 10.0, 300.0
MEMORY_BYTES = 4 << 30

_START = (
    "import importlib, json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    f"importlib.import_module({__name__!r}).serve()"
)
_FIELDS = ("text", "metadata", "origin", "warnings", "markup", "turns")
_idle: list[subprocess.Popen[bytes]] = []


def run_isolated(module: str, data: bytes, encoding: str | None) -> Document:
    seconds = min(SECONDS + SECONDS_A_MEGABYTE * len(data) / 1e6, MOST_SECONDS)
    helper = _take_helper()
    assert helper.stdin and helper.stdout
    is_late, answer = threading.Event(), b""

    def give_up() -> None:
        is_late.set()
        helper.kill()

    timer = threading.Timer(seconds, give_up)
    timer.start()
    try:
        with suppress(OSError):  # it has died
            helper.stdin.write(json.dumps([module, len(data), encoding, seconds]).encode() + b"\n")
            helper.stdin.write(data)
            helper.stdin.flush()
            answer = helper.stdout.readline()
    finally:
        timer.cancel()
        timer.join()
        if answer.endswith(b"\n") and not is_late.is_set():
            _idle.append(helper)
        else:
            _stop(helper)
    if not answer.endswith(b"\n"):
        fault = f"took over {seconds:.0f} seconds" if is_late.is_set() else "crashed its library"
        raise BadInput(f"reading the document {fault}: save it again, or in another format")
    found = json.loads(answer)
    if isinstance(found, str):
        raise BadInput(found)
    found["markup"] = [Markup(*each) for each in found["markup"]]
    found["turns"] = list(map(tuple, found["turns"]))
    return Document("", **found)


def _take_helper() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (helper := _idle.pop()).poll() is not None:
            _stop(helper)
        return helper
    helper = subprocess.Popen(
        [sys.executable, "-P", "-c", _START, json.dumps(list(map(os.fspath, sys.path)))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory
        start_new_session=True,  # Ctrl-C must not pass for the fault of a document
    )
    assert helper.stdout
    if not helper.stdout.readline():  # so that starting does not count as a document's time
        _stop(helper)
        raise OSError(f"the process that extracts text did not start: status {helper.returncode}")
    return helper


def _stop(helper: subprocess.Popen[bytes]) -> None:
    helper.kill()
    with suppress(OSError, ValueError):
        helper.communicate()
    helper.wait()


@atexit.register
def stop_helpers() -> None:
    while _idle:
        _stop(_idle.pop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # two processes must not share one's pipes


def serve() -> None:
    """The helper's side."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for an answer
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    alarm = getattr(signal, "alarm", lambda seconds: 0)
    answer = None
    while True:
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()
        if not (request := sys.stdin.buffer.readline()):
            return
        module, size, encoding, seconds = json.loads(request)
        alarm(math.ceil(seconds) + 5)  # a hung helper must end even if its parent was killed
        answer = _answer(module, sys.stdin.buffer.read(size), encoding)
        alarm(0)


def _answer(module: str, data: bytes, encoding: str | None) -> Any:
    """The document's fields, or the reason why there is none."""
    try:
        document = importlib.import_module(module).extract(data, encoding)
    except BadInput as error:
        return error.reason
    except ImportError as error:
        return records.needs_extra(error.name and error.name.partition(".")[0]).reason
    except MemoryError:
        return f"reading the document takes over {MEMORY_BYTES >> 30} GB of memory: divide it"
    except UnicodeError as error:
        return f"the file is not in the expected encoding ({error}): name its own with --encoding"
    except Exception as error:  # Each library has exception types of its own.
        cause = records.library_cause(f"{type(error).__name__}: {error}")
        return f"the document is damaged or cut short ({cause}): copy or save it again"
    if len(document.text) > records.MAX_DOCUMENT_CHARACTERS:
        return records.too_long().reason
    return {name: getattr(document, name) for name in _FIELDS}
