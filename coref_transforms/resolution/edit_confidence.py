"""The probability that a chain's name is right for one of its mentions.

A mention's own confidence is about one link. A name must survive every link between the mention
and a place where the name is said, so the main evidence is the encoder's probability summed over
all such paths. A logistic model corrects that by the kind of mention and of name.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Animacy, Gender, Kind, Number, Pronoun
from coref_transforms.features.odds import log_odds, sigmoid
from coref_transforms.resolution.naming import Name, is_acronym
from coref_transforms.resolution.words import words_of
from schemas.weights import LinearModel

CAUTIOUS_WEIGHTS = {
    "Bias": -0.3,
    "Support": 0.5,
    "SameGender": 0.5,
    "FewRivals": 1.0,
    "Evident": 1.0,
    "Disagrees": -1.5,
    "It": -0.3,
    "They": -0.3,
    "Voice": -0.3,
    "Description": -0.3,
}
"""For a model without calibrated edits, and the prior that a calibration starts from."""

_SURE = 0.98  # a link that no encoder is needed for, such as from a surname to its only bearer
_AROUND = 10  # mentions
_THIRD = (Pronoun.HE, Pronoun.SHE, Pronoun.IT, Pronoun.THEY)
_VOICES = (Pronoun.ME, Pronoun.YOU)


class Proposal(NamedTuple):
    """A mention that could be given its chain's name."""

    row: int
    chain: int
    bearer: int  # the nearest mention that says the name; an earlier one if there is any


def propose(
    table: MentionTable, chains: Sequence[Sequence[int]], names: Sequence[Name | None]
) -> list[Proposal]:
    """Pronouns may get any name, but other phrases only a proper one."""
    is_personal = np.isin(table.pronoun, _THIRD + _VOICES).tolist()
    is_pronoun = table.is_pronoun.tolist()
    return [
        Proposal(row, chain, name.bearers[max(place - 1, 0)])
        for chain, (rows, name) in enumerate(zip(chains, names, strict=True))
        if name and name.bearers
        for row in rows
        if name.bearers[(place := bisect_left(name.bearers, row)) % len(name.bearers)] != row
        and (is_personal[row] or (name.is_proper and not is_pronoun[row]))
    ]


def name_confidences(
    table: MentionTable,
    chains: Sequence[Sequence[int]],
    names: Sequence[Name | None],
    link_confidence: Sequence[float],
    model: LinearModel,
) -> dict[int, float]:
    """By row. `link_confidence` is each mention's own."""
    proposals = propose(table, chains, names)
    if not proposals:
        return {}
    features = describe(table, chains, names, link_confidence, proposals)
    odds = weigh(features, model.weights or CAUTIOUS_WEIGHTS)
    return dict(zip((each.row for each in proposals), sigmoid(odds).tolist(), strict=True))


