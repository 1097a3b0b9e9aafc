"""A first guess at whom each mention of a person means, made before any decoder runs.

It serves to follow a conversation: who speaks must be known before "I" can be resolved.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from coref_transforms.features.categories import Determiner, Gender, Number, Pronoun
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.cast import cast_of
from schemas.analysis import ENTITY_TYPE

_LEAST_FOR_PRONOUN = 0.1
_LEAST_FOR_NOUN = 0.5
_STRONGEST = 4  # of the encoder's antecedents


@dataclass
class Referents:
    """Someone is known by the row of their first mention."""

    of_row: dict[int, int]
    genders: dict[int, int]
    shares: dict[int, dict[int, float]]  # for "she" or "the girl": the encoder's belief in each
    named: set[int]


@per_table
def referents_of(table: MentionTable) -> Referents:
    found = Referents({}, {}, {}, set())
    for character in cast_of(table):
        first = character.rows[0]
        found.of_row.update(dict.fromkeys(character.rows, first))
        found.genders[first] = character.gender
        found.named.add(first)
    is_person = (table.semantic_type == ENTITY_TYPE["person"]) & (table.number == Number.SINGULAR)
    rows = np.flatnonzero(is_person & (table.quote < 0))
    links = table.links
    columns = table.pronoun, table.gender, table.determiner, table.participant
    strongest = links.antecedents[rows, :_STRONGEST], links.scores[rows, :_STRONGEST]
    voices: dict[int, int] = {}
    latest = {Gender.MALE: -1, Gender.FEMALE: -1}
    for row, family, gender, determiner, voice, antecedents, scores in zip(
        rows.tolist(),
        *(column[rows].tolist() for column in columns),
        *(column.tolist() for column in strongest),
        strict=True,
    ):
        if row in found.of_row:
            referent = found.of_row[row]
        elif family == Pronoun.ME:
            referent = voices.setdefault(voice, row)
        else:
            shares = _shares(found, gender, antecedents, scores)
            referent = max(shares, key=shares.__getitem__, default=row)
            if family or determiner in (Determiner.THE, Determiner.POSSESSIVE):
                found.shares[row] = shares
            if shares.get(referent, 0) < (_LEAST_FOR_PRONOUN if family else _LEAST_FOR_NOUN):
                referent = latest[gender] if family and latest.get(gender, -1) >= 0 else row
        found.of_row[row] = referent
        if gender and not found.genders.get(referent):
            found.genders[referent] = gender
        latest[found.genders.get(referent, 0)] = referent
    return found


def _shares(
    found: Referents, gender: int, antecedents: list[int], scores: list[float]
) -> dict[int, float]:
    shares: dict[int, float] = {}
    for antecedent, score in zip(antecedents, scores, strict=True):
        referent = found.of_row.get(antecedent, -1)
        if referent >= 0 and (not gender or found.genders.get(referent, 0) in (0, gender)):
            shares[referent] = shares.get(referent, 0.0) + score
    return shares
