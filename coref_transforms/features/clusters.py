"""Clusters and their properties, as joins build them up (Stoyanov and Eisner 2012, section 3.1)."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Person, Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.person_names import PersonName
from coref_transforms.features.syntactic import predicate_of
from coref_transforms.features.table import MentionTable, per_table

PROPERTIES = ("Gender", "Number", "Animacy", "Type")
_SIZE_STEPS = (2, 3, 5, 9, 17)
_NOTHING: frozenset[Any] = frozenset()


@lru_cache(maxsize=1 << 12)
def _set_of(*values: Any) -> frozenset[Any]:
    """Shared, since a set takes 216 bytes and a long document repeats its words."""
    return frozenset(values)


def _grown(mentions: Collection[int], more: Collection[int]) -> set[int]:
    """A lone mention's are a tuple, which is far smaller."""
    grown = mentions if isinstance(mentions, set) else set(mentions)
    grown.update(more)
    return grown


class Cluster:
    """What one cluster holds. Joins come a few at a time, which is too few to repay arrays."""

    __slots__ = (
        *("members", "first", "size_step", "values", "tiers", "pronouns", "heads", "texts"),
        *("name_words", "people", "speakers", "tellers", "nested", "arguments", "marks", "bars"),
        "named",
    )

    def __init__(self, mention: int, start: tuple[Any, ...]) -> None:
        """`start` is the mention's entry of `_starts`."""
        values, tier, pronoun, head, text, name, person, speaker, teller, nested, arguments = start
        self.members = {mention}
        self.first = mention
        self.size_step = 0
        self.values: tuple[int, ...] = values  # of PROPERTIES
        self.tiers: tuple[int, ...] = (tier,) * len(values)  # how far each is trusted, if known
        self.pronouns: int = (1 << pronoun) & ~1  # a bit for each family
        self.heads: frozenset[int] = _set_of(head) if head >= 0 else _NOTHING
        self.texts: frozenset[int] = _set_of(text) if head >= 0 else _NOTHING
        self.name_words: frozenset[str] = _set_of(*name)
        self.people: frozenset[PersonName] = _set_of(person) if person else _NOTHING
        self.named = int(bool(person))  # how many of its mentions are people's names
        self.speakers: int = (1 << speaker + 1) & ~1  # whom its mentions mean
        self.tellers: int = (1 << teller + 1) & ~1  # who speak of it as "he", "she" or "it"
        self.nested: Collection[int] = nested  # mentions within or around its own
        self.arguments: Collection[int] = arguments  # mentions that share a verb with its own
        self.marks = self.bars = 0  # as in Facts

    def words_beyond(self, other: Cluster) -> tuple[frozenset[int], frozenset[int], frozenset[str]]:
        return (
            self.heads - other.heads,
            self.texts - other.texts,
            self.name_words - other.name_words,
        )

    def absorb(self, other: Cluster) -> bool:
        """Take in another, and say whether that can matter to any cluster at all.

        Further words matter only to the clusters that share them.
        """
        before = self._outline()
        if other.values != self.values or other.tiers != self.tiers:
            self._absorb_properties(other)
        self.members |= other.members
        self.first = min(self.first, other.first)
        self.size_step = bisect_right(_SIZE_STEPS, len(self.members))
        self.pronouns |= other.pronouns
        if not other.texts <= self.texts or not other.heads <= self.heads:
            self.heads |= other.heads
            self.texts |= other.texts
        if not other.name_words <= self.name_words:
            self.name_words |= other.name_words
        if not other.people <= self.people:
            self.people |= other.people
        self.speakers |= other.speakers
        self.tellers |= other.tellers
        self.named += other.named
        self.nested = _grown(self.nested, other.nested)
        self.arguments = _grown(self.arguments, other.arguments)
        self.marks |= other.marks
        self.bars |= other.bars
        return self._outline() != before

    def _absorb_properties(self, other: Cluster) -> None:
        """Each takes the more confident value, then the larger cluster's, then the earlier's."""
        wins_ties = (len(other.members), -other.first) > (len(self.members), -self.first)
        values, tiers = list(self.values), list(self.tiers)
        for index, value in enumerate(other.values):
            if value and (not values[index] or other.tiers[index] + wins_ties > tiers[index]):
                values[index], tiers[index] = value, other.tiers[index]
        self.values, self.tiers = tuple(values), tuple(tiers)

    def _outline(self) -> tuple[object, ...]:
        """Sets only grow, so a size tells whether one has changed."""
        return (
            *(self.first, self.size_step, self.values, self.pronouns, self.speakers, self.tellers),
            *(not self.heads, not self.name_words, len(self.people), self.named >= ESTABLISHED),
        )


