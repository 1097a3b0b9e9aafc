"""Cutting raw text into words by spaCy's English rules.

The rules are read from spaCy when an encoder is trained, and stored with it. So words do not
change with spaCy's version, and no process spends most of a second importing spaCy.
"""

from __future__ import annotations

import re
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np

from schemas.document import Ints

# The rules' time grows with the square of a chunk's length, so endless ones are cut.
_CHUNK = re.compile(r"([^\s\u200b\ufeff\x00-\x1f]{1,300})")
_WORD_AND_STOP = re.compile(r"[A-Za-z]+[a-z][,.]")  # most of the chunks that need any rule
_CACHED_CHUNKS = 150_000
_PIECES_OF_AN_EXCEPTION = 4


@cache
def spacy_rules() -> dict[str, Any]:
    from spacy.attrs import ORTH
    from spacy.lang.en import English

    tokenizer: Any = English().tokenizer
    patterns = ("prefix_search", "suffix_search", "infix_finditer", "url_match")
    exceptions = {text: [part[ORTH] for part in parts] for text, parts in tokenizer.rules.items()}
    return {name: getattr(tokenizer, name).__self__.pattern for name in patterns} | {
        "exceptions": exceptions
    }


class WordSplitter(dict[str, list[str]]):
    """As a dict, it holds the words of each run of text between spaces that it has met."""

    def __init__(self, rules: dict[str, Any]) -> None:
        self._rules = rules
        self._exceptions: dict[str, list[str]] = rules["exceptions"]

    def split(self, text: str) -> tuple[list[str], Ints]:
        """The words of a text, and the code points that each covers. White space is no word."""
        pieces = _CHUNK.split(text)
        by_chunk = list(map(self.__getitem__, pieces[1::2]))
        words = list(chain.from_iterable(by_chunk))
        lengths = np.fromiter(map(len, words), np.int32, len(words))
        spaces = np.cumsum(np.fromiter(map(len, pieces[:-1:2]), np.int32, len(by_chunk)))
        ends = np.cumsum(lengths) + np.repeat(spaces, np.fromiter(map(len, by_chunk), np.intp))
        return words, np.stack([ends - lengths, ends], axis=1).astype(np.int32)

    def __missing__(self, chunk: str) -> list[str]:
        if len(self) > _CACHED_CHUNKS:
            self.clear()
        if chunk in self._exceptions:
            words = self._exceptions[chunk]
        elif chunk.isascii() and chunk.isalpha():
            words = [chunk]
        elif _WORD_AND_STOP.fullmatch(chunk):
            words = [*self[chunk[:-1]], chunk[-1]]
        else:
            words = self._rejoin_exceptions(self._apply_rules(chunk))
        self[chunk] = words
        return words

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        names = ("prefix_search", "suffix_search", "infix_finditer", "url_match")
        return [re.compile(self._rules[name]) for name in names]

    def _apply_rules(self, core: str) -> list[str]:
        """Peel off prefixes and suffixes, stopping at an exception; then cut inside."""
        prefixes, suffixes, infixes, urls = self._patterns
        before: list[str] = []
        after: list[str] = []
        while core and core not in self._exceptions and not (core.isascii() and core.isalpha()):
            prefix = found[0] if (found := prefixes.search(core)) else ""
            suffix = found[0] if (found := suffixes.search(core[len(prefix) :])) else ""
            if prefix and core[len(prefix) :] in self._exceptions:
                suffix = ""
            elif suffix and core[: -len(suffix)] in self._exceptions:
                prefix = ""
            if not prefix and not suffix:
                break
            before.append(prefix)
            after.append(suffix)
            core = core[len(prefix) : len(core) - len(suffix)]
        if core in self._exceptions:
            middle = self._exceptions[core]
        elif (core.isascii() and core.isalpha()) or urls.match(core):
            middle = [core]
        else:
            cuts = [
                0,
                *(cut for each in infixes.finditer(core) if each.start() for cut in each.span()),
            ]
            middle = [core[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
        return list(filter(None, [*before, *middle, *after[::-1]]))

    def _rejoin_exceptions(self, pieces: list[str]) -> list[str]:
        """As the "Mr." of "said--Mr." """
        words, start = [], 0
        while start < len(pieces):
            end = min(len(pieces), start + _PIECES_OF_AN_EXCEPTION)
            while end > start + 1 and "".join(pieces[start:end]) not in self._exceptions:
                end -= 1
            text = "".join(pieces[start:end])
            words += self._exceptions[text] if end > start + 1 else [text]
            start = end
        return words
