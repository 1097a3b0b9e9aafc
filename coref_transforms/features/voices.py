"""Whom the mentions of a dialogue mean, among its speakers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from coref_transforms.features.categories import Indices, Pronoun

if TYPE_CHECKING:
    from coref_transforms.features.table import MentionTable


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
        by_name = {
            tuple(name.lower().replace("_", " ").split()): number
            for number, name in enumerate(names)
        }
        for row in np.flatnonzero(~table.is_pronoun).tolist():
            participants[row] = by_name.get(table.words[row], -1)
    return participants
