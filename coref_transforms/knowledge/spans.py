"""Between runs of words and the mentions that they make."""

from __future__ import annotations

from bisect import bisect_left

import numpy as np

from coref_transforms.features.table import MentionTable, per_table
from schemas.analysis import RELATION, TAG, Analysis
from schemas.document import Span

NAME_TAGS = frozenset([TAG["NNP"], TAG["NNPS"]])
NOUN_TAGS = NAME_TAGS | {TAG["NN"], TAG["NNS"]}
_SURE, _SURER = 0.4, 0.4  # the second is added for a noun that modifies another

_WITHIN_A_NAME = frozenset([RELATION["compound"], RELATION["flat"]])


def mention_at(table: MentionTable, span: Span) -> int:
    """The mention that these words head, or -1. Of several, the one that fits them best."""
    heads, rows = _by_head(table)
    start, end = span
    found = rows[bisect_left(heads, start) : bisect_left(heads, end)]
    if len(found) < 2:
        return found[0] if found and not _is_whole_list(table, found[0], span) else -1
    return min(
        found,
        key=lambda row: (
            _is_whole_list(table, row, span),
            start <= table.governor[row] < end,
            abs(table.start[row] - start) + abs(table.end[row] - end),
        ),
    )


def _is_whole_list(table: MentionTable, row: int, span: Span) -> bool:
    """The first part of a coordination also heads the whole."""
    words = table.analysis.words[span[1] : table.end[row]]
    return bool(table.is_coordination[row]) and ("and" in words or "or" in words)


@per_table
def _by_head(table: MentionTable) -> tuple[list[int], list[int]]:
    order = np.argsort(table.head, kind="stable")
    return table.head[order].tolist(), order.tolist()


@per_table
def is_sure(table: MentionTable) -> list[bool]:
    """Whether a tie may put the mention into a chain for good.

    The detector doubts whatever the encoder links to nothing, so the encoder's own word counts too.
    """
    proposed = np.append(table.analysis.candidates.scores, 0)[table.mentions.candidates]
    modifies = table.relation == RELATION["compound"]
    return (np.maximum(table.mentions.scores, proposed) >= _SURE + _SURER * modifies).tolist()


def places_of(words: list[str], wanted: frozenset[str]) -> list[int]:
    """Where these words stand. Most documents hold none, and a set tells that at once."""
    if wanted.isdisjoint(words):
        return []
    return [place for place, word in enumerate(words) if word in wanted]


def continues_name(analysis: Analysis, token: int, inner: int) -> bool:
    """Whether a token belongs to the same proper name as its neighbour `inner`."""
    return (
        0 <= token < len(analysis.words)
        and analysis.tags[token] in NAME_TAGS
        and analysis.sentences[token] == analysis.sentences[inner]
        and analysis.paragraphs[token] == analysis.paragraphs[inner]
        and analysis.relations[max(token, inner)] != RELATION["appos"]
        and not _WITHIN_A_NAME.isdisjoint(analysis.relations[[token, inner]].tolist())
    )
