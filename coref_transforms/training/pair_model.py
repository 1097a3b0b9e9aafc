"""The maximum-entropy pair model and its training instances (Li, Wang and Qi 2011, section 2.2)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from coref_transforms.features.categories import Flags, Indices
from coref_transforms.features.local import (
    CONTEXTS,
    LocalModel,
    column_names,
    contexts,
    feature_matrix,
)
from coref_transforms.features.pairs import Pairs
from coref_transforms.training.examples import Example
from coref_transforms.training.maxent import Prior, calibrate, fit_maxent
from schemas.choices import INSTANCE_METHODS

_BIAS = "AlwaysCompatible"
_MOST_NEGATIVES = 300_000
_CONTEXT_PENALTY = 3.0


def choose_instances(pairs: Pairs, labels: Flags, method: str) -> Flags:
    """Which of the selected pairs a method trains on.

    McCarthy and Lehnert take all. Soon takes a mention's closest antecedent and the mentions
    between. Ng and Cardie do too, but a non-pronoun's antecedent must be no pronoun.
    """
    if method == "mccarthy-lehnert":
        return np.ones(len(pairs), bool)
    usable = labels
    if method == "ng-cardie":
        usable = labels & (pairs["Pronoun2"] | ~pairs["Pronoun1"])
    closest = np.full(len(pairs.table), -1)
    np.maximum.at(closest, pairs.later[usable], pairs.earlier[usable])
    own = closest[pairs.later]
    return (pairs.earlier == own) | ((own >= 0) & (pairs.earlier > own) & ~labels)


@dataclass
class Instances:
    features: list[str]
    matrix: np.ndarray
    contexts: Indices
    labels: Flags
    negative_share: float = 1.0  # of the negative instances that the matrix holds

    @classmethod
    def collect(
        cls,
        examples: Sequence[Example],
        selected: Sequence[Pairs],
        features: Sequence[str],
        method: str = INSTANCE_METHODS[0],
        seed: int = 0,
    ) -> Instances:
        """A large corpus gives a sample of its negative instances, which the bias makes up for."""
        labels = [example.labels(pairs) for example, pairs in zip(examples, selected, strict=True)]
        chosen = [choose_instances(*each, method) for each in zip(selected, labels, strict=True)]
        negatives = sum(int((c & ~own).sum()) for c, own in zip(chosen, labels, strict=True))
        share = min(1.0, _MOST_NEGATIVES / max(1, negatives))
        random = np.random.default_rng(seed)
        parts = []
        for pairs, own, kept in zip(selected, labels, chosen, strict=True):
            kept &= own | (random.random(len(own)) < share)
            taken = pairs.take(kept)
            parts.append((feature_matrix(taken, features), contexts(taken), own[kept]))
        matrix, context, label = map(np.concatenate, zip(*parts, strict=True))
        return cls(list(features), np.ascontiguousarray(matrix), context, label, share)

    def only(self, features: Sequence[str]) -> Instances:
        names = column_names(self.features)
        matrix = self.matrix[:, [names.index(name) for name in column_names(features)]]
        return Instances(list(features), matrix, self.contexts, self.labels, self.negative_share)

    def sample(self, most: int) -> Instances:
        rows = slice(None, None, 1 + len(self.labels) // most)
        columns = self.matrix[rows], self.contexts[rows], self.labels[rows]
        return Instances(self.features, *columns, self.negative_share)

    def fit(
        self, by_context: bool, penalty: float = 1.0, expected: Mapping[str, float] = {}
    ) -> LocalModel:
        """A context's own weights are drawn towards the common ones."""
        columns = column_names(self.features)
        prior = Prior.of(columns, expected)
        common, bias = fit_maxent(self.matrix, self.labels, penalty=penalty, prior=prior)
        common[columns.index(_BIAS)] += bias
        weights = np.tile(common, (len(CONTEXTS), 1))
        for context in np.unique(self.contexts).tolist() if by_context else ():
            rows = self.contexts == context
            matrix = self.matrix[rows]
            offsets = matrix @ common.astype(np.float32)
            own, bias = fit_maxent(
                matrix, self.labels[rows], penalty=_CONTEXT_PENALTY, offsets=offsets
            )
            own[columns.index(_BIAS)] += bias
            weights[context] += own
        weights[:, columns.index(_BIAS)] += np.log(self.negative_share)
        return LocalModel(self.features, columns, weights.astype(np.float32))


def calibrated(
    model: LocalModel, examples: Sequence[Example], selected: Sequence[Pairs]
) -> LocalModel:
    """The model rescaled so that its probabilities are true of these pairs."""
    log_odds = np.concatenate([model.scores(pairs) for pairs in selected])
    labels = [example.labels(pairs) for example, pairs in zip(examples, selected, strict=True)]
    scale, shift = calibrate(log_odds.astype(np.float64), np.concatenate(labels))
    weights = model.weights * np.float32(scale)
    weights[:, model.columns.index(_BIAS)] += shift
    return LocalModel(model.features, model.columns, weights)
