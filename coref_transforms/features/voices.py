"""Who is speaking: in the turns of a dialogue, and in quotations."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from coref_transforms.features.categories import Indices, Pronoun

if TYPE_CHECKING:
    from coref_transforms.features.table import MentionTable

_SPEECH_VERBS = frozenset(
    "said says say told tells asked asks replied answered cried added adds explained explains "
    "wrote writes stated exclaimed continued whispered shouted remarked observed declared muttered "
    "murmured recalled recalls noted insisted returned rejoined called responded admitted".split()
)
_NEAREST = 12  # words between a quotation and its verb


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


def find_quoted_speakers(table: MentionTable) -> Indices:
    """For each quoted mention, the subject of the nearest verb of speech in its paragraph."""
    analysis = table.analysis
    speakers = np.full(len(table), -1, np.intp)
    quoted = np.flatnonzero(table.quote >= 0)
    if not len(quoted):
        return speakers
    subjects = np.flatnonzero(table.is_subject & (table.quote < 0))
    verbs = analysis.heads[table.head[subjects]]
    speaks = [analysis.words[verb].lower() in _SPEECH_VERBS for verb in verbs.tolist()]
    subjects, verbs = subjects[speaks], verbs[speaks]
    if not len(verbs):
        return speakers
    order = np.argsort(verbs, kind="stable")
    subjects, verbs = subjects[order], verbs[order]

    inside = np.flatnonzero(analysis.quotes >= 0)
    numbers = analysis.quotes[inside]
    first = inside[np.searchsorted(numbers, table.quote[quoted])]
    last = inside[np.searchsorted(numbers, table.quote[quoted], side="right") - 1]
    after = np.minimum(np.searchsorted(verbs, last), len(verbs) - 1)
    before = np.maximum(np.searchsorted(verbs, first) - 1, 0)
    gap_after, gap_before = np.abs(verbs[after] - last), np.abs(first - verbs[before])
    nearest = np.where(gap_after <= gap_before, after, before)
    fits = np.minimum(gap_after, gap_before) <= _NEAREST
    fits &= analysis.paragraphs[verbs[nearest]] == table.paragraph[quoted]
    speakers[quoted[fits]] = subjects[nearest[fits]]
    return speakers
