"""A document's words with all that is known of them before the encoder runs."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coref_transforms.analysis.quotes import number_quotations
from coref_transforms.analysis.tokenizing import WordSplitter
from coref_transforms.analysis.turns import find_turns
from schemas.document import Document, Ints

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[ \t]*\r|\f|\u2029")


@dataclass
class Layout:
    """Arrays have one entry a word, and mean what they do in an Analysis."""

    words: list[str]
    offsets: Ints
    spaced: NDArray[np.bool_]  # white space comes before the word
    sentences: Ints | None  # None where the encoder must find them
    paragraphs: Ints
    speakers: Ints
    speaker_names: list[str]
    quotes: Ints

    def __len__(self) -> int:
        return len(self.words)

    def cut(self, start: int, end: int) -> Layout:
        part = slice(start, end)
        return Layout(
            self.words[part],
            self.offsets[part],
            self.spaced[part],
            None if self.sentences is None else self.sentences[part],
            self.paragraphs[part],
            self.speakers[part],
            self.speaker_names,
            self.quotes[part],
        )


def changes(numbers: Ints) -> NDArray[np.bool_]:
    """Where a new sentence, paragraph or turn starts, given each word's number."""
    starts = np.ones(len(numbers), bool)
    starts[1:] = numbers[1:] != numbers[:-1]
    return starts


def lay_out(document: Document, splitter: WordSplitter) -> Layout:
    """Keep the tokens, sentences and speakers that the input gives, and find the rest."""
    given = document.tokens
    if given is None:
        words, offsets = splitter.split(document.text)
    else:
        words, offsets = given.words, np.array(given.offsets, np.int32).reshape(-1, 2)
    starts = offsets[:, 0]
    spaced = np.ones(len(words), bool)
    spaced[1:] = starts[1:] > offsets[:-1, 1]

    breaks = [match.end() for match in _BLANK_LINE.finditer(document.text)]
    if given is not None and given.speakers is not None:
        speakers, names = _number_speakers(given.speakers)
    else:
        turns = document.turns or find_turns(document.text)
        turn_starts = [start for start, _ in turns]
        of_turn, names = _number_speakers(["", *(name for _, name in turns)])
        speakers = of_turn[np.searchsorted(turn_starts, starts, side="right")]
        breaks = sorted(breaks + turn_starts)
    paragraphs = _renumber(np.searchsorted(breaks, starts, side="right"))

    sentences = None
    if given is not None and given.sentence_starts:
        sentences = _renumber(np.searchsorted(given.sentence_starts, range(len(words)), "right"))
    quotes = number_quotations(words, spaced, paragraphs)
    return Layout(words, offsets, spaced, sentences, paragraphs, speakers, names, quotes)


def _renumber(numbers: np.ndarray) -> Ints:
    return (np.cumsum(changes(numbers)) - 1).astype(np.int32)


def _number_speakers(labels: list[str]) -> tuple[Ints, list[str]]:
    names: list[str] = []
    by_key: dict[str, int] = {}
    numbers = {"": -1}
    for label in dict.fromkeys(filter(None, labels)):
        numbers[label] = by_key.setdefault(label.casefold(), len(names))
        if numbers[label] == len(names):
            names.append(label)
    return np.array([numbers[label] for label in labels], np.int32), names
