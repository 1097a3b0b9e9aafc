"""The records of a folder in a text format, in the order of its input."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import lru_cache

from coref_transforms.runs.folder import ORDER, OutputFolder
from coref_transforms.runs.keys import CONTENT_BYTES, ENTRY_BYTES
from coref_transforms.runs.parts import REJECTED, record_bytes, rows_of
from schemas.errors import CorefbeamError


def records_in_order(place: str) -> Iterator[bytes]:
    folder = OutputFolder(place)
    order, contents = folder.read(ORDER), folder.contents()
    is_damaged = any(name.startswith("documents/") for name in contents.strays)
    if order is None or is_damaged or folder.is_unfinished():
        raise CorefbeamError(
            f"{folder.name} is not a whole, finished output folder of this release. Repeat the "
            "command that wrote it, which does only what is missing"
        )
    parts = [each for each in contents.parts if each.removal is None and each.format != REJECTED]
    if any(part.format == "parquet" for part in parts):
        raise CorefbeamError(
            f"{folder.name} holds Parquet. First run `corefbeam rescore` on it, with --format "
            "jsonl, conllu or conll"
        )
    places: dict[bytes, deque[tuple[int, int]]] = defaultdict(deque)
    for number, part in enumerate(parts):
        for row in range(part.length):
            places[part.entries[row * ENTRY_BYTES :][:CONTENT_BYTES]].append((number, row))

    @lru_cache(maxsize=16)
    def records(number: int) -> list[bytes]:
        stored = folder.fetch(parts[number])
        return record_bytes(stored.data, rows_of(stored))

    for start in range(0, len(order), CONTENT_BYTES):
        if found := places.get(order[start : start + CONTENT_BYTES]):
            number, row = found.popleft()
            yield records(number)[row]
    for found in places.values():  # what was kept of files that could not be read
        yield from (records(number)[row] for number, row in found)
