"""The head of a span, and its anchor: the one word that stands for it in the encoder."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from schemas.analysis import RELATION, RELATIONS, TAG, Parse
from schemas.document import Ints

_MINOR = frozenset(RELATION[name] for name in "punct case det cc mark cop aux advmod".split())
_CONJ, _CC, _PUNCT = RELATION["conj"], RELATION["cc"], RELATION["punct"]
_FLAT = RELATION["flat"]
_DESCRIBES_A_ROLE = np.isin(RELATIONS, ["amod", "compound"])
_IS_JOINER = np.isin(RELATIONS, ["cc", "punct"])
_IS_PART_OF_A_NAME = np.isin(RELATIONS, ["nmod:desc", "compound", "flat"])


def span_heads(spans: Ints, heads: Ints, relations: Ints) -> Ints:
    """The word of each span that depends on something outside it.

    Where several do, content words win, then the one with most dependents inside, then the last.
    """
    found = []
    for start, end in spans.tolist():
        inner = heads[start:end].tolist()
        outward = [start + i for i, head in enumerate(inner) if not start <= head < end]
        if len(outward) > 1:
            outward.sort(key=lambda word: (relations[word] not in _MINOR, inner.count(word)))
        found.append(outward[-1] if outward else end - 1)
    return np.array(found, np.int32)


def span_anchors(spans: Ints, heads: Ints, relations: Ints) -> Ints:
    """A span's head, except that "Ann and Bo" takes "and", which leaves "Ann" to its own span."""
    anchors = span_heads(spans, heads, relations)
    for row, (start, end) in enumerate(spans.tolist()):
        if end - start < 3:
            continue
        inner, labels = heads[start:end], relations[start:end]
        conjuncts = start + np.flatnonzero((inner == anchors[row]) & (labels == _CONJ))
        if not len(conjuncts):
            continue
        joins = np.isin(inner, conjuncts) & (np.arange(start, end) < inner)
        for label in (_CC, _PUNCT):
            joiners = np.flatnonzero(joins & (labels == label))
            if len(joiners):
                anchors[row] = start + joiners[-1]
                break
    return anchors


def anchor_heads(anchors: Ints, spans: Ints, parse: Parse) -> Ints:
    """An anchor is the head, unless it is an "and", or a title or other part of a longer name."""
    heads, relations, parents = anchors.copy(), parse.relations[anchors], parse.heads[anchors]
    is_within = (spans[:, 0] <= parents) & (parents < spans[:, 1])
    moved = _IS_JOINER[relations] | (_IS_PART_OF_A_NAME[relations] & is_within)
    heads[moved] = span_heads(spans[moved], parse.heads, parse.relations)
    return heads


def break_cycles(heads: Ints) -> Ints:
    """Make a forest of arcs that were chosen one by one: each cycle's first word becomes a root."""
    count = len(heads)
    ancestors = np.append(np.where(heads < 0, count, heads), count)
    lowest = np.arange(count + 1)
    for _ in range(10):  # 2**10 steps go round any cycle that fits in a window
        lowest = np.minimum(lowest, lowest[ancestors])
        ancestors = ancestors[ancestors]
    in_cycles = ancestors[ancestors != count]
    heads = heads.copy()
    heads[lowest[in_cycles]] = -1
    return heads


def names_over_roles(parse: Parse, is_person: NDArray[np.bool_]) -> tuple[Parse, Ints]:
    """Make "Ana" the head of "coach Ana Ruiz", as it is of "Dr Ana Ruiz". Return the roles too.

    The treebanks mostly hang such a name on its role, where nothing would take it for a name.
    """
    names = np.flatnonzero((parse.relations == _FLAT) & (parse.tags == TAG["NNP"]))
    roles = names[parse.heads[names] == names - 1] - 1
    roles = roles[(roles >= 0) & (parse.tags[roles] == TAG["NN"]) & is_person[roles]]
    if not len(roles):
        return parse, roles
    heads, relations = parse.heads.copy(), parse.relations.copy()
    heads[np.isin(heads, roles) & ~_DESCRIBES_A_ROLE[relations]] += 1
    heads[roles + 1], relations[roles + 1] = heads[roles], relations[roles]
    heads[roles], relations[roles] = roles + 1, RELATION["nmod:desc"]
    return Parse(parse.tags, heads, relations), roles
