"""A document's words and syntax as plain lists, for rules that look at a few words at a time."""

from __future__ import annotations

from collections.abc import Container
from functools import cache, cached_property

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Flags, Pronoun
from coref_transforms.features.table import per_table
from schemas.analysis import RELATIONS, TAGS, Analysis

PROPER_TAGS = ("NNP", "NNPS")
PLURAL_TAGS = ("NNS", "NNPS")
THIRD = (Pronoun.HE, Pronoun.SHE, Pronoun.IT, Pronoun.THEY)
VOICES = (Pronoun.ME, Pronoun.YOU)

_TAGS, _RELATIONS = np.array(TAGS, object), np.array(RELATIONS, object)


class Words:
    """Lists have one entry a token, and then an empty one: so -1 and the end are safe to read."""

    def __init__(self, analysis: Analysis) -> None:
        self.text = [*analysis.words, ""]
        self.lower = list(map(str.lower, self.text))
        self.tags = [*_TAGS[analysis.tags].tolist(), ""]
        self.relations = [*_RELATIONS[analysis.relations].tolist(), ""]
        self.heads: list[int] = [*analysis.heads.tolist(), -1]
        self.sentences: list[int] = [*analysis.sentences.tolist(), -1]
        self.starts: list[int] = analysis.offsets[:, 0].tolist()
        self.ends: list[int] = analysis.offsets[:, 1].tolist()

    def is_glued(self, token: int) -> bool:
        """Whether it follows the token before it without a space."""
        return 0 < token < len(self.starts) and self.starts[token] == self.ends[token - 1]

    def count(self, start: int, end: int) -> int:
        """The words of a range, as a reader counts them."""
        return 1 + sum(not self.is_glued(token) for token in range(start + 1, end))

    def opens(self, token: int) -> bool:
        """Whether it stands where any word may get a capital."""
        before = self.text[token - 1]
        is_first = self.sentences[token - 1] != self.sentences[token]
        return is_first or not (before[-1:].isalnum() or before in (",", ";", "&", "-"))

    def dependents(self, token: int, *relations: str) -> list[int]:
        return [
            each for each in self._dependents.get(token, ()) if self.relations[each] in relations
        ]

    def next_word(self, token: int, skipped_tags: Container[str]) -> int:
        token += 1
        while self.tags[token] in skipped_tags:
            token += 1
        return token

    def spell(self, text: str, start: int, end: int) -> list[str]:
        """Each token as the text has it, after one space if it has any. Markup is left out."""
        pieces = []
        for token in range(start, end):
            gap = text[self.ends[token - 1] : self.starts[token]] if token > start else ""
            space = " " * any(map(str.isspace, gap))
            pieces.append(space + text[self.starts[token] : self.ends[token]])
        return pieces

    @cached_property
    def capitalised(self) -> set[str]:
        """The words that have a capital in the midst of a sentence, between words without one."""
        around = zip(self.text, self.text[1:], self.text[2:], strict=False)
        return {
            word
            for before, word, after in around
            if word.istitle() and before.islower() and not after.istitle()
        }

    @cached_property
    def _dependents(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for token, head in enumerate(self.heads):
            found.setdefault(head, []).append(token)
        found.pop(-1)
        return found


@per_table
def words_of(table: MentionTable) -> Words:
    return Words(table.analysis)


def is_among(values: np.ndarray, categories: tuple[int, ...]) -> Flags:
    """`np.isin` for an enum's few values, which is far slower on a short document."""
    return _flags_by_value(categories)[values]


@cache
def _flags_by_value(categories: tuple[int, ...]) -> Flags:
    return np.isin(np.arange(len(Pronoun.LABELS)), categories)  # the largest of the enums
