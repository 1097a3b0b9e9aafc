"""The encoder's input: subwords and hints about them, cut into windows at likely sentence ends."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.analysis.layout import Layout, changes

Longs = NDArray[np.int64]

# Each subword gets three hints, as rows of one table. Row 0 says nothing.
LOWER, CAPITAL, UPPER, MIXED, DIGITS, SYMBOL, CONTINUES = range(1, 8)
_SENTENCE, _PARAGRAPH, _TURN = range(8, 11)
_QUOTED = 11
HINTS = 12

UNKNOWN_START = -1
STRETCH = 1.25  # a window may be this much longer than asked, to end with a sentence

_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u00ad": None})
_SPELLINGS = {"``": '"', "''": '"', "`": "'"}
# An emoji is an unknown word, and before a name it would pass for part of that.
_PICTURES = re.compile("^( ?)[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]+$")
_ENDS = frozenset([".", "?", "!", "...", "…", "?!"])
_CLOSERS = frozenset(['"', "”", "’", "'", "''", ")", "]"])
_PAUSES = frozenset([",", ";", ":", "--", "—"])
_MARKS = _ENDS | _PAUSES
_LONGEST_WORD = 60
_CACHED_WORDS = 200_000


@dataclass
class Window:
    """The encoder's input for words `start` to `end`."""

    start: int
    end: int
    subwords: Longs  # (t,)
    hints: Longs  # (t, 3)
    positions: Longs  # (end - start,) each word's first subword
    known_starts: Longs  # (end - start,) 1 starts a sentence, 0 does not, or UNKNOWN_START


class Subwords:
    """Spells words with a Hugging Face tokenizer, each distinct word once."""

    def __init__(self, tokenizer: Any, most_per_word: int) -> None:
        self._tokenizer = tokenizer
        self._most = most_per_word
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a document is only text
        probe = tokenizer.encode("a")
        inner = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self.prefix: list[int] = probe.ids[: inner[0]]
        self.suffix: list[int] = probe.ids[inner[-1] + 1 :]
        self._blank: list[int] = self.encode("*")
        self._minds_spaces = self.encode(" a") != self.encode("a")
        # WordPiece takes the longest match, so a word that is in its vocabulary needs no search.
        is_uncased = self.encode("A") == self.encode("a")
        self._looks_up = type(tokenizer.model).__name__ == "WordPiece" and is_uncased
        self._known: dict[str, tuple[int, list[int]]] = {}

    def spell(self, layout: Layout) -> list[tuple[int, list[int]]]:
        """Each word's shape and subwords."""
        words = layout.words
        if self._minds_spaces:
            spaces = layout.spaced.tolist()
            words = [" " * space + word for word, space in zip(words, spaces, strict=True)]
        known = self._known if len(self._known) < _CACHED_WORDS else {}
        self._known = known
        for word in set(words).difference(known):
            known[word] = self._spell(word[:_LONGEST_WORD])
        return list(map(known.__getitem__, words))

    def _spell(self, word: str) -> tuple[int, list[int]]:
        if not (word.isascii() and word.isalpha()):
            word = unicodedata.normalize("NFC", word.encode(errors="replace").decode())
            word = _PICTURES.sub(r"\1•", word).translate(_PLAIN)
            word = word.replace(word.strip(), _SPELLINGS.get(word.strip(), word.strip()))
        elif self._looks_up and (whole := self._tokenizer.token_to_id(word.lower())) is not None:
            return _shape(word), [whole]
        return _shape(word.strip()), self.encode(word)[: self._most] or self._blank

    def encode(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids


def _shape(word: str) -> int:
    if word[:1].isdigit():
        return DIGITS
    if word.islower():
        return LOWER
    if word.isupper() and len(word) > 1:
        return UPPER
    if word[:1].isupper():
        return CAPITAL
    return MIXED if any(map(str.isalpha, word)) else SYMBOL


def make_windows(
    layout: Layout, subwords: Subwords, size: int, overlap: int = 0, cuts: Sequence[int] = ()
) -> list[Window]:
    """Cut a document into windows of about `size` subwords, or at the words in `cuts`.

    Each also reads up to `overlap` subwords of the one before, without labelling them.
    """
    if not len(layout):
        return []
    shapes, spellings = zip(*subwords.spell(layout), strict=True)
    lengths = np.fromiter(map(len, spellings), np.int64, len(layout))
    firsts = np.concatenate([[0], np.cumsum(lengths)])
    ids = np.fromiter(chain.from_iterable(spellings), np.int64, firsts[-1])

    breaks = np.zeros(len(layout), np.int64)
    known_starts = np.full(len(layout), UNKNOWN_START)
    if layout.sentences is not None:
        known_starts = changes(layout.sentences).astype(np.int64)
        breaks[known_starts == 1] = _SENTENCE
    breaks[changes(layout.paragraphs)] = _PARAGRAPH
    breaks[changes(layout.speakers) & (layout.speakers >= 0)] = _TURN
    if layout.sentences is None:
        known_starts[breaks > 0] = 1
    hints = np.zeros((len(ids), 3), np.int64)
    hints[:, 0] = CONTINUES
    hints[firsts[:-1], 0] = shapes
    hints[firsts[:-1], 1] = breaks
    hints[:, 2] = np.repeat(np.where(layout.quotes >= 0, _QUOTED, 0), lengths)

    cuts = cuts or _choose_cuts(firsts, _cut_merits(layout, breaks), size)
    prefix, suffix = np.array(subwords.prefix, np.int64), np.array(subwords.suffix, np.int64)
    windows = []
    for start, end in zip(cuts, cuts[1:], strict=False):
        first, last = firsts[np.searchsorted(firsts, firsts[start] - overlap)], firsts[end]
        padded_hints = np.zeros((len(prefix) + last - first + len(suffix), 3), np.int64)
        padded_hints[len(prefix) : len(prefix) + last - first] = hints[first:last]
        windows.append(
            Window(
                start,
                end,
                np.concatenate([prefix, ids[first:last], suffix]),
                padded_hints,
                firsts[start:end] - first + len(prefix),
                known_starts[start:end],
            )
        )
    return windows


def _cut_merits(layout: Layout, breaks: Longs) -> NDArray[np.float64]:
    """How good a place each word is to start a window."""
    merits = np.zeros(len(layout))
    words = layout.words
    for index in compress(range(1, len(words)), map(_MARKS.__contains__, words)):
        if words[index - 1] in _PAUSES:
            merits[index] = 1
        elif layout.sentences is None:
            index += words[index] in _CLOSERS and not layout.spaced[index]
            if index < len(words) and layout.spaced[index]:
                merits[index] = 2 if words[index][:1].islower() else 3
    merits[breaks > 0] = 3
    merits[(breaks > _SENTENCE)] = 3.15
    return merits


def _choose_cuts(firsts: Longs, merits: NDArray[np.float64], size: int) -> Sequence[int]:
    """Windows of like length, so that none is left with too little context."""
    cuts = [0]
    while (left := firsts[-1] - firsts[cuts[-1]]) > size * STRETCH:
        origin = firsts[cuts[-1]]
        ideal = left / max(2, round(left / size))
        low, high = np.searchsorted(firsts, [origin + ideal / 3, origin + size * STRETCH])
        low = max(low, cuts[-1] + 1)
        high = max(high, low + 1)
        misfits = np.abs(firsts[low:high] - origin - ideal) / size
        cuts.append(int(low + np.argmax(merits[low:high] - misfits)))
    return [*cuts, len(merits)]
