"""Whom the mentions of a dialogue mean, among its speakers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from coref_transforms.features.categories import Indices, Pronoun
from coref_transforms.names.spelling import label_key
from schemas.analysis import ENTITY_TYPE

if TYPE_CHECKING:
    from coref_transforms.features.table import MentionTable

_PERSON = ENTITY_TYPE["person"]


def find_participants(table: MentionTable) -> Indices:
    """Number the speakers, and last the narrator. Quoted pronouns mean none of them."""
    names = table.analysis.speaker_names
    participants = np.full(len(table), -1, np.intp)
    unquoted = table.quote < 0
    says_i = (table.pronoun == Pronoun.ME) & unquoted
    participants[says_i] = table.speaker[says_i] if names else 0
    if len(names) == 2:
        says_you = (table.pronoun == Pronoun.YOU) & unquoted & (table.speaker >= 0)
        participants[says_you] = 1 - table.speaker[says_you]
    if names:
        by_name = {label_key(name): number for number, name in enumerate(names)}
        for row in np.flatnonzero(~table.is_pronoun).tolist():
            participants[row] = by_name.get(label_key(" ".join(table.words[row])), -1)
        for surname, rows in _introduced(table).items():
            participants[rows] = np.maximum(participants[rows], by_name.get(label_key(surname), -1))
    return participants


def _introduced(table: MentionTable) -> dict[str, list[int]]:
    """People's full names outside the turns, as in a heading, by a surname that no other shares.

    Within a turn, such a name is often a relative's.
    """
    by_surname: dict[str, list[int]] = {}
    for row in np.flatnonzero(table.is_name & (table.semantic_type == _PERSON)).tolist():
        if len(table.names[row]) > 1:
            by_surname.setdefault(table.names[row][-1], []).append(row)
    return {
        surname: [row for row in rows if table.speaker[row] < 0]
        for surname, rows in by_surname.items()
        if len({table.names[row] for row in rows}) == 1
    }
