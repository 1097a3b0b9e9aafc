"""How surely the links and the known facts lead from a mention to a place that says a name.

A mention's own confidence is about one link, but a name must survive every link on the way. So
the encoder's probabilities are multiplied along each path, and summed over the paths.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Animacy
from coref_transforms.knowledge.gathering import all_facts
from coref_transforms.knowledge.speakers import attributions
from coref_transforms.knowledge.user import listed_mentions
from coref_transforms.resolution.naming import Name, is_acronym
from coref_transforms.resolution.words import THIRD, is_among, words_of

SURE = 0.98  # a link that no encoder is needed for, such as from a surname to its only bearer

# A pronoun that the decoder has linked does refer, so "no antecedent" counts for little.
_WEIGHT_OF_NO_ANTECEDENT = 0.1
_EVEN = 0.5
_NUMERAL = re.compile(r"[ivx]+|\d+")


class Support:
    """`evident` gathers the mentions whose support is a fact, and not the encoder's opinion.

    `contested` gathers those that are a part of their chain's name, but may well mean another.
    """

    def __init__(self, table: MentionTable, names: Sequence[Name | None]) -> None:
        self._table, self._words = table, words_of(table)
        self.evident: set[int] = set()
        self.contested: set[int] = set()
        # By head, so that a link to the same phrase with other bounds counts too.
        candidates, known = table.analysis.candidates, table.mentions.candidates
        self._heads: list[int] = table.head.tolist()
        self._nouns: list[int] = table.head_id.tolist()
        self._antecedents: list[list[int]] = [[] for _ in self._heads]
        if candidates.antecedents.size:
            self._antecedents = candidates.heads[candidates.antecedents[known]].tolist()
        is_third, links = is_among(table.pronoun, THIRD), table.links
        totals = 1 - is_third * (1 - _WEIGHT_OF_NO_ANTECEDENT) * links.opening
        self._scores: list[list[float]] = (links.scores / totals[:, None]).tolist()
        self._is_third: list[bool] = is_third.tolist()
        self._groups: list[int] = all_facts(table).groups().tolist()
        self._listed = listed_mentions(table)
        self._chains_with_word = Counter(
            word for name in names if name and name.is_proper for word in set(table.names[name.row])
        )
        self._meant: dict[int, tuple[int, float]] = {}  # by a quoted "I" or "you", and how surely
        for turn, speaker, confidence, addressee in attributions(table):
            tagged = turn.subject, SURE
            self._meant |= dict.fromkeys(
                turn.says_i, tagged if turn.subject >= 0 else (speaker, confidence)
            )
            self._meant |= dict.fromkeys(
                turn.says_you, (addressee, SURE if turn.called else confidence)
            )

    def for_chain(self, chain: Sequence[int], name: Name) -> dict[int, float]:
        """That each of a chain's mentions leads to its name."""
        bearers, groups = set(name.bearers), self._groups
        support: dict[int, float] = {}
        by_head: dict[int, float] = {}
        by_group = {groups[row]: 1.0 for row in bearers}
        for previous, row in zip([-1, *chain], chain, strict=False):
            links = zip(self._antecedents[row], self._scores[row], strict=False)
            found = sum(score * by_head.get(head, 0.0) for head, score in links)
            known = 0.0
            if row in bearers:
                found = 1.0
            elif self._is_third[row]:
                if self._is_lone_possessive(row) and not self._has_rival(row, chain):
                    known = SURE * support.get(previous, 0.0)
            elif row in self._listed:
                known = 1.0  # the name is then the user's own
            elif self._is_short_form(row, name):
                known = SURE
            else:
                if self._is_part(row, name):
                    self.contested.add(row)
                if row not in self._meant:
                    known = SURE * by_group.get(groups[row], 0.0)
            if known > found:
                found = known
                self.evident.add(row)
            support[row] = found = min(found, 1.0)
            # What follows "the storm" may be called "a tropical storm" with little risk.
            repeats_noun = self._nouns[row] == self._nouns[name.row]
            by_head[self._heads[row]] = max(found, SURE * repeats_noun)
            by_group[groups[row]] = max(found, by_group.get(groups[row], 0.0))
        # A speaker may be named only after their words.
        for row in filter(self._meant.__contains__, chain):
            meant, confidence = self._meant[row]
            if confidence * support.get(meant, 0.0) > support[row]:
                support[row] = confidence * support[meant]
                self.evident.add(row)
        return support

    def for_nearer(self, chain: Sequence[int], names: Mapping[int, Name]) -> dict[int, float]:
        """That each mention leads to its own name, of the several that its chain says."""
        support: dict[int, float] = {}
        by_head: dict[tuple[int, int], float] = {}
        for row in filter(names.__contains__, chain):
            name = names[row].row
            links = zip(self._antecedents[row], self._scores[row], strict=False)
            found = sum(score * by_head.get((head, name), 0.0) for head, score in links)
            support[row] = min(found, 1.0) if self._is_third[row] else 1.0
            by_head[self._heads[row], name] = support[row]
        return support

    def weakest_links(self, chain: Sequence[int], bearers: Container[int]) -> dict[int, float]:
        """For each mention, the least sure step into the chain since the last of the bearers."""
        heads = {self._heads[row] for row in chain}
        weakest, found = _EVEN, {}
        for row in chain:
            links = zip(self._antecedents[row], self._scores[row], strict=False)
            if row in bearers:
                weakest = 1.0
            elif row != chain[0] and row not in self.evident:
                weakest = min(weakest, sum(score for head, score in links if head in heads))
            found[row] = weakest
        return found

    def _is_short_form(self, row: int, name: Name) -> bool:
        """A part or an acronym that no other chain's name could account for."""
        short = self._table.names[row]
        if not short or not name.is_proper:
            return False
        said = self._words.lower[name.start : name.end]
        if is_acronym(short, tuple(said)):
            return True
        if not self._is_part(row, name):
            return False
        # "The ancient Games" are not "the Summer Games", nor is "Abbas II" "Shah Abbas I".
        words, head = self._words, self._heads[row]
        own = {words.lower[token] for token in words.dependents(head, "amod", "nummod")}
        own.update(filter(_NUMERAL.fullmatch, words.lower[head + 1 : self._table.core_end[row]]))
        return own <= set(said) and any(self._chains_with_word[word] <= 1 for word in short)

    def _is_part(self, row: int, name: Name) -> bool:
        short, full = self._table.names[row], self._table.names[name.row]
        return bool(short) and name.is_proper and set(short) <= set(full)

    def _is_lone_possessive(self, row: int) -> bool:
        """As in "the bag was hers". Corpora hardly mark these, so the encoder has no opinion."""
        words, head = self._words, self._heads[row]
        word = words.lower[head]
        return word in ("hers", "theirs") or (
            word == "his" and words.relations[head] != "nmod:poss"
        )

    def _has_rival(self, row: int, chain: Sequence[int]) -> bool:
        """Whether this sentence or the last names another whom the pronoun could mean."""
        table = self._table
        nearby = np.arange(np.searchsorted(table.sentence, table.sentence[row] - 1), row)
        nearby = nearby[(table.end[nearby] <= table.start[row]) & (table.person[nearby] == 3)]
        fits = table.number[nearby] == table.number[row]
        if table.gender[row]:
            fits &= table.animacy[nearby] == Animacy.ANIMATE
            fits &= is_among(table.gender[nearby], (0, table.gender[row]))
            fits &= (
                table.is_name[nearby] | (table.gender[nearby] > 0) | (table.determiner[nearby] > 0)
            )
        return not np.isin(nearby[fits], chain).all()
