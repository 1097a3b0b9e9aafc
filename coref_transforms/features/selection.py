"""Which pairs of mentions are considered at all (Stoyanov and Eisner 2012, section 3.2)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from coref_transforms.features.categories import Indices, Kind, Person
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.table import MentionTable
from schemas.errors import UsageError

_LEAST_LINK = 0.05
_LEAST_GROUPING_LINK = 0.1
_GROUP_NEIGHBOURS = 10


@dataclass(frozen=True)
class PairWindows:
    """How many sentences back each type of mention looks. The defaults are the paper's."""

    name: int = 3
    name_to_name: int = 40
    definite: int = 4
    common: int = 2
    pronoun: int = 3
    first_person: int = 40  # to other first-person pronouns
    most_antecedents: int = 500

    def __post_init__(self) -> None:
        for field in fields(self):
            if getattr(self, field.name) < 0:
                raise UsageError(f"the window {field.name} is negative: give 0 or more")


def window_pairs(table: MentionTable, windows: PairWindows) -> Pairs:
    reach = np.zeros(4, np.intp)
    reach[[Kind.NAME, Kind.PRONOUN]] = windows.name, windows.pronoun
    reach[[Kind.DEFINITE, Kind.OTHER]] = windows.definite, windows.common
    groups: list[tuple[Indices, Indices | int]] = [
        (np.arange(len(table)), reach[table.kind]),
        (np.flatnonzero(table.is_name), windows.name_to_name),
        (np.flatnonzero(table.person == Person.FIRST), windows.first_person),
    ]
    parts = []
    for rows, sentences_back in groups:
        sentences = table.sentence[rows]
        counts = np.arange(len(rows)) - np.searchsorted(sentences, sentences - sentences_back)
        parts.append(_with_predecessors(rows, np.minimum(counts, windows.most_antecedents)))
    return _capped(_union(table, parts), windows.most_antecedents)


def encoder_pairs(
    table: MentionTable,
    windows: PairWindows,
    *,
    closed: bool = False,
    others: Sequence[tuple[Indices, Indices]] = (),
) -> Pairs:
    """The encoder's likely antecedents, and the last mentions with the same words or speaker.

    `closed` adds pairs from within each group of linked mentions. A decoder that sees only pairs
    needs these to learn that two ends of a path do not belong together. `others` are further
    pairs, as their two ends.
    """
    links = table.links
    later, column = np.nonzero((links.scores >= _LEAST_LINK) & (links.antecedents >= 0))
    earlier = links.antecedents[later, column]
    parts = [
        (earlier, later),
        _within_groups(np.where(table.is_pronoun, -1, table.text_id), 1),
        _within_groups(table.name_id, 2),
        _within_groups(table.participant, 2),
        *others,
    ]
    if closed:
        likely = links.scores[later, column] >= _LEAST_GROUPING_LINK
        groups = connected_components(len(table), earlier[likely], later[likely])
        parts.append(_within_groups(groups, _GROUP_NEIGHBOURS))
    return _capped(_union(table, parts), windows.most_antecedents)


def connected_components(count: int, firsts: Indices, seconds: Indices) -> Indices:
    """Each node's component, named by its lowest node. It spares the import of SciPy."""
    roots = np.arange(count)
    while len(firsts):
        one, other = roots[firsts], roots[seconds]
        np.minimum.at(roots, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(roots, higher := roots[roots]):
            roots = higher
        apart = roots[firsts] != roots[seconds]
        firsts, seconds = firsts[apart], seconds[apart]
    return roots


def _with_predecessors(rows: Indices, counts: Indices) -> tuple[Indices, Indices]:
    later = np.repeat(np.arange(len(rows)), counts)
    steps = np.arange(len(later)) - np.repeat(np.cumsum(counts) - counts, counts) + 1
    return rows[later - steps], rows[later]


def _within_groups(groups: Indices, most: int) -> tuple[Indices, Indices]:
    rows = np.flatnonzero(groups >= 0)
    rows = rows[np.argsort(groups[rows], kind="stable")]
    counts = np.arange(len(rows)) - np.searchsorted(groups[rows], groups[rows])
    return _with_predecessors(rows, np.minimum(counts, most))


def _union(table: MentionTable, parts: list[tuple[Indices, Indices]]) -> Pairs:
    """Distinct pairs, ordered by their later mention, then by their earlier one."""
    one, other = (np.concatenate(side) for side in zip(*parts, strict=True))
    size = max(1, len(table))
    keys = np.unique((np.maximum(one, other) * size + np.minimum(one, other))[one != other])
    return Pairs(table, keys % size, keys // size)


def _capped(pairs: Pairs, most: int) -> Pairs:
    if len(pairs) <= most:
        return pairs
    nearness = np.searchsorted(pairs.later, pairs.later, side="right") - np.arange(len(pairs))
    return pairs.take(nearness <= most)
