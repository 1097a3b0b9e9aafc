"""One side of a comparison: a document's words and chains, whoever made them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from schemas.analysis import Parse
from schemas.annotation import Annotation
from schemas.document import Document, Gold, Ints, Span, Tokens
from schemas.errors import CorefbeamError


@dataclass
class Labelling:
    """Chains of token spans, with what is needed to find those spans in another tokenisation."""

    id: str
    text: str
    words: Sequence[str]
    offsets: Ints  # (tokens, 2)
    chains: list[list[Span]]
    heads: dict[Span, int] = field(default_factory=dict)  # only those that the source names
    tree: Parse | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    where: str = ""  # file and place, for messages
    warnings: list[str] = field(default_factory=list)  # the reader's

    @classmethod
    def of_gold(cls, document: Document) -> Labelling:
        """Take the chains that came with a document. It has none if it has only tokens."""
        tokens, gold = document.tokens, document.gold
        if tokens is None:
            raise CorefbeamError(
                f"{document.where}: document {document.id!r} is raw text, with no chains to "
                "score; give CoNLL, CoNLL-U, JSON Lines with chains, or an output folder"
            )
        if gold and gold.unfitted:
            tokens, gold = _cut_to_fit(document.text, tokens, gold)
        tree = None
        if tokens.syntax is not None and any(head >= 0 for head in tokens.syntax.heads):
            tree = Parse.of_syntax(tokens.syntax)
        return cls(
            document.id,
            document.text,
            tokens.words,
            np.array(tokens.offsets, np.int32).reshape(-1, 2),
            chains=gold.chains if gold else [],
            heads=gold.heads if gold else {},
            tree=tree,
            metadata=document.metadata,
            where=document.where,
            warnings=document.warnings,
        )

    @classmethod
    def of_annotation(cls, annotation: Annotation) -> Labelling:
        """Take the chains that corefbeam found."""
        document, analysis = annotation.document, annotation.analysis
        chains = [chain.mentions for chain in annotation.chains]
        has_arcs = bool((analysis.heads >= 0).any())
        return cls(
            document.id,
            document.text,
            analysis.words,
            analysis.offsets,
            chains=[[(m.token_start, m.token_end) for m in chain] for chain in chains],
            heads={(m.token_start, m.token_end): m.head for chain in chains for m in chain},
            tree=Parse(analysis.tags, analysis.heads, analysis.relations) if has_arcs else None,
            metadata=document.metadata,
            where=document.where,
        )

    def spans(self) -> list[Span]:
        return [span for chain in self.chains for span in chain]


def _cut_to_fit(text: str, tokens: Tokens, gold: Gold) -> tuple[Tokens, Gold]:
    """Cut the words that mentions start or end in, so that every mention is scored."""
    cuts = sorted({edge for _, start, end in gold.unfitted for edge in (start, end)})
    offsets = [
        piece
        for start, end in tokens.offsets
        for piece in pairwise(
            [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        )
    ]
    first = {start: index for index, (start, _) in enumerate(offsets)}
    past = {end: index + 1 for index, (_, end) in enumerate(offsets)}
    heads = {
        (first[tokens.offsets[a][0]], past[tokens.offsets[b - 1][1]]): first[tokens.offsets[at][0]]
        for (a, b), at in gold.heads.items()
    }
    chains = [[(first[a], past[b]) for a, b in chain] for chain in gold.ranges(tokens)]
    return Tokens([text[start:end] for start, end in offsets], offsets, []), Gold(chains, heads)
