"""The end of a job: making the parts in sight hold exactly the input's documents.

Nothing is computed here. Records are put out of sight, brought back, or copied where the input
repeats a finished document. A job that dies at any point leaves no record twice in sight.
"""

from __future__ import annotations

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coref_transforms.runs.folder import OutputFolder
from coref_transforms.runs.job import Job
from coref_transforms.runs.keys import (
    KEY_BYTES,
    Entries,
    are_from,
    as_entries,
    keys_of,
    paired,
    sources_of,
)
from coref_transforms.runs.parts import REJECTED, Part, select
from schemas.errors import CorefbeamError

_NEW, _EARLIER, _REMOVED = range(3)  # where a record stands, in the order of preference
_SHOW, _HIDE, _DROP = range(3)


@dataclass
class Changes:
    """In records."""

    removed: int = 0
    restored: int = 0
    kept: int = 0  # in sight, though this job did not see their documents
    rejected: int = 0  # of this job's input


class Reconciliation:
    """Decides the fate of every stored record. Only `carry_out` changes the folder."""

    def __init__(
        self, job: Job, parts: list[Part], wanted: Entries, broken: Collection[str]
    ) -> None:
        """The records of `broken` sources stay, since those were not read to their end."""
        self._parts = parts
        lengths = [part.length for part in parts]
        self._starts = np.cumsum([0, *lengths])
        self._held = held = as_entries(b"".join(part.entries for part in parts))
        ranks = np.repeat(np.array([_rank(part, job) for part in parts], np.int8), lengths)
        is_record = np.repeat(np.array([part.format != REJECTED for part in parts], bool), lengths)

        chosen, self._lacking = _choose(held, ranks, wanted)
        unseen = (ranks == _EARLIER) & ~chosen
        # A pipeline that does not resume has made these again.
        unseen[unseen] = ~paired(keys_of(held[unseen]), keys_of(held[chosen & (ranks == _NEW)]))
        if job.append:  # A rejection goes once its file has been read without it.
            kept = unseen & (is_record | ~np.isin(sources_of(held), sources_of(wanted)))
        else:
            kept = unseen & is_record & are_from(held, broken)
        removed = unseen & is_record & ~kept

        self._fates = np.full(len(held), _DROP, np.int8)
        self._fates[removed | (ranks == _REMOVED)] = _HIDE
        self._fates[chosen | kept] = _SHOW
        copied_rejections = np.isin(keys_of(self._lacking), keys_of(held[~is_record]))
        self.changes = Changes(
            int(removed.sum()),
            int((chosen & (ranks == _REMOVED)).sum()),
            int((kept & is_record).sum()),
            int((chosen & ~is_record).sum() + copied_rejections.sum()),
        )

    def carry_out(self, folder: OutputFolder, sources: Mapping[str, str]) -> list[Part]:
        """Return the parts in sight. `sources` gives each by its hash."""
        copies = self._copy(folder, sources)
        latest = 1 + max((part.removal or 0 for part in self._parts), default=0)

        def settle(number: int) -> list[Part]:
            fates = self._fates[self._starts[number] : self._starts[number + 1]]
            return _settle(folder, self._parts[number], fates, latest)

        parts = [each for own in folder.each(settle, range(len(self._parts))) for each in own]
        if self.changes.removed:
            folder.discard(_outlived(parts))
        return copies + [part for part in parts if part.removal is None]

    def _copy(self, folder: OutputFolder, sources: Mapping[str, str]) -> list[Part]:
        if not len(self._lacking):
            return []
        keys, lacking = keys_of(self._held), keys_of(self._lacking)
        if not np.isin(lacking, keys).all():
            raise CorefbeamError(
                f"finished parts vanished from {folder.name} during the run. Repeat the command"
            )
        order = np.argsort(keys)
        by_part: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for index, row in enumerate(order[np.searchsorted(keys, lacking, sorter=order)].tolist()):
            number = int(np.searchsorted(self._starts, row, "right")) - 1
            source = sources[self._lacking[index : index + 1].tobytes()[KEY_BYTES:].hex()]
            by_part[number].append((row - int(self._starts[number]), source))
        copies = []
        for number, wanted in by_part.items():
            rows, own_sources = zip(*wanted, strict=True)
            stored = select(folder.fetch(self._parts[number]), rows, own_sources)
            stored.part.removal = None
            folder.store(stored)
            copies.append(stored.part)
        return copies


def _rank(part: Part, job: Job) -> int:
    if part.removal is not None:
        return _REMOVED
    return _NEW if part.run == job.run.id else _EARLIER


def _choose(
    held: Entries, ranks: NDArray[np.int8], wanted: Entries
) -> tuple[NDArray[np.bool_], Entries]:
    """A stored record for each wanted one, from its own source if possible; and those without."""
    chosen = np.zeros(len(held), bool)
    for rank in (_NEW, _EARLIER, _REMOVED):
        for compared in (np.asarray, keys_of):
            free = (ranks == rank) & ~chosen
            offers, needs = compared(held[free]), compared(wanted)
            chosen[free] = paired(offers, needs)
            wanted = wanted[~paired(needs, offers)]
    return chosen, wanted


def _settle(folder: OutputFolder, part: Part, fates: NDArray[np.int8], latest: int) -> list[Part]:
    hidden = part.removal or latest
    places = {_SHOW: None, _HIDE: hidden}
    if fates.min() == fates.max() != _DROP:
        folder.relocate(part, places[int(fates[0])])
        return [part]
    # The halves are made out of sight, and one is shown only after the whole has gone.
    halves = {}
    whole = folder.fetch(part) if fates.min() != _DROP else None
    for fate in places:
        if whole and (rows := np.flatnonzero(fates == fate).tolist()):
            stored = select(whole, rows)
            halves[fate] = dataclasses.replace(stored.part, removal=hidden)
            folder.store(stored._replace(part=halves[fate]))
    folder.discard([part])
    for fate, half in halves.items():
        folder.relocate(half, places[fate])
    return list(halves.values())


def _outlived(parts: list[Part]) -> list[Part]:
    """A removal's records stay until as many have been removed after them.

    So what is out of sight cannot grow without bound, and a small edit after a large mistake does
    not make the mistake final.
    """
    counts: Counter[int] = Counter()
    for part in parts:
        if part.removal is not None and part.format != REJECTED:
            counts[part.removal] += part.length
    later, outlived = 0, set()
    for removal in sorted(counts, reverse=True):
        if counts[removal] <= later:
            outlived.add(removal)
        later += counts[removal]
    return [part for part in parts if part.removal in outlived]
