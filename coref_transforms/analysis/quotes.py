"""Finding quotations."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from schemas.document import Ints

_DOUBLE_OPENERS = frozenset(["“", "``", "«", "„"])
_DOUBLE_CLOSERS = frozenset(["”", "''", "»"])
_SINGLES = frozenset(["'", "‘", "’", "`"])
_MARKS = _DOUBLE_OPENERS | _DOUBLE_CLOSERS | _SINGLES | {'"'}
_LONGEST = 1000  # words; a mark that is never closed must not swallow a document


def number_quotations(words: Sequence[str], spaced: NDArray[np.bool_], paragraphs: Ints) -> Ints:
    """For each word, the outermost quotation that holds it, or -1.

    A double quotation that is left open ends with its paragraph, as a long speech does.
    """
    spans: list[tuple[int, int]] = []
    opened, is_double = -1, False

    def limit() -> int:
        paragraph_end = int(np.searchsorted(paragraphs, paragraphs[opened], side="right"))
        return min(paragraph_end, opened + _LONGEST)

    for index in compress(range(len(words)), map(_MARKS.__contains__, words)):
        word = words[index]
        if opened >= 0 and index >= limit():
            if is_double:
                spans.append((opened + 1, limit()))
            opened = -1
        opens = _opens(words, spaced, index, opened >= 0)
        if word not in _SINGLES:
            if opens and (opened < 0 or is_double):
                if opened >= 0:
                    spans.append((opened + 1, index))
                opened, is_double = index, True
            elif not opens and opened >= 0 and is_double:
                spans.append((opened + 1, index))
                opened = -1
        elif opens and (opened < 0 or not is_double):
            opened, is_double = index, False
        elif not opens and opened >= 0 and not is_double:
            spans.append((opened + 1, index))
            opened = -1
    if opened >= 0 and is_double:
        spans.append((opened + 1, limit()))

    quotes = np.full(len(words), -1, np.int32)
    for number, (start, end) in enumerate(spans):
        quotes[start:end] = number
    return quotes


def _opens(words: Sequence[str], spaced: NDArray[np.bool_], index: int, is_open: bool) -> bool:
    word = words[index]
    if word not in ('"', "'"):
        return word in _DOUBLE_OPENERS or word in ("‘", "`")
    space_before = index == 0 or bool(spaced[index])
    space_after = index + 1 == len(words) or bool(spaced[index + 1])
    return space_before if space_before != space_after else not is_open
