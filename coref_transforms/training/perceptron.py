"""The easy-first paper's learners (Stoyanov and Eisner 2012, section 3.4): averaged perceptrons."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from coref_transforms.decoders.easy_first import Actions
from coref_transforms.features.categories import Flags, Indices
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures
from coref_transforms.features.local import (
    CONTEXTS,
    LocalModel,
    column_names,
    contexts,
    feature_matrix,
)
from coref_transforms.features.pairs import Pairs
from coref_transforms.training.examples import Example
from coref_transforms.training.judge import Judge
from coref_transforms.training.maxent import Prior
from schemas.weights import LinearModel

HALT = -1
_LOOK_AHEAD = 48  # pairs that are scored at once; all after the first mistake are scored again


@dataclass(frozen=True)
class PerceptronSettings:
    """The defaults are the paper's."""

    rate: float = 0.01
    iterations: int = 5
    updates: int = 1  # the paper's k
    metric: str = "b_cubed"


@dataclass
class Episode:
    """A document's start state. Matrices are float16, since a corpus has millions of pairs."""

    example: Example
    pairs: Pairs
    features: JoinFeatures
    local: np.ndarray
    cluster: np.ndarray
    contexts: Indices
    labels: Flags

    @classmethod
    def begin(
        cls, example: Example, pairs: Pairs, features: JoinFeatures, names: Sequence[str]
    ) -> Episode:
        local = np.ascontiguousarray(feature_matrix(pairs, names), np.float16)
        cluster = features.at_start(pairs)
        labels = example.labels(pairs)
        pairs = pairs.take(slice(None))  # a copy without the computed features, to save memory
        return cls(
            example, pairs, features, local, cluster.astype(np.float16), contexts(pairs), labels
        )


