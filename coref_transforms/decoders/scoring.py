"""A scheme's weights, made ready to score the pairs and joins of documents."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coref_transforms.decoders.easy_first import join_weights
from coref_transforms.features import MentionTable, PairWindows
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures, needs_zones
from coref_transforms.features.local import LocalModel
from coref_transforms.features.odds import sigmoid
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.selection import encoder_pairs, window_pairs
from schemas.document import Floats
from schemas.weights import LinearModel, SchemeWeights


@dataclass
class JoinModel:
    """The weights of the easy-first paper's systems: local ones, cluster ones and HALT's."""

    local: LocalModel
    cluster: np.ndarray
    halt: float
    with_zones: bool

    @classmethod
    def of(cls, model: LinearModel) -> JoinModel:
        return cls(
            LocalModel.from_weights(model.weights, JOIN_FEATURES),
            join_weights(model.weights),
            model.tuned.get("Halt", 0.0),
            needs_zones(model.weights),
        )


def select_pairs(
    table: MentionTable, feature_set: str, windows: PairWindows | None = None, closed: bool = False
) -> Pairs:
    """For `classic`, the paper's windows; for `all`, the encoder's pairs within any given."""
    if feature_set == "classic":
        return window_pairs(table, windows or PairWindows())
    pairs = encoder_pairs(table, windows or PairWindows(), closed=closed)
    if windows is None:
        return pairs
    allowed = window_pairs(table, windows)
    keys = [each.later * len(table) + each.earlier for each in (pairs, allowed)]
    return pairs.take(np.isin(keys[0], keys[1]))


def pair_support(pairs: Pairs, feature_set: str, maxent: LocalModel) -> Floats:
    """The probabilities by which a mention's possible antecedents compete."""
    return sigmoid(maxent.scores(pairs)) if feature_set == "classic" else pairs["EncoderLink"]


@dataclass
class Scorers:
    """Each model is compiled on first use. Keep one of these for many documents."""

    weights: SchemeWeights
    feature_set: str

    @cached_property
    def easy_first(self) -> JoinModel:
        return JoinModel.of(self.weights.easy_first)

    @cached_property
    def pairwise(self) -> JoinModel:
        return JoinModel.of(self.weights.pairwise)

    @cached_property
    def maxent(self) -> LocalModel:
        return LocalModel.from_weights(self.weights.maxent.weights)

    @cached_property
    def confidence(self) -> LocalModel:
        return LocalModel.from_weights(self.weights.confidence.weights)

    def join_features(self, pairs: Pairs, model: JoinModel) -> JoinFeatures:
        support = pair_support(pairs, self.feature_set, self.maxent)
        return JoinFeatures(pairs, support, model.with_zones)