class _OnDemand(dict[int, Cluster]):
    """Many mentions are in no pair, and never need a cluster."""

    def __init__(self, starts: list[tuple[Any, ...]]) -> None:
        self._starts = starts

    def __missing__(self, mention: int) -> Cluster:
        cluster = self[mention] = Cluster(mention, self._starts[mention])
        return cluster


class Clusters:
    """A partition of the mentions. A cluster's number is that of one of its mentions."""

    def __init__(self, table: MentionTable, facts: Facts | None = None) -> None:
        """Each mention starts alone, or with those that the facts tie it to."""
        self.table = table
        self.of_mention = list(range(len(table)))
        self.sets = _OnDemand(_starts(table))
        if facts:
            for mention in sorted({end for tie in facts.ties for end in tie[:2]}):
                if (group := facts.group(mention)) != mention:
                    self.join(group, mention)
            for group, (marks, bars) in facts.marks.items():
                self.sets[group].marks, self.sets[group].bars = marks, bars

    def join(self, kept: int, absorbed: int) -> bool:
        """Merge two clusters, and say whether the kept one's features changed for all others."""
        for mention in self.sets[absorbed].members:
            self.of_mention[mention] = kept
        return self.sets[kept].absorb(self.sets[absorbed])

    def chains(self) -> list[list[int]]:
        return chains_of(self.of_mention)


@per_table
def _starts(table: MentionTable) -> list[tuple[Any, ...]]:
    properties = table.gender, table.number, table.animacy, table.semantic_type
    values = zip(*(column.tolist() for column in properties), strict=True)
    people = list(table.person_names)
    # A quoted "I" bears the name of whoever is quoted.
    for row in np.flatnonzero((table.pronoun == Pronoun.ME) & (table.quoted_speaker >= 0)).tolist():
        people[row] = people[table.quoted_speaker[row]]
    is_told = table.is_pronoun & (table.person == Person.THIRD) & (table.quote < 0)
    numbers = table.confidence, table.pronoun, table.head_id, table.text_id
    voices = table.participant, np.where(is_told, table.speaker, -1)
    columns = (
        values,
        *(column.tolist() for column in numbers),
        table.names,
        people,
        *(column.tolist() for column in voices),
        *_neighbours(table),
    )
    return list(zip(*columns, strict=True))


def _neighbours(table: MentionTable) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    """For each mention, those within or around it, and those that share its verb."""
    nested: list[tuple[int, ...]] = [()] * len(table)
    arguments = nested.copy()
    inner_ends = np.searchsorted(table.start, table.end).tolist()
    by_verb: dict[int, list[int]] = {}
    for row, (end, verb) in enumerate(zip(inner_ends, predicate_of(table).tolist(), strict=True)):
        for inner in range(row + 1, end):
            nested[row] += (inner,)
            nested[inner] += (row,)
        if verb >= 0:
            for other in by_verb.setdefault(verb, []):
                arguments[row] += (other,)
                arguments[other] += (row,)
            by_verb[verb].append(row)
    return nested, arguments


def chains_of(labels: Iterable[int]) -> list[list[int]]:
    """Mentions grouped by label, in the order of their first mentions."""
    chains: dict[int, list[int]] = {}
    for mention, label in enumerate(labels):
        chains.setdefault(label, []).append(mention)
    return list(chains.values())
