"""A second learner for easy-first: logistic regression on the states that the decoder reaches.

Each round decodes the corpus, labels the joins that were made and those left open at HALT, and
refits on all rounds so far. Its scores are log odds, so little data is enough to set them.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from coref_transforms.decoders.easy_first import Actions, easy_first
from coref_transforms.features.joins import JOIN_FEATURES, as_matrix
from coref_transforms.features.local import CONTEXTS, LocalModel, column_names
from coref_transforms.training.judge import Judge
from coref_transforms.training.maxent import fit_maxent
from coref_transforms.training.perceptron import Episode
from schemas.weights import LinearModel

_ROUNDS = 3
_PENALTY = 3.0
_EXPLORATION = -0.5  # going a little past HALT shows the learner both sides of it
_MOST_LEFT_OPEN = 1500


def fit_by_imitation(
    episodes: Sequence[Episode], names: Sequence[str], start: LocalModel, metric: str
) -> LinearModel:
    """`start`, a pair model, decodes the first round."""
    columns = column_names(names)
    local, cluster = start, np.zeros(len(JOIN_FEATURES))
    rows, labels = [], []
    for _ in range(_ROUNDS):
        for episode in episodes:
            own_rows, own_labels = _visit(episode, local, cluster, metric)
            rows.append(own_rows)
            labels += own_labels
        weights, bias = fit_maxent(np.concatenate(rows), np.array(labels), penalty=_PENALTY)
        weights[columns.index("AlwaysCompatible")] += bias
        tiled = np.tile(weights[: len(columns)].astype(np.float32), (len(CONTEXTS), 1))
        local, cluster = LocalModel(list(names), columns, tiled), weights[len(columns) :]
    named = local.to_weights() | dict(zip(JOIN_FEATURES, cluster.tolist(), strict=True))
    return LinearModel(named, {"Halt": 0.0})


def _visit(
    episode: Episode, local: LocalModel, cluster: np.ndarray, metric: str
) -> tuple[np.ndarray, list[bool]]:
    scores = (episode.local * local.weights[episode.contexts]).sum(axis=1)
    actions = Actions(episode.pairs, scores, episode.features)
    judge = Judge(episode.example, metric)
    seen, described, labels = [], [], []
    for step in easy_first(actions, scores, cluster, _EXPLORATION):
        one, other = actions.sides(step.pair)
        seen.append(step.pair)
        described.append(step.features)
        labels.append(judge.is_positive(one, other))
        judge.join(one, other)
    left = actions.remaining()
    left = left[np.argsort(-scores[left], kind="stable")[:_MOST_LEFT_OPEN]]
    labels += [judge.is_positive(*actions.sides(action)) for action in left.tolist()]
    cluster_rows = np.vstack([as_matrix(described), actions.describe(left.tolist())])
    return np.hstack([episode.local[[*seen, *left.tolist()]], cluster_rows]), labels
