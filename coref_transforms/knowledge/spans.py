"""Between runs of words and the mentions that they make."""

from __future__ import annotations

from bisect import bisect_left
from itertools import compress

import numpy as np

from coref_transforms.features.table import MentionTable, per_table
from schemas.analysis import NAME_TAGS, RELATION, RELATIONS, TAG, Analysis
from schemas.document import Span

NOUN_TAGS = NAME_TAGS | {TAG["NN"], TAG["NNS"]}
_SURE, _SURER = 0.4, 0.4  # the second is added for a noun that modifies another

_IS_ARGUMENT = np.isin(RELATIONS, ["nsubj", "nsubj:pass", "obj", "iobj", "conj"])
_WITHIN_A_NAME = frozenset([RELATION["compound"], RELATION["flat"]])
PART_OF_A_NAME = _WITHIN_A_NAME | {RELATION["nummod"], RELATION["punct"]}
_BEFORE_A_HEAD = PART_OF_A_NAME | {RELATION[name] for name in ("det", "amod", "nmod:desc")}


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
    A plain name that is a verb's subject or object is a mention in every scheme.
    """
    proposed = np.append(table.analysis.candidates.scores, 0)[table.mentions.candidates]
    modifies = table.relation == RELATION["compound"]
    is_sure = np.maximum(table.mentions.scores, proposed) >= _SURE + _SURER * modifies
    is_argument = _IS_ARGUMENT[table.relation] & (table.analysis.tags[table.head] == TAG["NNP"])
    return (is_sure | (is_argument & (table.core_end == table.end))).tolist()


def places_of(words: list[str], wanted: frozenset[str]) -> list[int]:
    """Where these words stand. Most documents hold none, and a set tells that at once."""
    if wanted.isdisjoint(words):
        return []
    return list(compress(range(len(words)), map(wanted.__contains__, words)))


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


def phrase_of(analysis: Analysis, head: int) -> Span:
    """A noun with what modifies it from the left, and the rest of its name."""
    start, end = head, head + 1
    while start and analysis.relations[start - 1] in _BEFORE_A_HEAD:
        is_mark = analysis.relations[start - 1] == RELATION["punct"]
        if not start <= analysis.heads[start - 1] <= head or is_mark:
            break
        start -= 1
    while continues_name(analysis, end, end - 1):
        end += 1
    return start, end
