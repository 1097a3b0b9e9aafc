"""A second learner for easy-first: logistic regression on the states that the decoder reaches.

Each round decodes the corpus, and labels the joins that were made and those left open at HALT by
what they would add to the CoNLL score. A join weighs as much as it would gain or lose, so a score
above zero means that it is worth making.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from coref_transforms.decoders.easy_first import Actions, easy_first
from coref_transforms.features.joins import JOIN_FEATURES, as_matrix
from coref_transforms.features.local import column_names
from coref_transforms.training.judge import Judge
from coref_transforms.training.maxent import Prior, fit_maxent
from coref_transforms.training.perceptron import Episode
from schemas.weights import LinearModel

_ROUNDS = 2
_EXPLORATION = -0.5  # going a little past HALT shows the learner both sides of it
_MOST_LEFT_OPEN = 1500
_MOST_IMPORTANCE = 6.0  # or one join of two long chains would outweigh a document

Visit = tuple[np.ndarray, np.ndarray]
"""The features of some joins, and what each would gain."""


def fit_by_imitation(
    episodes: Sequence[Episode],
    names: Sequence[str],
    start: Mapping[str, float],
    expected: Mapping[str, float],
    penalty: float,
) -> LinearModel:
    """The weights `start` decode the first round, and the new ones are drawn to them.

    A weight keeps the sign that it has in `expected`.
    """
    columns = [*column_names(names), *JOIN_FEATURES]
    prior = Prior.of(columns, expected, start)
    weights = prior.means
    visits: list[Visit] = []
    for number in range(1, _ROUNDS + 1):
        visits += [_visit(episode, weights) for episode in episodes]
        rows, gains = map(np.concatenate, zip(*visits, strict=True))
        importance = np.minimum(np.abs(gains), _MOST_IMPORTANCE) / number
        weights, bias = fit_maxent(
            rows, gains > 0, penalty=penalty, prior=prior, importance=importance
        )
        weights[columns.index("AlwaysCompatible")] += bias
    return LinearModel(dict(zip(columns, weights.tolist(), strict=True)), {"Halt": 0.0})


def _visit(episode: Episode, weights: np.ndarray) -> Visit:
    local, cluster = np.split(weights, [episode.local.shape[1]])
    scores = (episode.local @ local).astype(np.float32)
    actions = Actions(episode.pairs, scores, episode.features)
    judge = Judge(episode.example, "b_cubed", episode.features.facts)
    seen, described, gains = [], [], []
    for step in easy_first(actions, scores, cluster, _EXPLORATION):
        one, other = actions.sides(step.pair)
        seen.append(step.pair)
        described.append(step.features)
        gains.append(judge.gain(one, other))
        judge.join(one, other)
    left = actions.remaining()
    left = left[np.argsort(-scores[left], kind="stable")[:_MOST_LEFT_OPEN]]
    gains += [judge.gain(*actions.sides(action)) for action in left.tolist()]
    cluster_rows = np.vstack([as_matrix(described), actions.describe(left.tolist())])
    return np.hstack([episode.local[[*seen, *left.tolist()]], cluster_rows]), np.array(gains)
