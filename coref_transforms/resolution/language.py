"""A cheap test for text that is not English, on which the model's chains mean little."""

from __future__ import annotations

from collections.abc import Sequence

# Frequent in English, and no word of the other large languages that use its alphabet.
_FUNCTION_WORDS = frozenset(
    "the of and to is that it for with you he she they his her this are be have had not at by from "
    "but we were has would their which or what there my your i".split()
)
_SAMPLE = 2000
_LEAST_WORDS = 12
_LEAST_SHARE = 0.06
_CLEAR_SHARE = 0.15  # most English passes this at once


def is_english(words: Sequence[str]) -> bool:
    """A text too short to tell counts as English, unless it is in another script."""
    sample = words[:: 1 + len(words) // _SAMPLE]
    if sum(map(_FUNCTION_WORDS.__contains__, sample)) > _CLEAR_SHARE * len(sample):
        return True
    sample = [word.lower() for word in sample if word[:1].isalpha()]
    foreign = sum(len(word) for word in sample if word[0] > "\u024f")
    if 2 * foreign > sum(map(len, sample)):
        return False
    found = sum(word in _FUNCTION_WORDS for word in sample)
    return len(sample) < _LEAST_WORDS or found >= _LEAST_SHARE * len(sample)
