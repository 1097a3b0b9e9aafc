"""The probability that a name is right for a mention.

The main evidence is the name's support. A logistic model corrects that by the kind of mention and
of name.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Animacy, Gender, Kind, Number, Person, Pronoun
from coref_transforms.features.odds import log_odds, sigmoid
from coref_transforms.resolution.name_support import Support
from coref_transforms.resolution.naming import Name, nearer_names
from coref_transforms.resolution.words import THIRD, VOICES, is_among
from schemas.analysis import RELATION
from schemas.weights import LinearModel

USUAL_WEIGHTS = {
    "Bias": -0.12,
    "Support": 0.11,
    "SupportOfNoun": -0.12,
    "SupportOfVoice": 0.06,
    "SupportEarlyOn": 0.38,
    "NearlyCertain": 1.44,
    "WeakestLink": 0.15,
    "NameFollows": 0.66,
    "NameRefers": 0.12,
    "Refers": 0.19,
    "SameGender": 0.38,
    "Rivals": -0.23,
    "Disagrees": -0.89,
    "It": -0.63,
    "They": -1.11,
    "TheyForOne": -0.38,
    "I": -0.04,
    "You": 0.2,
    "Description": 0.18,
    "OtherName": 0.37,
    "Evident": 0.18,
    "Talk": -0.49,
}
"""For a model without calibrated edits, and the prior that a calibration starts from.

They were fitted together on held-out training documents of GUM, LitBank, TNE and CRAFT, without
GUM's non-commercial genres and without any of dev.
"""

_AROUND = 10  # mentions
_RECENT = 3  # sentences
_MOST_RIVALS = 20


class Proposal(NamedTuple):
    """A mention that could be given a name."""

    row: int
    name: Name
    bearer: int  # the nearest mention that says the name; an earlier one if there is any
    support: float
    weakest_link: float
    is_evident: bool
    rivals: int  # the other people near by whom "he" or "she" could mean
    is_nearer: bool  # the name is not the chain's, but that of the last noun before a pronoun
    is_contested: bool  # a part of the name that another entity could account for


def propose(
    table: MentionTable,
    chains: Sequence[Sequence[int]],
    names: Sequence[Name | None],
    with_nearer: bool = True,
) -> Iterator[Proposal]:
    """Pronouns may get any name, but other phrases only their chain's, if that is proper."""
    if not chains:
        return
    is_personal = is_among(table.pronoun, THIRD + VOICES).tolist()
    is_pronoun, support = table.is_pronoun.tolist(), Support(table, names)
    rivals = _count_rivals(table, chains)

    def proposal(row: int, name: Name, found: float, weakest: float, is_nearer: bool) -> Proposal:
        bearer = name.bearers[max(bisect_left(name.bearers, row) - 1, 0)]
        is_evident = row in support.evident and not is_nearer
        others, is_contested = rivals.get(row, 0), row in support.contested
        return Proposal(
            row, name, bearer, found, weakest, is_evident, others, is_nearer, is_contested
        )

    for rows, name in zip(chains, names, strict=True):
        if not name or len(name.bearers) in (0, len(rows)):
            continue
        bearers = set(name.bearers)
        supports, weakest = support.for_chain(rows, name), support.weakest_links(rows, bearers)
        for row, found in supports.items():
            if row not in bearers and (is_personal[row] or name.is_proper and not is_pronoun[row]):
                yield proposal(row, name, found, weakest[row], is_nearer=False)
        if not (nearer := with_nearer and nearer_names(table, rows, name)):
            continue
        weakest = support.weakest_links(rows, {row for row in nearer if not is_pronoun[row]})
        for row, found in support.for_nearer(rows, nearer).items():
            if is_pronoun[row]:
                yield proposal(row, nearer[row], found, weakest[row], is_nearer=True)


def _count_rivals(table: MentionTable, chains: Sequence[Sequence[int]]) -> dict[int, int]:
    """For each "he" and "she", the other people of a fitting gender in the sentences before."""
    entity = {row: chain[0] for chain in chains for row in chain}
    is_one = (table.animacy == Animacy.ANIMATE) & (table.number == Number.SINGULAR)
    is_one &= table.person == Person.THIRD
    counts = {}
    for family, gender in ((Pronoun.HE, Gender.MALE), (Pronoun.SHE, Gender.FEMALE)):
        rows = np.flatnonzero(table.pronoun == family)
        if not len(rows):
            continue
        fitting = np.flatnonzero(is_one & is_among(table.gender, (0, gender)))
        people = [entity.get(row, row) for row in fitting.tolist()]
        pasts = np.searchsorted(fitting, rows)
        firsts = np.searchsorted(table.sentence[fitting], table.sentence[rows] - _RECENT)
        firsts = np.maximum(firsts, pasts - _MOST_RIVALS)
        for row, first, past in zip(rows.tolist(), firsts.tolist(), pasts.tolist(), strict=True):
            counts[row] = len({*people[first:past]} - {entity.get(row)})
    return counts


