"""Mentions that the detector passed over, but that a definition, a letter or the user needs."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from coref_transforms.analysis.heads import span_heads
from coref_transforms.knowledge.spans import continues_name
from coref_transforms.mentions.candidates import CandidateSpans
from schemas.analysis import NAME_TAGS, RELATION, Analysis
from schemas.clustering import Mentions
from schemas.document import Span

_UNPROPOSED = 0.02  # the probability of a span that is no candidate


def with_needed(
    analysis: Analysis,
    mentions: Mentions,
    needed: Sequence[Span],
    candidates: CandidateSpans,
    probabilities: np.ndarray,
) -> Mentions:
    """Add each needed span that heads no mention, with a candidate's boundaries if one fits."""
    if not needed:
        return mentions
    ends = dict(zip(mentions.heads.tolist(), mentions.spans[:, 1].tolist(), strict=True))
    missing = [span for span in dict.fromkeys(needed) if not _is_met(analysis, span, ends)]
    if not missing:
        return mentions
    order = np.argsort(candidates.heads, kind="stable")
    heads = candidates.heads[order].tolist()
    taken = set(map(tuple, mentions.spans.tolist()))
    added = []
    for span in missing:
        if _is_met(analysis, span, ends):
            continue
        rows = order[bisect_left(heads, span[0]) : bisect_left(heads, span[1])].tolist()
        rows = [
            r for r in rows if _fits(analysis, span, candidates.heads[r], candidates.spans[r, 1])
        ]
        if rows:
            row = max(rows, key=probabilities.__getitem__)
            span = tuple(candidates.spans[row].tolist())
            entry = candidates.heads[row], probabilities[row], candidates.encoder_rows[row]
        else:
            head = span_heads(np.array([span], np.int32), analysis.heads, analysis.relations)[0]
            entry = head, _UNPROPOSED, -1
        if span not in taken:
            taken.add(span)
            ends[int(entry[0])] = span[1]
            added.append((span, *entry))
    if not added:
        return mentions
    old = mentions.spans, mentions.heads, mentions.scores, mentions.candidates
    new = zip(*added, strict=True)
    columns = [np.concatenate([a, np.array(b, a.dtype)]) for a, b in zip(old, new, strict=True)]
    order = np.lexsort((-columns[0][:, 1], columns[0][:, 0]))
    return Mentions(*(column[order] for column in columns))


def proper_names(analysis: Analysis) -> list[Span]:
    """Every run of proper nouns that is no mere title or part of a longer name."""
    runs: list[Span] = []
    for token in np.flatnonzero(np.isin(analysis.tags, list(NAME_TAGS))).tolist():
        if runs and runs[-1][1] == token and continues_name(analysis, token, token - 1):
            runs[-1] = runs[-1][0], token + 1
        else:
            runs.append((token, token + 1))
    return [
        (start, end)
        for start, end in runs
        if analysis.relations[end - 1] != RELATION["nmod:desc"]
        and not (
            analysis.heads[end - 1] >= end and analysis.tags[analysis.heads[end - 1]] in NAME_TAGS
        )
    ]


def _is_met(analysis: Analysis, span: Span, ends: dict[int, int]) -> bool:
    return any(head in ends and _fits(analysis, span, head, ends[head]) for head in range(*span))


def _fits(analysis: Analysis, span: Span, head: int, end: int) -> bool:
    """The phrase is the span's own: no part of it, and no list that it begins."""
    if span[1] - span[0] > 1 and head < analysis.heads[head] < span[1] and end < span[1]:
        return False
    following = range(span[1], end)
    return not any(
        analysis.heads[token] == head and analysis.relations[token] == RELATION["conj"]
        for token in following
    )
