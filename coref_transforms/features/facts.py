"""What every decoder must obey: mentions that are one entity, and mentions that are not.

A group of mentions has marks and bars marks, each a bit. Two groups must stay apart if one has a
mark that the other bars. Joining two groups joins their bits, so the test never grows with them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from coref_transforms.features.categories import Flags, Indices


class Tie(NamedTuple):
    earlier: int
    later: int
    reason: str


class Facts:
    """Of two facts that contradict each other, the one that was stated first holds."""

    def __init__(self, count: int) -> None:
        self.ties: list[Tie] = []
        self._parents = list(range(count))
        self.marks: dict[int, tuple[int, int]] = {}  # those it has and those it bars, by group
        self._bits = 0

    def copy(self) -> Facts:
        other = Facts(0)
        other.ties, other._parents = self.ties.copy(), self._parents.copy()
        other.marks, other._bits = self.marks.copy(), self._bits
        return other

    def group(self, row: int) -> int:
        """The first mention that this one is tied to, or itself."""
        parents = self._parents
        while (parent := parents[row]) != row:
            parents[row] = parents[parent]
            row = parent
        return row

    def groups(self) -> Indices:
        if not self.ties:
            return np.arange(len(self._parents))
        groups = np.array(self._parents, np.intp)
        while not np.array_equal(groups, higher := groups[groups]):
            groups = higher
        return groups

    def are_apart(self, one: int, other: int) -> bool:
        one, other = self.group(one), self.group(other)
        marks = self.marks
        return one != other and one in marks and bool(marks[one][0] & marks.get(other, (0, 0))[1])

    def apart(self, firsts: Indices, seconds: Indices) -> Flags:
        """`are_apart` for many pairs of groups."""
        found = np.zeros(len(firsts), bool)
        if self.marks:
            is_marked = np.zeros(len(self._parents), bool)
            is_marked[list(self.marks)] = True
            chosen = np.flatnonzero(is_marked[firsts] & is_marked[seconds])
            found[chosen] = [
                *map(self.are_apart, firsts[chosen].tolist(), seconds[chosen].tolist())
            ]
        return found

    def tie(self, one: int, other: int, reason: str) -> bool:
        """Make the two one entity, unless they are known to be apart. Say whether they now are."""
        kept, absorbed = self.group(one), self.group(other)
        if kept == absorbed:
            return True
        if self.are_apart(kept, absorbed):
            return False
        if absorbed < kept:
            kept, absorbed = absorbed, kept
        self._parents[absorbed] = kept
        if absorbed in self.marks:
            self._mark(kept, *self.marks.pop(absorbed))
        self.ties.append(Tie(one, other, reason) if one < other else Tie(other, one, reason))
        return True

    def tie_all(self, rows: Sequence[int], reason: str) -> None:
        """Each to the last before it that could be tied."""
        last = -1
        for row in rows:
            if last < 0 or self.tie(last, row, reason):
                last = row

    def distinguish(self, rows: Iterable[int]) -> None:
        """No two of these are one entity, unless they are tied already."""
        groups = set(map(self.group, rows))
        if len(groups) > 1:
            bit = self._new_bit()
            for group in groups:
                self._mark(group, bit, bit)

    def separate(self, ones: Iterable[int], others: Iterable[int]) -> None:
        """None of the ones is any of the others, unless they are tied already."""
        mine = set(map(self.group, ones))
        theirs = set(map(self.group, others)) - mine
        if mine and theirs:
            own_bit, other_bit = self._new_bit(), self._new_bit()
            for group in mine:
                self._mark(group, own_bit, other_bit)
            for group in theirs:
                self._mark(group, other_bit, own_bit)

    def _new_bit(self) -> int:
        self._bits += 1
        return 1 << self._bits

    def _mark(self, group: int, has: int, bars: int) -> None:
        had, barred = self.marks.get(group, (0, 0))
        self.marks[group] = had | has, barred | bars
