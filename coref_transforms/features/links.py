"""The encoder's link probabilities, for any pairs of mentions."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from coref_transforms.features.categories import Indices
from schemas.analysis import Candidates
from schemas.document import Floats, Ints

_BAND = 256  # linked candidates; for pairs farther apart, only a direct link counts


class EncoderLinks:
    """Arguments are rows of the mention table."""

    def __init__(self, candidates: Candidates, rows: Ints) -> None:
        self._candidates = candidates
        self._rows = rows
        mention_of = np.full(len(candidates.heads) + 1, -1, np.intp)
        mention_of[rows] = np.arange(len(rows))
        mention_of[-1] = -1
        width = max(1, candidates.antecedents.shape[1])
        self.antecedents: Indices = np.full((len(rows), width), -1, np.intp)
        self.scores: Floats = np.zeros((len(rows), width), np.float32)
        known = rows >= 0
        if candidates.antecedents.size:
            self.antecedents[known] = mention_of[candidates.antecedents[rows[known]]]
            self.scores[known] = candidates.link_scores[rows[known]]
        self.opening: Floats = 1 - self.scores.sum(axis=1)  # that it has no antecedent

    def direct(self, firsts: Indices, seconds: Indices) -> Floats:
        """That one of the two takes the other as its antecedent."""
        backward = self.scores[seconds] * (self.antecedents[seconds] == firsts[:, None])
        forward = self.scores[firsts] * (self.antecedents[firsts] == seconds[:, None])
        return (backward + forward).sum(axis=1)

    def together(self, firsts: Indices, seconds: Indices) -> Floats:
        """That the two end in one chain, by any path of links."""
        places, band = self._band
        one, other = places[self._rows[firsts]], places[self._rows[seconds]]
        early, late = np.minimum(one, other), np.maximum(one, other)
        in_band = (early >= 0) & (late - early < band.shape[1])
        beyond = self.direct(firsts, seconds) if len(band) > _BAND else np.zeros(1, np.float32)
        return np.where(in_band, band[late, early % band.shape[1]], beyond)

    @cached_property
    def _band(self) -> tuple[Indices, np.ndarray]:
        """C(i, j) is the sum over antecedents a of P(i -> a) C(a, j), and C(j, j) is 1.

        Only the latest rows are needed at any time, so they take turns in a square matrix.
        """
        antecedents, scores = self._candidates.antecedents, self._candidates.link_scores
        linked = np.append(scores.any(axis=1), False)
        linked[antecedents] = True
        linked[-1] = False
        places = np.where(linked, np.cumsum(linked) - 1, -1)
        earlier = places[antecedents[linked[:-1]]]
        count = len(earlier)
        size = max(1, min(count, _BAND))
        in_reach = (earlier >= 0) & (np.arange(count)[:, None] - earlier < size)
        weights = scores[linked[:-1]] * in_reach
        slots = earlier % size
        recent = np.eye(size, dtype=np.float32)

        def add(row: int) -> np.ndarray:
            together, slot = weights[row].dot(recent.take(slots[row], 0)), row % size
            together[slot] = 1
            recent[slot] = recent[:, slot] = together
            return together

        for row in weights[:size].any(axis=1).nonzero()[0].tolist():
            add(row)
        band = np.empty((max(count, 1), size), np.float16)
        band[:size] = recent
        for row in range(size, count):
            band[row] = add(row)
        return places, band
