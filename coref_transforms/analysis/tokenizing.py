"""Cutting raw text into words with spaCy's English rules."""

from __future__ import annotations

import re
from itertools import chain
from typing import Any

import numpy as np

from schemas.document import Ints

# spaCy's time grows with the square of a chunk's length, so endless ones are cut.
_CHUNK = re.compile(r"([^\s\u200b\ufeff\x00-\x1f]{1,300})")
_CACHED_CHUNKS = 150_000


class _Chunks(dict[str, list[str]]):
    """The words of each run of text between spaces."""

    _tokenizer: Any = None

    def __missing__(self, chunk: str) -> list[str]:
        # The tokenizer's own vocabulary grows too, so both are dropped together.
        if self._tokenizer is None or len(self) > _CACHED_CHUNKS:
            self.clear()
            self._tokenizer = _english_tokenizer()
        words, start = [], 0
        for token in self._tokenizer(chunk.encode(errors="replace").decode()):
            words.append(chunk[start : start + len(token)])
            start += len(token)
        self[chunk] = words
        return words


def _english_tokenizer() -> Any:
    from spacy.lang.en import English
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
    from spacy.vocab import Vocab

    # A whole Language object would load every installed plug-in, and describe each new word.
    rules: Any = English.Defaults
    return Tokenizer(
        Vocab(),
        rules=rules.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(rules.prefixes).search,
        suffix_search=compile_suffix_regex(rules.suffixes).search,
        infix_finditer=compile_infix_regex(rules.infixes).finditer,
        url_match=rules.url_match,
    )


_CHUNKS = _Chunks()


def tokenize(text: str) -> tuple[list[str], Ints]:
    """The words of a text, and the code points that each covers. White space is no word."""
    pieces = _CHUNK.split(text)
    by_chunk = list(map(_CHUNKS.__getitem__, pieces[1::2]))
    words = list(chain.from_iterable(by_chunk))
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    spaces = np.cumsum(np.fromiter(map(len, pieces[:-1:2]), np.int32, len(by_chunk)))
    ends = np.cumsum(lengths) + np.repeat(spaces, np.fromiter(map(len, by_chunk), np.intp))
    return words, np.stack([ends - lengths, ends], axis=1).astype(np.int32)