def name_confidences(
    table: MentionTable, proposals: Sequence[Proposal], model: LinearModel
) -> list[float]:
    if not proposals:
        return []
    return sigmoid(weigh(describe(table, proposals), model.weights or USUAL_WEIGHTS)).tolist()


def weigh(features: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    return np.dot([weights.get(name, 0.0) for name in features], list(features.values()))


def describe(table: MentionTable, proposals: Sequence[Proposal]) -> dict[str, np.ndarray]:
    """A column for each feature. Their names are part of the format of a model's weights."""
    fields = dict(zip(Proposal._fields, zip(*proposals, strict=True), strict=True))
    rows, bearers, support, weakest, is_evident, rivals, is_contested = (
        np.array(fields[name])
        for name in "row bearer support weakest_link is_evident rivals is_contested".split()
    )
    supported, refers = log_odds(support), log_odds(table.mentions.scores)
    family, kind = table.pronoun[rows], table.kind[rows]
    is_noun, is_third = kind != Kind.PRONOUN, is_among(family, THIRD)
    is_gendered = is_among(family, (Pronoun.HE, Pronoun.SHE))
    is_linked = is_third & ~is_evident
    nouns_so_far = np.maximum(np.cumsum(~table.is_pronoun)[rows], 1)
    columns = {
        "Bias": np.ones(len(rows)),
        "Support": supported,
        "SupportOfNoun": supported * is_noun,
        "SupportOfVoice": supported * is_among(family, VOICES),
        "SupportEarlyOn": supported * is_third / np.sqrt(nouns_so_far),
        "NearlyCertain": support**4 * ~is_third,  # other links are either sure or a toss-up
        "WeakestLink": log_odds(weakest) * is_linked,
        "NameFollows": (bearers > rows) & is_third,
        "NameRefers": refers[bearers] * is_linked,
        "Refers": refers[rows] * is_linked,
        "SameGender": is_gendered & (table.gender[rows] == table.gender[bearers]),
        "Rivals": np.log1p(rivals),
        "Disagrees": _disagree(table, rows, bearers)
        | _cannot_speak(table, rows, bearers)
        | is_contested,
        "It": family == Pronoun.IT,
        "They": family == Pronoun.THEY,
        "TheyForOne": (family == Pronoun.THEY) & (table.number[bearers] != Number.PLURAL),
        "I": family == Pronoun.ME,
        "You": family == Pronoun.YOU,
        "Description": is_noun & (kind != Kind.NAME),
        "OtherName": kind == Kind.NAME,
        "Evident": is_evident,
        "Talk": _share_of_voices(table, rows) * is_third,
    }
    return dict(zip(columns, np.array(list(columns.values()), float), strict=True))


def _share_of_voices(table: MentionTable, rows: np.ndarray) -> np.ndarray:
    """Of the mentions around each. In talk, "it" and "they" often mean what was never named."""
    voices = np.append(0, np.cumsum(is_among(table.pronoun, (*VOICES, Pronoun.WE))))
    first, past = np.maximum(rows - _AROUND, 0), np.minimum(rows + _AROUND, len(table))
    return (voices[past] - voices[first]) / (2 * _AROUND)


def _disagree(table: MentionTable, rows: np.ndarray, bearers: np.ndarray) -> np.ndarray:
    """Singular "they" is no disagreement in number, but "it" for a plural is one."""
    gender, other = table.gender[rows], table.gender[bearers]
    is_gendered = is_among(gender, (Gender.MALE, Gender.FEMALE))
    return (
        ((gender != other) & (gender > 0) & (other > 0))
        | ((table.number[rows] == Number.SINGULAR) & (table.number[bearers] == Number.PLURAL))
        | (is_gendered & (table.animacy[bearers] == Animacy.INANIMATE))
        | ((table.pronoun[rows] == Pronoun.THEY) & (table.gender[bearers] > 0))
        & (table.number[bearers] == Number.SINGULAR)
    )


def _cannot_speak(table: MentionTable, rows: np.ndarray, bearers: np.ndarray) -> np.ndarray:
    """ "I" is neither the letter that says it, nor someone whom the same voice has called."""
    speakers = table.analysis.speakers[table.head]
    is_called = table.relation[bearers] == RELATION["vocative"]
    is_called &= (table.quote[rows] == table.quote[bearers]) & (speakers[rows] == speakers[bearers])
    is_thing = table.animacy[bearers] == Animacy.INANIMATE
    return (table.pronoun[rows] == Pronoun.ME) & (is_called | is_thing)
