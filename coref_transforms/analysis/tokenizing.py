"""Cutting raw text into words with spaCy's English rules."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

import numpy as np

from schemas.document import Ints

_CHUNK = re.compile(r"[^\s\u200b\ufeff\x00-\x1f]+")


@cache
def _tokenizer() -> Any:
    from spacy.lang.en import English

    return English().tokenizer


def tokenize(text: str) -> tuple[list[str], Ints]:
    """The words of a text, and the code points that each covers. White space is no word."""
    words: list[str] = []
    starts: list[int] = []
    for match in _CHUNK.finditer(text):
        position = match.start()
        for token in _tokenizer()(match[0]):
            words.append(token.text)
            starts.append(position + token.idx)
    begins = np.array(starts, np.int32)
    return words, np.stack([begins, begins + np.array(list(map(len, words)), np.int32)], axis=1)
