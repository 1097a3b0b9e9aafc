"""One run at a time in a folder, without a killed run ever blocking the next."""

from __future__ import annotations

import errno
import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from coref_transforms.storage.folders import Folder
from schemas.errors import CorefbeamError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_RENEWAL_SECONDS = 5.0
_LEASE_SECONDS = 20.0


@contextmanager
def locked(folder: Folder, name: str) -> Iterator[None]:
    """Hold the lock file `name`, or refuse at once if another run does."""
    lock = _system_lock(folder, name) if folder.is_local else None
    if lock is None:
        with _lease(folder, f"{name}.lease" if folder.is_local else name):
            yield
        return
    try:
        yield
    finally:
        lock.release()


def _busy(folder: Folder) -> CorefbeamError:
    return CorefbeamError(
        f"another run is writing to {folder.name}. Wait for it to end, or choose another folder"
    )


def _system_lock(folder: Folder, name: str) -> BaseFileLock | None:
    """The system lets go of it when the process ends. None where the file system has no locks."""
    from filelock import FileLock, Timeout

    try:
        os.makedirs(os.path.dirname(folder.path(name)), exist_ok=True)
        lock = FileLock(folder.path(name), timeout=0)
        lock.acquire()
    except Timeout as error:
        raise _busy(folder) from error
    except NotImplementedError:
        return None
    except OSError as error:
        if error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
            return None
        raise CorefbeamError(
            f"cannot write to {folder.name}: {error.strerror}. Choose a folder that you may "
            "write to"
        ) from error
    return lock


@contextmanager
def _lease(folder: Folder, name: str) -> Iterator[None]:
    """Where there are no locks, the holder keeps changing a file, until it dies."""
    held = folder.read(name)
    deadline = time.monotonic() + _LEASE_SECONDS
    while held and not _died_here(held) and time.monotonic() < deadline:
        time.sleep(0.5)
        if (now := folder.read(name)) and now != held:
            raise _busy(folder)
        held = now

    def renew() -> bytes:
        content = {"host": socket.gethostname(), "pid": os.getpid(), "beat": uuid.uuid4().hex}
        folder.write(name, data := json.dumps(content).encode())
        return data

    def keep_renewing() -> None:
        while not stop.wait(_RENEWAL_SECONDS):
            with suppress(CorefbeamError):
                renew()

    mine = renew()
    time.sleep(0.3)  # of two runs that start together, the later writer wins
    if folder.read(name) != mine:
        raise _busy(folder)
    stop = threading.Event()
    thread = threading.Thread(target=keep_renewing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        folder.remove(name)


def _died_here(held: bytes) -> bool:
    import psutil

    with suppress(ValueError, KeyError, TypeError):
        holder = json.loads(held)
        return holder["host"] == socket.gethostname() and not psutil.pid_exists(holder["pid"])
    return False
