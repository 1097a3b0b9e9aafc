"""How a local worker tells the driver which document it has in hand, and how far it has come.

Each process overwrites one small file, which is still there to read if the process is killed.
"""

from __future__ import annotations

import os
import struct
from pathlib import Path
from typing import NamedTuple

FOLDER_VARIABLE = "COREFBEAM_HEARTBEATS"
_LAYOUT = struct.Struct("32sqq")


class Beat(NamedTuple):
    shard: str
    document: int  # -1 between documents
    words: int


class Heart:
    def __init__(self) -> None:
        self._folder = ""
        self._descriptor = -1
        self._words = 0.0

    def beat(self, shard: str, document: int, words_done: float = 0) -> None:
        folder = os.environ.get(FOLDER_VARIABLE)
        if not folder:
            return
        try:
            if self._folder != folder:
                self._descriptor = os.open(Path(folder, str(os.getpid())), os.O_WRONLY | os.O_CREAT)
                self._folder, self._words = folder, 0
            self._words += words_done
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            os.write(self._descriptor, _LAYOUT.pack(shard.encode(), document, round(self._words)))
        except OSError:
            pass  # A full temporary folder may cost the progress bar, but not the run.


HEART = Heart()


def read_beats(folder: Path) -> dict[int, Beat]:
    """By process id."""
    beats = {}
    for path in folder.iterdir():
        if len(data := path.read_bytes()) == _LAYOUT.size:
            shard, document, words = _LAYOUT.unpack(data)
            beats[int(path.name)] = Beat(shard.decode(), document, words)
    return beats
