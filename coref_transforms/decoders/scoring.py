"""A scheme's weights, made ready to score the pairs and joins of documents."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coref_transforms.decoders.easy_first import join_weights
from coref_transforms.decoders.feature_sets import FEATURE_SET
from coref_transforms.features import MentionTable, PairWindows
from coref_transforms.features.facts import Facts
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures, needs_zones
from coref_transforms.features.local import LocalModel
from coref_transforms.features.pairs import Pairs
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
    """The feature set's pairs, without those that the facts keep apart."""
    chosen = FEATURE_SET[feature_set]
    pairs, facts = chosen.pairs(table, windows, closed), chosen.facts(table)
    if not facts.marks:
        return pairs
    return pairs.take(~facts.apart(*pairs.of(facts.groups())))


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
        return FEATURE_SET[self.feature_set].join_features(pairs, self.maxent, model.with_zones)

    def facts(self, table: MentionTable) -> Facts:
        return FEATURE_SET[self.feature_set].facts(table)
