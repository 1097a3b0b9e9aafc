"""How a document uses each two forms of name, which tells whether they are one person's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from coref_transforms.features.categories import Gender, Pronoun
from coref_transforms.features.person_names import PersonName
from coref_transforms.features.table import MentionTable
from coref_transforms.knowledge.dialogue import turns_of

Forms = Sequence[PersonName]
Tally = Mapping[tuple[PersonName, PersonName], float]

_SCENE = 150  # words
_NEIGHBOURS = 8  # names that are looked at before each
_LEAST_VOTES = 3.0
_MAJORITY = 0.8
# Shares of the times that two forms come near each other, from which they are two people's.
_SHARED_SENTENCES = 0.03
_ALTERNATION = 0.15
_LINKS_A_SENTENCE = 3  # of the encoder's, which outweigh one shared sentence


def pronoun_genders(
    table: MentionTable, rows_of: Mapping[PersonName, list[int]]
) -> dict[PersonName, int]:
    """The gender of each bare surname that "he" or "she" follows often enough."""
    wanted = [form for form, rows in rows_of.items() if not form.gender and len(rows) > 2]
    if not wanted:
        return {}
    links, votes = table.links, []
    for family in (Pronoun.HE, Pronoun.SHE):
        own = table.pronoun == family
        ends, scores = links.antecedents[own].ravel() + 1, links.scores[own].ravel()
        votes.append(np.bincount(ends, scores, len(table) + 1)[1:])
    genders = {}
    for form in wanted:
        he, she = (float(each[rows_of[form]].sum()) for each in votes)
        if max(he, she) >= max(_LEAST_VOTES, _MAJORITY * (he + she)):
            genders[form] = Gender.MALE if he > she else Gender.FEMALE
    return genders


class Usage:
    """Each tally is of pairs of forms, the earlier first, and is made when it is first needed."""

    def __init__(self, table: MentionTable, rows_of: Mapping[PersonName, list[int]]) -> None:
        self._table = table
        self._form_of = {row: form for form, rows in rows_of.items() for row in rows}

    @staticmethod
    def total(tally: Tally, ones: Forms, others: Forms) -> float:
        return sum(tally.get((a, b), 0) + tally.get((b, a), 0) for a in ones for b in others)

    def affinity(self, ones: Forms, others: Forms) -> float:
        """How much speaks for one person. It is never 0, so that a little evidence is little."""
        tallies = ((1, self.near), (3, self.links), (10, self.replies))
        return 3 + sum(weight * self.total(tally, ones, others) for weight, tally in tallies)

    def are_two(self, ones: Forms, others: Forms) -> bool:
        """One person's names seldom share a sentence, and a narrator seldom alternates them."""
        near, shared, changes = (self.total(tally, ones, others) for tally in self._neighbours)
        if not shared or self.total(self.links, ones, others) >= _LINKS_A_SENTENCE * shared:
            return False
        replies = self.total(self.replies, ones, others)
        alternate = changes >= _ALTERNATION * near and replies < 2
        return alternate or shared > _SHARED_SENTENCES * near + replies / 3

    @property
    def near(self) -> Tally:
        return self._neighbours[0]

    @cached_property
    def links(self) -> Tally:
        """The encoder's probabilities, summed."""
        rows, links = list(self._form_of), self._table.links
        found: dict[tuple[PersonName, PersonName], float] = {}
        columns = links.antecedents[rows, :3].tolist(), links.scores[rows, :3].tolist()
        for row, antecedents, scores in zip(rows, *columns, strict=True):
            for antecedent, score in zip(antecedents, scores, strict=True):
                if antecedent in self._form_of:
                    key = self._form_of[antecedent], self._form_of[row]
                    found[key] = found.get(key, 0.0) + score
        return found

    @cached_property
    def replies(self) -> Counter[tuple[PersonName, PersonName]]:
        """How often one form is called, and the other is said to speak next."""
        return Counter(self._replies())

    @cached_property
    def answered(self) -> dict[PersonName, Counter[PersonName]]:
        """`replies` between each two forms, whichever is called."""
        found: dict[PersonName, Counter[PersonName]] = {}
        for (called, answering), count in self.replies.items():
            found.setdefault(answering, Counter())[called] += count
            found.setdefault(called, Counter())[answering] += count
        return found

    def _replies(self) -> Iterator[tuple[PersonName, PersonName]]:
        turns, form_of = turns_of(self._table), self._form_of
        for turn, reply in zip(turns, turns[1:], strict=False):
            if reply.subject in form_of and reply.is_reply:
                for row in turn.called:
                    if row in form_of:
                        yield form_of[row], form_of[reply.subject]

    @cached_property
    def _neighbours(self) -> tuple[Tally, Tally, Tally]:
        table, rows = self._table, sorted(self._form_of)
        columns = (column[rows].tolist() for column in (table.head, table.sentence, table.quote))
        names = list(zip(map(self._form_of.__getitem__, rows), *columns, strict=True))
        near, in_one_sentence, alternations = [], [], []
        for index, (form, head, sentence, quote) in enumerate(names):
            seen = {form}
            for other, place, own_sentence, own_quote in names[max(0, index - _NEIGHBOURS) : index][
                ::-1
            ]:
                if head - place > _SCENE:
                    break
                if other in seen:
                    continue
                seen.add(other)
                near.append((other, form))
                # A full name is followed by a part of it as a matter of course.
                if _is_part(form, other):
                    continue
                if own_quote == quote and own_sentence == sentence:
                    in_one_sentence.append((other, form))
                if own_quote == quote < 0 and not (other.given and other.family):
                    alternations.append((other, form))
        return Counter(near), Counter(in_one_sentence), Counter(alternations)


def _is_part(one: PersonName, other: PersonName) -> bool:
    if one.title and other.title and one.title != other.title:
        return False
    return bool(
        (one.family and one.family == other.family) or (one.given and one.given == other.given)
    )