def weigh(features: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    return np.sum([weights.get(name, 0.0) * column for name, column in features.items()], axis=0)


def describe(
    table: MentionTable,
    chains: Sequence[Sequence[int]],
    names: Sequence[Name | None],
    link_confidence: Sequence[float],
    proposals: Sequence[Proposal],
) -> dict[str, np.ndarray]:
    """A column for each feature. Their names are part of the format of a model's weights."""
    rows, numbers, bearers = np.array(proposals, np.intp).T
    evidence = _Evidence(table, link_confidence, names)
    evidence.seed(rows, bearers)
    for number in dict.fromkeys(numbers.tolist()):
        if name := names[number]:
            evidence.follow(chains[number], name)
    support = log_odds(np.array(evidence.support)[rows])
    family, kind = table.pronoun[rows], table.kind[rows]
    is_noun, is_gendered = kind != Kind.PRONOUN, np.isin(family, (Pronoun.HE, Pronoun.SHE))
    columns = {
        "Bias": np.ones(len(rows)),
        "Support": support,
        "SupportOfNoun": support * is_noun,
        "WeakestLinkOfNoun": log_odds(np.array(evidence.weakest)[rows]) * is_noun,
        "SameGender": is_gendered & (table.gender[rows] == table.gender[bearers]),
        "Disagrees": _disagree(table, rows, bearers),
        "It": family == Pronoun.IT,
        "They": family == Pronoun.THEY,
        "Voice": np.isin(family, _VOICES),
        "Description": is_noun & (kind != Kind.NAME),
        "OtherName": kind == Kind.NAME,
        "Evident": np.isin(rows, evidence.evident),
        "NameFollows": bearers > rows,
        "FewRivals": 1 / np.sqrt(np.maximum(np.cumsum(~table.is_pronoun)[rows], 1)),
        "Talk": _share_of_voices(table, rows),
    }
    return {name: column.astype(float) for name, column in columns.items()}


def _share_of_voices(table: MentionTable, rows: np.ndarray) -> np.ndarray:
    """Of the mentions around each. In talk, "it" and "they" often mean what was never named."""
    voices = np.append(0, np.cumsum(np.isin(table.pronoun, (*_VOICES, Pronoun.WE))))
    first, past = np.maximum(rows - _AROUND, 0), np.minimum(rows + _AROUND, len(table))
    return (voices[past] - voices[first]) / (2 * _AROUND)


def _disagree(table: MentionTable, rows: np.ndarray, bearers: np.ndarray) -> np.ndarray:
    """Singular "they" is no disagreement in number, but "it" for a plural is one."""
    gender, other = table.gender[rows], table.gender[bearers]
    is_gendered = np.isin(gender, (Gender.MALE, Gender.FEMALE))
    return (
        ((gender != other) & (gender > 0) & (other > 0))
        | ((table.number[rows] == Number.SINGULAR) & (table.number[bearers] == Number.PLURAL))
        | (is_gendered & (table.animacy[bearers] == Animacy.INANIMATE))
        | ((table.pronoun[rows] == Pronoun.THEY) & (table.gender[bearers] > 0))
        & (table.number[bearers] == Number.SINGULAR)
    )


class _Evidence:
    """For each mention: `support`, that the links reach the name, and the `weakest` link there."""

    def __init__(
        self, table: MentionTable, link_confidence: Sequence[float], names: Sequence[Name | None]
    ) -> None:
        self._table, self._words, self._link_confidence = table, words_of(table), link_confidence
        self.support = [0.0] * len(table)
        self.weakest = [1.0] * len(table)
        self.evident: list[int] = []
        # By head, so that a link to the same phrase with other bounds counts too.
        candidates, known = table.analysis.candidates, table.mentions.candidates
        self._heads: list[int] = table.head.tolist()
        self._antecedents: list[list[int]] = [[] for _ in self._heads]
        if candidates.antecedents.size:
            self._antecedents = candidates.heads[candidates.antecedents[known]].tolist()
        self._scores: list[list[float]] = table.links.scores.tolist()
        self._chains_with_word = Counter(
            word for name in names if name and name.is_proper for word in set(table.names[name.row])
        )

    def seed(self, rows: np.ndarray, bearers: np.ndarray) -> None:
        """The encoder's own sum covers paths through other chains, and a name that comes later."""
        together = self._table.links.together(rows, bearers).tolist()
        for row, probability in zip(rows.tolist(), together, strict=True):
            self.support[row] = probability

    def follow(self, chain: Sequence[int], name: Name) -> None:
        support, weakest, bearers = self.support, self.weakest, set(name.bearers)
        by_head: dict[int, float] = {}
        previous = -1
        for row in chain:
            if row in bearers:
                support[row] = 1.0
            elif self._is_evident(row, name):
                support[row] = weakest[row] = _SURE
                self.evident.append(row)
            else:
                links = zip(self._antecedents[row], self._scores[row], strict=False)
                reached = sum(score * by_head.get(head, 0.0) for head, score in links)
                support[row] = min(max(support[row], reached), 1.0)
                weakest[row] = min(self._link_confidence[row], weakest[previous])
                if (
                    previous >= 0
                    and self._is_lone_possessive(row)
                    and not self._has_rival(row, chain)
                ):
                    support[row] = _SURE * support[previous]
                    weakest[row] = min(_SURE, weakest[previous])
            by_head[self._heads[row]], previous = support[row], row
        self._follow_speakers(chain)

    def _is_evident(self, row: int, name: Name) -> bool:
        """A short form or acronym that no other chain's name could account for."""
        short, full = self._table.names[row], self._table.names[name.row]
        if not short or not name.is_proper:
            return False
        is_part = set(short) <= set(full) and any(self._chains_with_word[w] == 1 for w in short)
        return is_part or is_acronym(short, tuple(self._words.lower[name.start : name.end]))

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
            fits &= np.isin(table.gender[nearby], (0, table.gender[row]))
            fits &= (
                table.is_name[nearby] | (table.gender[nearby] > 0) | (table.determiner[nearby] > 0)
            )
        return not np.isin(nearby[fits], chain).all()

    def _follow_speakers(self, chain: Sequence[int]) -> None:
        """A quoted "I" is as sure as its speaker, who may be named only after it."""
        table = self._table
        voices = [row for row in chain if table.pronoun[row] == Pronoun.ME]
        if not voices:
            return
        members = set(chain)
        for row in voices:
            speaker = int(table.quoted_speaker[row])
            if speaker in members:
                self.support[row] = max(self.support[row], _SURE * self.support[speaker])
                self.weakest[row] = min(_SURE, self.weakest[speaker])
