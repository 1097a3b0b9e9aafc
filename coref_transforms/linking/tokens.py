"""A batch of an archive's records as flat columns, which are far quicker than Annotations."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from coref_transforms.archive.columns import batch_to_rows, numbers
from schemas.analysis import ENTITY_TYPES, Analysis, Candidates
from schemas.document import Ints

_OF_TOKENS = ("tags", "relations", "entity_types", "sentences", "paragraphs", "quotes")
_OF_MENTIONS = ("start", "end", "token_start", "token_end", "head", "confidence")

COLUMNS = (
    *("id", "text", "tokens", "token_starts", "token_ends", "chains.list.element.id"),
    *(f"chains.list.element.mentions.list.element.{name}" for name in _OF_MENTIONS),
    *(f"analysis.{name}" for name in (*_OF_TOKENS, "head_distances", "type_names")),
)
"""All that linking reads of a part. Format version 1 has each of them but `type_names`."""


class ChainMention(NamedTuple):
    """Its tokens count from the start of the batch."""

    start: int
    end: int
    token_start: int
    token_end: int
    head: int
    confidence: float
    chain: int


class Lists(NamedTuple):
    """Python reads a list's items several times as fast as an array's."""

    tags: list[int]
    relations: list[int]
    heads: list[int]
    starts: list[int]
    ends: list[int]


class Tokens:
    """Arrays have one entry for each token of the batch, and heads point into them."""

    def __init__(self, batch: pa.RecordBatch) -> None:
        rows = batch_to_rows(batch.select(["id", "text"]))
        self.ids: list[str] = [row["id"] for row in rows]
        self.texts: list[str] = [row["text"] for row in rows]
        self.bounds = _bounds(batch["tokens"])  # of each document's tokens
        self.documents = np.repeat(np.arange(len(rows)), np.diff(self.bounds))

        encoded = batch["tokens"].flatten().dictionary_encode()
        self.vocabulary: list[str] = encoded.dictionary.to_pylist()
        self.codes = numbers(encoded.indices)  # into the vocabulary
        self.words: list[str] = np.array(self.vocabulary, object)[self.codes].tolist()
        self.starts, self.ends = self._flat(batch["token_starts"]), self._flat(batch["token_ends"])

        analysis = batch["analysis"]
        self.tags, self.relations, self.types, self.sentences, self.paragraphs, self.quotes = (
            self._flat(analysis.field(name)) for name in _OF_TOKENS
        )
        heads = self._flat(analysis.field("head_distances")) + np.arange(len(self.words))
        self.heads = np.where(heads < self.bounds[self.documents], -1, heads)
        self.type_names = [ENTITY_TYPES] * len(rows)
        if analysis.type.get_field_index("type_names") >= 0:
            self.type_names = analysis.field("type_names").to_pylist()
        self._chains = batch["chains"]

    @cached_property
    def lists(self) -> Lists:
        return Lists(
            *(
                each.tolist()
                for each in (self.tags, self.relations, self.heads, self.starts, self.ends)
            )
        )

    def chain_mentions(self) -> list[list[ChainMention]]:
        """Each document's, in the order of the text."""
        chains = self._chains.flatten()
        mentions, counts = chains.field("mentions").flatten(), _lengths(chains.field("mentions"))
        documents = np.repeat(np.repeat(np.arange(len(self.ids)), _lengths(self._chains)), counts)
        columns = [numbers(mentions.field(name)) for name in _OF_MENTIONS]
        columns[2:5] = (each + self.bounds[documents] for each in columns[2:5])
        columns.append(np.repeat(numbers(chains.field("id")), counts))
        order = np.lexsort((columns[3], columns[2]))
        found = list(
            map(ChainMention._make, zip(*(c[order].tolist() for c in columns), strict=True))
        )
        cuts = np.searchsorted(documents, np.arange(len(self.ids) + 1)).tolist()
        return [found[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]

    def analysis(self, document: int) -> Analysis:
        """Without speakers and candidates. Its tokens count from the document's start."""
        start, end = self.bounds[document : document + 2].tolist()
        own, none = slice(start, end), np.empty(0, np.int32)
        unread: Any = np.empty((0, 0))
        return Analysis(
            words=self.words[own],
            offsets=np.column_stack([self.starts[own], self.ends[own]]),
            sentences=self.sentences[own],
            paragraphs=self.paragraphs[own],
            speakers=none,
            speaker_names=[],
            quotes=self.quotes[own],
            tags=self.tags[own],
            heads=np.maximum(self.heads[own] - start, -1),
            relations=self.relations[own],
            entity_types=self.types[own],
            scheme="",
            candidates=Candidates(*[unread] * 5),
        )

    def _flat(self, column: pa.Array) -> Ints:
        if not np.array_equal(_bounds(column), self.bounds):
            raise ValueError("its columns differ in their numbers of tokens")
        return numbers(column.flatten())


def _bounds(column: pa.Array) -> Ints:
    offsets = numbers(column.offsets)
    return offsets - offsets[0]


def _lengths(column: pa.Array) -> Ints:
    return np.diff(numbers(column.offsets)) if len(column) else np.empty(0, np.int32)
