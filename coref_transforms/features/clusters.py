"""Clusters and their properties, as joins build them up (Stoyanov and Eisner 2012, section 3.1)."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Person, Pronoun
from coref_transforms.features.syntactic import predicate_of
from coref_transforms.features.table import MentionTable

PROPERTIES = ("Gender", "Number", "Animacy", "Type")
_SIZE_STEPS = (2, 3, 5, 9, 17)


class Cluster:
    """What one cluster holds. Joins come a few at a time, which is too few to repay arrays."""

    def __init__(self, mention: int, values: tuple[int, ...], tier: int, pronoun: int) -> None:
        self.members = {mention}
        self.first = mention
        self.size_step = 0
        self.values = values  # of PROPERTIES
        self.tiers = [value and tier for value in values]  # how far each is trusted
        self.pronouns = (1 << pronoun) & ~1  # a bit for each family
        self.name_genders = 0  # a bit for each gender
        self.heads: set[int] = set()
        self.texts: set[int] = set()
        self.name_words: set[str] = set()
        self.given: set[str] = set()
        self.families: set[str] = set()
        self.titled: set[tuple[bool, str]] = set()  # Mrs (True) or Miss, with the surname
        self.speakers: set[int] = set()  # whom its mentions mean
        self.tellers: set[int] = set()  # who speak of it as "he", "she" or "it"
        self.named = 0  # how many of its mentions are people's names
        self.nested: set[int] = set()  # mentions within or around its own
        self.arguments: set[int] = set()  # mentions that share a verb with its own

    def words_beyond(self, other: Cluster) -> tuple[set[int], set[int], set[str]]:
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
        self.name_genders |= other.name_genders
        self.heads |= other.heads
        self.texts |= other.texts
        self.name_words |= other.name_words
        self.given |= other.given
        self.families |= other.families
        self.titled |= other.titled
        self.speakers |= other.speakers
        self.tellers |= other.tellers
        self.named += other.named
        self.nested |= other.nested
        self.arguments |= other.arguments
        return self._outline() != before

    def _absorb_properties(self, other: Cluster) -> None:
        """Each takes the more confident value, then the larger cluster's, then the earlier's."""
        wins_ties = (len(other.members), -other.first) > (len(self.members), -self.first)
        values = list(self.values)
        for index, tier in enumerate(other.tiers):
            if tier + wins_ties > self.tiers[index]:
                values[index], self.tiers[index] = other.values[index], tier
        self.values = tuple(values)

    def _outline(self) -> tuple[object, ...]:
        """Sets only grow, so their total size tells whether any has changed."""
        people = self.given, self.families, self.titled, self.speakers, self.tellers
        return (
            (self.first, self.size_step, self.values, self.pronouns, self.name_genders),
            (not self.heads, not self.name_words, not self.named, self.named >= ESTABLISHED),
            sum([len(each) for each in people]),
        )


class Clusters:
    """A partition of the mentions. A cluster's number is that of one of its mentions."""

    def __init__(self, table: MentionTable) -> None:
        self.table = table
        self.of_mention = list(range(len(table)))
        properties = table.gender, table.number, table.animacy, table.semantic_type
        values = zip(*(column.tolist() for column in properties), strict=True)
        tiers, pronouns = table.confidence.tolist(), table.pronoun.tolist()
        self.sets = list(map(Cluster, self.of_mention, values, tiers, pronouns))
        self._describe_words()
        self._find_neighbours()

    def join(self, kept: int, absorbed: int) -> bool:
        """Merge two clusters, and say whether the kept one's features changed for all others."""
        for mention in self.sets[absorbed].members:
            self.of_mention[mention] = kept
        return self.sets[kept].absorb(self.sets[absorbed])

    def chains(self) -> list[list[int]]:
        return chains_of(self.of_mention)

    def _describe_words(self) -> None:
        table = self.table
        people = table.person_names
        # A quoted "I" bears the name of whoever is quoted.
        bearers = np.where(table.pronoun == Pronoun.ME, table.quoted_speaker, -1).tolist()
        columns = (table.head_id.tolist(), table.text_id.tolist(), table.participant.tolist())
        for row, (cluster, head, text, speaker) in enumerate(zip(self.sets, *columns, strict=True)):
            if head >= 0:
                cluster.heads.add(head)
                cluster.texts.add(text)
                cluster.name_words.update(table.names[row])
            if speaker >= 0:
                cluster.speakers.add(speaker)
            if person := people[row if bearers[row] < 0 else bearers[row]]:
                if person.given:
                    cluster.given.add(person.given)
                if person.family:
                    cluster.families.add(person.family)
                if person.title in ("mrs", "miss"):
                    cluster.titled.add((person.title == "mrs", person.family))
                cluster.named = 1
                cluster.name_genders = (1 << person.gender) & ~1

        is_told = table.is_pronoun & (table.person == Person.THIRD) & (table.quote < 0)
        for row in np.flatnonzero(is_told & (table.speaker >= 0)).tolist():
            self.sets[row].tellers.add(int(table.speaker[row]))

    def _find_neighbours(self) -> None:
        table = self.table
        inner_ends = np.searchsorted(table.start, table.end).tolist()
        by_verb: dict[int, list[int]] = {}
        for row, (end, verb) in enumerate(
            zip(inner_ends, predicate_of(table).tolist(), strict=True)
        ):
            for inner in range(row + 1, end):
                self.sets[row].nested.add(inner)
                self.sets[inner].nested.add(row)
            if verb >= 0:
                for other in by_verb.setdefault(verb, []):
                    self.sets[row].arguments.add(other)
                    self.sets[other].arguments.add(row)
                by_verb[verb].append(row)


def chains_of(labels: Iterable[int]) -> list[list[int]]:
    """Mentions grouped by label, in the order of their first mentions."""
    chains: dict[int, list[int]] = {}
    for mention, label in enumerate(labels):
        chains.setdefault(label, []).append(mention)
    return list(chains.values())