class Perceptron:
    """One vector holds the local weights of each context, the cluster weights, and HALT's."""

    def __init__(
        self,
        names: Sequence[str],
        by_context: bool,
        rate: float,
        expected: Mapping[str, float] = {},
    ) -> None:
        """No update takes a weight across zero, against the sign that is `expected` of it."""
        self._names, self._columns = list(names), column_names(names)
        self._by_context, self._rate = by_context, rate
        size = len(CONTEXTS) * len(self._columns) + len(JOIN_FEATURES) + 1
        self.vector = np.zeros(size, np.float32)
        self.local, self.cluster = self._parts(self.vector)
        self._signs = Prior.of([*self._columns * len(CONTEXTS), *JOIN_FEATURES, ""], expected).signs
        self.restart_average()

    def restart_average(self) -> None:
        self._total = np.zeros(len(self.vector))
        self._uses = self._uses_since_update = 0

    def restart_from(self, vector: np.ndarray) -> None:
        """Begin another run, which counts towards the same average."""
        self._settle()
        self.vector[:] = vector

    def _settle(self) -> None:
        self._total += self._uses_since_update * self.vector
        self._uses_since_update = 0

    def used(self, times: int = 1) -> None:
        self._uses += times
        self._uses_since_update += times

    def local_scores(self, rows: np.ndarray, context: Indices) -> np.ndarray:
        return (rows @ self.local.T)[np.arange(len(rows)), context]

    def update(self, sign: int, action: tuple[np.ndarray, int, np.ndarray] | None) -> None:
        """Add or subtract a JOIN's local row, context and cluster row; None is HALT."""
        self._settle()
        step = sign * self._rate
        if action is None:
            self.vector[HALT] += step
            return
        local, context, cluster = action
        self.local += step * local
        self.local[context] += self._by_context * step * local
        self.cluster += step * cluster
        self.vector[self._signs * self.vector < 0] = 0

    def average(self) -> np.ndarray:
        return (self._total + self._uses_since_update * self.vector) / max(1, self._uses)

    def model(self) -> LinearModel:
        vector = self.average()
        local, cluster = self._parts(vector)
        weights = LocalModel(self._names, self._columns, local).to_weights()
        weights |= dict(zip(JOIN_FEATURES, cluster.tolist(), strict=True))
        return LinearModel(weights, {"Halt": float(vector[HALT])})

    def _parts(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        split = len(CONTEXTS) * len(self._columns)
        return vector[:split].reshape(len(CONTEXTS), -1), vector[split:HALT]


def pairwise_pass(
    learner: Perceptron, episodes: Sequence[Episode], random: np.random.Generator
) -> None:
    """The baseline's training: every JOIN of the start state is set against HALT."""
    for index in random.permutation(len(episodes)).tolist():
        episode = episodes[index]
        order = random.permutation(len(episode.pairs))
        local, cluster = (m[order].astype(np.float32) for m in (episode.local, episode.cluster))
        context, labels = episode.contexts[order], episode.labels[order]
        done = 0
        while done < len(order):
            ahead = slice(done, done + _LOOK_AHEAD)
            scores = learner.local_scores(local[ahead], context[ahead])
            wrong = (scores + cluster[ahead] @ learner.cluster > learner.vector[HALT]) != labels[
                ahead
            ]
            seen = int(wrong.argmax()) + 1 if wrong.any() else len(wrong)
            learner.used(seen)
            done += seen
            if wrong[seen - 1]:
                sign = 1 if labels[done - 1] else -1
                learner.update(sign, (local[done - 1], context[done - 1], cluster[done - 1]))
                learner.update(-sign, None)


def on_policy_pass(
    learner: Perceptron,
    episodes: Sequence[Episode],
    settings: PerceptronSettings,
    random: np.random.Generator,
) -> None:
    """Algorithm 2: act by the weights, and correct them where the best action is negative."""
    for index in random.permutation(len(episodes)).tolist():
        if len(episodes[index].pairs):
            _Rollout(learner, episodes[index], settings).run()


class _Rollout:
    """The weights change, and so may an action's best pair. So all pairs are scored, as arrays."""

    def __init__(self, learner: Perceptron, episode: Episode, settings: PerceptronSettings) -> None:
        self.learner, self.episode, self.updates = learner, episode, settings.updates
        count = len(episode.pairs)
        self.actions = Actions(episode.pairs, np.zeros(count, np.float32), episode.features)
        self.judge = Judge(episode.example, settings.metric, episode.features.facts)
        self.local, self.cluster = (
            episode.local.astype(np.float32),
            episode.cluster.astype(np.float32),
        )
        self.action_of = self.actions.of_pairs()
        self.is_open = self.action_of >= 0  # by pair
        sides = map(self.actions.sides, range(count))
        self.may_gain = np.array([self.judge.share_entity(*each) for each in sides])  # by action
        self._score_all()

    def run(self) -> None:
        while self.is_open.any():
            scores = self._scores()
            for _ in range(self.updates):
                best = self._best(scores)
                wanted = self._best_positive(scores)
                if best == wanted or (best != HALT and self._is_positive(best)):
                    break
                self.learner.update(1, self._features(wanted))
                self.learner.update(-1, self._features(best))
                self._score_all()
                scores = self._scores()
            self.learner.used()
            best = self._best(scores)
            if best == HALT:
                return
            self._perform(int(self.action_of[best]))

    def _score_all(self) -> None:
        self.local_scores = self.learner.local_scores(self.local, self.episode.contexts)
        self.cluster_scores = self.cluster @ self.learner.cluster

    def _scores(self) -> np.ndarray:
        scores = self.local_scores + self.cluster_scores[self.action_of]
        return np.where(self.is_open, scores, -np.inf)

    def _best(self, scores: np.ndarray) -> int:
        best = int(scores.argmax())
        return best if scores[best] > self.learner.vector[HALT] else HALT

    def _is_positive(self, pair: int) -> bool:
        return self.judge.is_positive(*self.actions.sides(pair))

    def _best_positive(self, scores: np.ndarray) -> int:
        """HALT is positive only when no JOIN is."""
        hopeful = np.flatnonzero(self.is_open & self.may_gain[self.action_of])
        ranked = hopeful[np.argsort(-scores[hopeful], kind="stable")]
        return next((int(pair) for pair in ranked if self._is_positive(pair)), HALT)

    def _features(self, pair: int) -> tuple[np.ndarray, int, np.ndarray] | None:
        if pair == HALT:
            return None
        return self.local[pair], self.episode.contexts[pair], self.cluster[self.action_of[pair]]

    def _perform(self, action: int) -> None:
        self.judge.join(*self.actions.sides(action))
        self.is_open &= self.action_of != action
        touched, merged = self.actions.perform(action)
        if merged:
            renamed = np.arange(len(self.action_of))
            gone, kept = np.array(merged).T
            renamed[gone] = kept
            self.action_of = renamed[self.action_of]
        if self.episode.features.facts and self.episode.features.facts.marks:
            remaining = np.unique(self.action_of[self.is_open]).tolist()
            self.is_open &= ~np.isin(
                self.action_of, list(filter(self.actions.is_barred, remaining))
            )
        if touched:
            self.cluster[touched] = rows = self.actions.describe(touched)
            self.cluster_scores[touched] = rows @ self.learner.cluster
            sides = map(self.actions.sides, touched)
            self.may_gain[touched] = [self.judge.share_entity(*each) for each in sides]
