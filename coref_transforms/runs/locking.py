"""One run at a time in a folder, without a killed run ever blocking the next."""

from __future__ import annotations

import json
import os
import socket
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from coref_transforms.formats.inputs import STATE_FOLDER
from coref_transforms.runs.folder import OutputFolder
from schemas.errors import CorefbeamError

_LOCK = f"{STATE_FOLDER}/lock"
_RENEWAL_SECONDS = 5.0
_LEASE_SECONDS = 20.0


@contextmanager
def locked(folder: OutputFolder) -> Iterator[None]:
    with _file_lock(folder) if folder.is_local else _lease(folder):
        yield


def _busy(folder: OutputFolder) -> CorefbeamError:
    return CorefbeamError(
        f"another run is writing to {folder.url}. Wait for it to end, or choose another folder"
    )


@contextmanager
def _file_lock(folder: OutputFolder) -> Iterator[None]:
    """The system lets go of it when the process ends, however that happens."""
    try:
        os.makedirs(folder.path(STATE_FOLDER), exist_ok=True)
        descriptor = os.open(folder.path(_LOCK), os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise CorefbeamError(
            f"cannot write to {folder.url}: {error.strerror}. Choose a folder that you may write to"
        ) from error
    try:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise _busy(folder) from error
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _lease(folder: OutputFolder) -> Iterator[None]:
    """Object stores have no locks. The holder keeps changing a file, until it dies."""
    held = folder.read(_LOCK)
    deadline = time.monotonic() + _LEASE_SECONDS
    while held and not _died_here(held) and time.monotonic() < deadline:
        time.sleep(0.5)
        if (now := folder.read(_LOCK)) and now != held:
            raise _busy(folder)
        held = now

    def renew() -> bytes:
        content = {"host": socket.gethostname(), "pid": os.getpid(), "beat": uuid.uuid4().hex}
        folder.write(_LOCK, data := json.dumps(content).encode())
        return data

    def keep_renewing() -> None:
        while not stop.wait(_RENEWAL_SECONDS):
            with suppress(CorefbeamError):
                renew()

    mine = renew()
    time.sleep(0.3)  # of two runs that start together, the later writer wins
    if folder.read(_LOCK) != mine:
        raise _busy(folder)
    stop = threading.Event()
    thread = threading.Thread(target=keep_renewing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        folder.remove(_LOCK)


def _died_here(held: bytes) -> bool:
    with suppress(ValueError, KeyError, TypeError, PermissionError):
        holder = json.loads(held)
        if holder["host"] == socket.gethostname() and os.name == "posix":
            try:
                os.kill(holder["pid"], 0)  # signal 0 only asks whether the process exists
            except ProcessLookupError:
                return True
    return False
