"""The driver's share of reading: dividing a list of files into tasks of like size."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from coref_transforms.formats import ReadOptions, Skipped
from coref_transforms.formats.inputs import InputFile
from coref_transforms.formats.pieces import Piece, row_groups
from coref_transforms.runs.keys import digest
from coref_transforms.storage import STANDARD_INPUT

SHARD_WORDS = 20_000
BYTES_A_WORD = 6
_WORDS_A_FILE = 25  # what a file costs beside its words
_WORDS_UNTOLD = 1_000_000  # for a file whose size is unknown
# Rough guesses. They decide the size of parts and the workers' shares, and never a result.
_BYTES_A_WORD_BY_EXTENSION = {"pdf": 80, "html": 40, "htm": 40, "docx": 15, "eml": 20, "warc": 60}
_BYTES_A_WORD_IN_COLUMNS = 70
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd", ".zip", ".tgz", ".parquet")


@dataclass(frozen=True)
class Task:
    """Something for a worker to read. It is small, whatever it stands for."""

    position: str  # these sort in the input's order
    words: int  # an estimate
    files: tuple[InputFile | Skipped, ...] = ()
    piece: Piece | None = None  # of the one file
    is_large: bool = False  # a worker divides it first
    dealt: str | bytes | None = None  # a batch that a worker has parsed, or its name in the folder
    part: str | None = None  # of an archive


def plan_tasks(
    files: Iterable[InputFile | Skipped], options: ReadOptions, shard_words: int
) -> list[Task]:
    """There is always one, so that the steps after it run."""
    tasks: list[Task] = []
    group: list[InputFile | Skipped] = []
    held = 0

    def add(words: int, *own: InputFile | Skipped, piece: Piece | None = None) -> None:
        is_large = words > 2 * shard_words
        tasks.append(Task(f"{len(tasks):09}", words, own, piece, is_large))

    for file in files:
        words = 0 if isinstance(file, Skipped) else estimate_words(file)
        if group and held + words > 1.25 * shard_words:
            add(held, *group)
            group, held = [], 0
        if isinstance(file, Skipped) or words <= 2 * shard_words:
            group.append(file)
            held += words
        elif pieces := row_groups(file, options, shard_words * BYTES_A_WORD):
            for piece, size in pieces:
                add(size // BYTES_A_WORD, file, piece=piece)
        else:
            add(words, file)
    if group or not tasks:
        add(held, *group)
    return tasks


def estimate_words(file: InputFile) -> int:
    if file.size is None:
        return _WORDS_UNTOLD
    size = file.size * (3 if file.name.lower().endswith(_COMPRESSED) else 1)
    if "conll" in file.extension:
        return size // _BYTES_A_WORD_IN_COLUMNS + _WORDS_A_FILE
    return size // _BYTES_A_WORD_BY_EXTENSION.get(file.extension, BYTES_A_WORD) + _WORDS_A_FILE


def is_pipe(file: InputFile) -> bool:
    """Whether only the process that was given it can read it, and only once."""
    is_own = file.url.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))
    return file.url == STANDARD_INPUT or is_own or (file.size is None and Path(file.url).is_fifo())


def inputs_version(files: Sequence[InputFile | Skipped], options: ReadOptions) -> str | None:
    """It changes whenever what the files hold may have. None where that cannot be told."""
    files = [
        *files,
        *(file.standoff for file in files if isinstance(file, InputFile) and file.standoff),
    ]
    if any(isinstance(file, InputFile) and not file.version for file in files):
        return None
    listed = [
        (file.source, file.name, file.is_named, file.size, file.version)
        if isinstance(file, InputFile)
        else file.source
        for file in files
    ]
    return digest([vars(options), listed], 16).hex()


def share_out(tasks: Iterable[Task], workers: int | None) -> list[list[Task]]:
    """Equal shares for a runner that deals work once and never moves it; else, one task each."""
    tasks = sorted(tasks, key=lambda task: (-task.words, task.position))
    if not workers:
        return [[task] for task in tasks]
    shares: list[list[Task]] = [[] for _ in range(min(workers, len(tasks)))]
    loads = [(0, number) for number in range(len(shares))]
    for task in tasks:
        load, lightest = loads[0]
        shares[lightest].append(task)
        heapq.heapreplace(loads, (load + task.words + 1, lightest))
    return [share[::-1] for share in shares]  # the smallest first, so that results appear soon
