"""How a local worker tells the driver what it has in hand, and how far it has come.

Each process overwrites one small file, which is still there to read if the process is killed.
"""

from __future__ import annotations

import os
import struct
from pathlib import Path
from typing import IO, NamedTuple

from coref_transforms.runs.keys import KEY_BYTES

FOLDER_VARIABLE = "COREFBEAM_HEARTBEATS"
NOTHING = bytes(KEY_BYTES)
_LAYOUT = struct.Struct(f"{KEY_BYTES}sq")


class Beat(NamedTuple):
    in_hand: bytes  # the key of a document or a file, or NOTHING
    words: int


class HeartbeatWriter:
    def __init__(self) -> None:
        self._folder = ""
        self._file: IO[bytes] | None = None
        self._words = 0.0

    def beat(self, in_hand: bytes = NOTHING, words_done: float = 0) -> None:
        folder = os.environ.get(FOLDER_VARIABLE)
        if not folder:
            return
        try:
            if self._file is None or self._folder != folder:
                path = Path(folder, os.environ.get("WORKER_ID", "driver"))
                self._file = path.open("wb", buffering=0)
                self._folder, self._words = folder, 0
            self._words += words_done
            self._file.seek(0)
            self._file.write(_LAYOUT.pack(in_hand, round(self._words)))
        except OSError:
            pass  # A full temporary folder may cost the progress bar, but not the run.


HEARTBEATS = HeartbeatWriter()


def read_beats(folder: Path) -> dict[str, Beat]:
    """By the id that Beam gave each worker."""
    contents = {path.name: path.read_bytes() for path in folder.iterdir()}
    return {
        worker: Beat(*_LAYOUT.unpack(data))
        for worker, data in contents.items()
        if len(data) == _LAYOUT.size
    }
