"""A text without its markup, which is what the model reads, and the way back to the text."""

from __future__ import annotations

import dataclasses
from bisect import bisect_right

import numpy as np

from schemas.analysis import Analysis
from schemas.document import Document, Ints


class Prose:
    """`document` has the prose as its text. One with tokens stays as it is."""

    def __init__(self, document: Document) -> None:
        # A lone speaker, such as a mail's sender, would only unsettle the encoder.
        speakers = {name for _, name in document.turns}
        is_one_voice = len(speakers) == 1 and not document.text[: document.turns[0][0]].strip()
        self._speaker = speakers.pop() if is_one_voice and not document.tokens else None
        if self._speaker is not None:
            document = dataclasses.replace(document, turns=[])
        self.document = document
        self._markup = [] if document.tokens else document.markup
        if not self._markup:
            return
        # Each piece of markup's range in the text and in the prose, after an empty first one.
        lengths = np.array([0, *(len(each.reads_as) for each in self._markup)])
        self._text = np.array([(0, 0), *document.verbatim])
        ends = self._text[:, 1] + np.cumsum(lengths - (self._text[:, 1] - self._text[:, 0]))
        self._prose = np.stack([ends - lengths, ends], axis=1)
        starts = _move(np.array([start for start, _ in document.turns]), self._text, self._prose)
        self.document = dataclasses.replace(
            document,
            text=prose_between(document, 0, len(document.text)),
            markup=[],
            turns=[(int(at), name) for at, (_, name) in zip(starts, document.turns, strict=True)],
        )

    def restore(self, analysis: Analysis) -> Analysis:
        """The analysis of the prose, with offsets that count the text."""
        if self._speaker and not analysis.speaker_names:
            speakers = np.zeros_like(analysis.speakers)
            analysis = dataclasses.replace(
                analysis, speakers=speakers, speaker_names=[self._speaker]
            )
        if not self._markup:
            return analysis
        starts = _move(analysis.offsets[:, 0], self._prose, self._text)
        ends = _move(analysis.offsets[:, 1] - 1, self._prose, self._text, past=True)
        return dataclasses.replace(analysis, offsets=np.stack([starts, ends], axis=1))


def _move(characters: np.ndarray, old: np.ndarray, new: np.ndarray, past: bool = False) -> Ints:
    """Where each character starts, or with `past` ends. One within markup stands for all of it."""
    piece = np.searchsorted(old[:, 0], characters, side="right") - 1
    beyond = characters - old[piece, 1]
    return np.where(beyond < 0, new[piece, int(past)], new[piece, 1] + beyond + past).astype(
        np.int32
    )


def prose_between(document: Document, start: int, end: int) -> str:
    """A range of the text as it reads: "Nora Vance" for "Nora** [Vance"."""
    pieces, markup = [], document.markup
    for index in range(bisect_right(markup, start, key=lambda each: each.end), len(markup)):
        if markup[index].start >= end:
            break
        pieces += [document.text[start : markup[index].start], markup[index].reads_as]
        start = markup[index].end
    return "".join(pieces) + document.text[start:end]
