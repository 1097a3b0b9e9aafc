"""Clusters and their properties, as joins build them up (Stoyanov and Eisner 2012, section 3.1)."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Indices, Person, Pronoun
from coref_transforms.features.syntactic import predicate_of
from coref_transforms.features.table import MentionTable

PROPERTIES = ("Gender", "Number", "Animacy", "Type")
_SIZE_STEPS = (2, 3, 5, 9, 17)


class Cluster:
    """The sets that one cluster holds."""

    def __init__(self, mention: int) -> None:
        self.members = {mention}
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
        """Take in another's sets, and say whether that can matter to any cluster at all.

        Further words matter only to the clusters that share them.
        """
        changed = self.named < ESTABLISHED <= self.named + other.named
        self.named += other.named
        self.members |= other.members
        self.nested |= other.nested
        self.arguments |= other.arguments
        for name in ("heads", "texts", "name_words"):
            mine, theirs = getattr(self, name), getattr(other, name)
            changed |= bool(theirs) and not mine
            mine |= theirs
        for name in ("given", "families", "titled", "speakers", "tellers"):
            mine, theirs = getattr(self, name), getattr(other, name)
            if not theirs <= mine:
                mine |= theirs
                changed = True
        return changed


class Clusters:
    """A partition of the mentions. A cluster's number is that of one of its mentions.

    Arrays other than `of_mention` are indexed by cluster.
    """

    def __init__(self, table: MentionTable) -> None:
        self.table = table
        count = len(table)
        self.of_mention: Indices = np.append(np.arange(count), -1)  # -1 stays -1
        self.first: Indices = np.arange(count)
        self.size_step: Indices = np.zeros(count, np.intp)
        self.pronouns: Indices = (1 << table.pronoun) & ~1  # a bit for each family
        self.values: Indices = np.stack(
            [table.gender, table.number, table.animacy, table.semantic_type], axis=1
        )
        self.tiers: Indices = (self.values > 0) * table.confidence[:, None]
        self.name_gender: Indices = np.zeros(count, np.intp)  # a bit for each gender
        self.sets = [Cluster(mention) for mention in range(count)]
        self._describe_words()
        self._find_neighbours()

    def join(self, kept: int, absorbed: int) -> bool:
        """Merge two clusters, and say whether the kept one's features changed for all others.

        A property takes the more confident value, then the larger cluster's, then the earlier's.
        """
        mine, theirs = self.sets[kept], self.sets[absorbed]
        first, other_first = int(self.first[kept]), int(self.first[absorbed])
        wins_ties = (len(theirs.members), -other_first) > (len(mine.members), -first)
        self.of_mention[list(theirs.members)] = kept
        changed = mine.absorb(theirs)

        values, tiers = self.values[kept].tolist(), self.tiers[kept].tolist()
        offered = zip(self.values[absorbed].tolist(), self.tiers[absorbed].tolist(), strict=True)
        for index, (value, tier) in enumerate(offered):
            if tier + wins_ties > tiers[index]:
                changed |= value != values[index]
                self.values[kept, index], self.tiers[kept, index] = value, tier
        for column, value in (
            (self.first, min(first, other_first)),
            (self.size_step, sum(len(mine.members) >= step for step in _SIZE_STEPS)),
            (self.pronouns, self.pronouns[kept] | self.pronouns[absorbed]),
            (self.name_gender, self.name_gender[kept] | self.name_gender[absorbed]),
        ):
            if column[kept] != value:
                column[kept], changed = value, True
        return changed

    def chains(self) -> list[list[int]]:
        return chains_of(self.of_mention[:-1])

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
                cluster.given.update(filter(None, [person.given]))
                cluster.families.update(filter(None, [person.family]))
                if person.title in ("mrs", "miss"):
                    cluster.titled.add((person.title == "mrs", person.family))
                cluster.named = 1
                self.name_gender[row] = (1 << person.gender) & ~1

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


def chains_of(labels: Indices) -> list[list[int]]:
    """Mentions grouped by label, in the order of their first mentions."""
    chains: dict[int, list[int]] = {}
    for mention, label in enumerate(labels.tolist()):
        chains.setdefault(label, []).append(mention)
    return list(chains.values())
