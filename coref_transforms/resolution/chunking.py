"""Cutting a document into ranges of about so many words, at the ends of sentences."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

import numpy as np

from schemas.analysis import Analysis
from schemas.document import Span

_NO_SPACE = re.compile(r"\S*")


def chunk_ranges(text: str, analysis: Analysis, most_words: int, overlap: int = 0) -> list[Span]:
    """Ranges of code points that hold everything but white space. Words lie between spaces.

    A chunk ends with a paragraph if that leaves it at least half full, and else with the last
    sentence that fits. A longer sentence is a chunk of its own. A chunk begins with as many of
    the sentences before it as fit in `overlap` words.
    """
    sentences, ends_paragraph = _sentences(text, analysis)
    totals = [0, *accumulate(len(text[start:end].split()) for start, end in sentences)]
    ranges: list[Span] = []
    first = done = 0
    while done < len(sentences):
        # What is repeated must leave room for one new sentence.
        first = min(max(first, bisect_left(totals, totals[done + 1] - most_words)), done)
        past = max(bisect_right(totals, totals[first] + most_words) - 1, done + 1)
        half_full = max(bisect_left(totals, totals[first] + most_words / 2), done + 1)
        done = next((n for n in range(past, half_full - 1, -1) if ends_paragraph[n - 1]), past)
        ranges.append((sentences[first][0], sentences[done - 1][1]))
        first = max(bisect_left(totals, totals[done] - overlap), first + 1)
    return ranges


def _sentences(text: str, analysis: Analysis) -> tuple[list[Span], list[bool]]:
    """Markup between two sentences goes with the second, unless it clings to the first."""
    firsts = np.flatnonzero(np.diff(analysis.sentences)) + 1
    gaps = zip(
        analysis.offsets[firsts - 1, 1].tolist(), analysis.offsets[firsts, 0].tolist(), strict=True
    )
    cuts = [match.end() for gap in gaps if (match := _NO_SPACE.match(text, *sorted(gap)))]
    ends_paragraph = (analysis.paragraphs[firsts] != analysis.paragraphs[firsts - 1]).tolist()
    sentences, flags = [], []
    for (start, end), flag in zip(
        pairwise([0, *cuts, len(text)]), [*ends_paragraph, True], strict=True
    ):
        piece = text[start:end]
        if piece.strip():
            sentences.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
            flags.append(flag)
    return sentences, flags
