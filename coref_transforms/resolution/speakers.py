"""Names for "I" and "you" in a transcript, which come from its labels and not from the model."""

from __future__ import annotations

import re
from collections.abc import Sequence

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Pronoun
from coref_transforms.resolution.name_support import SURE
from coref_transforms.resolution.naming import Name
from coref_transforms.resolution.words import VOICES, words_of

# As in "NoraVance" and "NoraJVance".
_WORD_BREAK = re.compile(r"_|(?<=[a-z]{2})(?<!\bMac)(?=[A-Z])|(?<=[a-z][A-NP-Z])(?=[A-Z][a-z])")
_NAMES_NO_ONE = re.compile(r"(?:speaker|spk|unknown|unidentified|\w)?[\W\d]*", re.IGNORECASE)


def speaker_names(
    table: MentionTable,
    chains: Sequence[Sequence[int]],
    names: Sequence[Name | None],
    link_confidence: Sequence[float],
) -> dict[int, tuple[str, float]]:
    """A name and its confidence, by row. The chain's name is used where it extends the label."""
    labels = [_readable(label) for label in table.analysis.speaker_names]
    if not labels:
        return {}
    words, found = words_of(table), {}
    for rows, name in zip(chains, names, strict=True):
        speakers = {table.participant[row] for row in rows if table.pronoun[row] != Pronoun.YOU}
        for row in rows:
            family, participant = table.pronoun[row], table.participant[row]
            if family not in VOICES or not 0 <= participant < len(labels):
                continue
            label, confidence = labels[participant], SURE  # people also quote without marks
            if family == Pronoun.YOU:
                # "You" is often anyone at all, so the decoder must have joined it to the speaker.
                if participant not in speakers or words.lower[table.head[row] + 1] == "know":
                    continue
                confidence *= link_confidence[row]
            if name and name.is_proper and _terms(label) <= _terms(name.text):
                label = name.text if label else ""
            if label:
                found[row] = label, confidence
    return found


def _readable(label: str) -> str:
    if " " not in label:
        label = _WORD_BREAK.sub(" ", label)
    return "" if _NAMES_NO_ONE.fullmatch(label) else " ".join(label.split())


def _terms(name: str) -> set[str]:
    return set(name.casefold().replace(".", " ").split())
