"""Fits the mention detector (Li, Wang and Qi 2011, sections 2.1 and 3.1)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.decoders.feature_sets import FEATURE_SET
from coref_transforms.mentions.candidates import CandidateSpans, find_candidates
from coref_transforms.mentions.detector import BIAS, choose_mentions, score_candidates
from coref_transforms.mentions.features import ENCODER_SCORES, candidate_features
from coref_transforms.mentions.recipes import DetectorRecipe
from coref_transforms.mentions.view import CandidateView
from coref_transforms.training.maxent import calibrate, fit_maxent
from coref_transforms.training.selection import gain_ratio
from schemas.analysis import Analysis, Labelled
from schemas.document import Span
from schemas.errors import CorefbeamError
from schemas.weights import LinearModel

_THRESHOLDS = np.arange(1, 20) / 20
_DECIMALS = 4

RECIPES = {name: each.detector for name, each in FEATURE_SET.items()}


def fit_detector(
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    *,
    feature_set: str,
    seed: int = 0,
) -> LinearModel:
    """Fit a detector on `train`; calibrate it and set its threshold for singletons on `dev`."""
    recipe = RECIPES[feature_set]
    detector = DetectorExamples(train, recipe).fit(ratio=recipe.ratio, seed=seed)
    return tune_detector(detector, dev or train, recipe)


class DetectorExamples:
    """The candidates of a corpus as a table of features, from which detectors can be fitted."""

    def __init__(self, documents: Sequence[Labelled], recipe: DetectorRecipe) -> None:
        self.recipe = recipe
        names = recipe.categories + recipe.always
        self._codes: dict[str, dict[str, int]] = {
            name: defaultdict(count().__next__) for name in names if name not in ENCODER_SCORES
        }
        parts: dict[str, list[NDArray[Any]]] = {name: [] for name in names}
        labels = []
        for analysis, chains in documents:
            features = _describe(analysis, recipe)
            labels.append(_are_gold(features.candidates, chains))
            for name in names:
                column = features[name]
                if name in self._codes:
                    column = np.fromiter(map(self._codes[name].__getitem__, column), np.int32)
                parts[name].append(column)
        if not any(part.any() for part in labels):
            raise CorefbeamError(
                "no gold mention of the training documents is a phrase that the detector can "
                "find; check that the mentions' token ranges are right, or give more documents"
            )
        self.labels = np.concatenate(labels)
        self._columns = {name: np.concatenate(columns) for name, columns in parts.items()}

    def gain_ratios(self) -> dict[str, float]:
        """Return the gain ratio of each feature of few values, the highest first."""
        ratios = {n: gain_ratio(self._columns[n], self.labels) for n in self.recipe.categories}
        return dict(sorted(ratios.items(), key=lambda item: -item[1]))

    def fit(self, *, ratio: float, seed: int = 0) -> LinearModel:
        """Fit on all positive examples and the share `ratio` of the negative ones."""
        recipe = self.recipe
        rows = control_ratio(self.labels, ratio, seed)
        chosen = [*list(self.gain_ratios())[: recipe.kept_categories], *recipe.always]
        names, matrix = self._matrix(chosen, rows)
        weights, bias = fit_maxent(matrix, self.labels[rows], penalty=recipe.penalty)
        return LinearModel(
            weights={BIAS: bias, **dict(zip(names, weights.tolist(), strict=True))},
            tuned={
                "threshold": recipe.threshold,
                "syntactic_candidates": float(recipe.syntactic_candidates),
                "encoder_candidates": float(recipe.encoder_candidates),
            },
        )

    def _matrix(self, features: Sequence[str], rows: NDArray[Any]) -> tuple[list[str], Any]:
        from scipy import sparse

        names: list[str] = []
        shape = (len(rows), len(features))
        places, values = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        for index, feature in enumerate(features):
            column = self._columns[feature][rows]
            if feature in ENCODER_SCORES:
                places[:, index], values[:, index] = len(names), column
                names.append(feature)
                continue
            frequent = np.bincount(column) >= self.recipe.least_count
            places[:, index] = np.maximum(len(names) + np.cumsum(frequent) - 1, 0)[column]
            values[:, index] = frequent[column]
            vocabulary = list(self._codes[feature])
            names.extend(f"{feature}={vocabulary[code]}" for code in np.flatnonzero(frequent))
        present = values != 0
        row_starts = np.append(0, np.cumsum(present.sum(axis=1)))
        entries = (values[present], places[present], row_starts)
        return names, sparse.csr_matrix(entries, shape=(len(rows), len(names)))


def control_ratio(labels: NDArray[Any], ratio: float, seed: int) -> NDArray[Any]:
    """Return the rows of all positive examples and of a random share of the negative ones."""
    negatives = np.random.default_rng(seed).permutation(np.flatnonzero(~labels))
    kept = negatives[: round(ratio * len(negatives))]
    return np.sort(np.concatenate([np.flatnonzero(labels), kept]))


def tune_detector(
    detector: LinearModel, dev: Sequence[Labelled], recipe: DetectorRecipe
) -> LinearModel:
    """Calibrate the probabilities, and find the threshold that gives the best mention F1."""
    scored = []
    for analysis, chains in dev:
        features = _describe(analysis, recipe)
        scored.append((features.candidates, score_candidates(features, detector), chains))
    scale, shift = calibrate(
        np.concatenate([log_odds for _, log_odds, _ in scored]),
        np.concatenate([_are_gold(candidates, chains) for candidates, _, chains in scored]),
    )
    weights = {name: weight * scale for name, weight in detector.weights.items()}
    weights[BIAS] += shift

    scores: list[float] = []
    right: list[bool] = []
    gold_count = 0
    for candidates, log_odds, chains in scored:
        mentions = choose_mentions(candidates, log_odds * scale + shift, 0.0)
        gold = _spans_of(chains)
        gold_count += len(gold)
        scores.extend(mentions.scores.tolist())
        right.extend(tuple(span) in gold for span in mentions.spans.tolist())
    kept = np.array(scores)[:, None] >= _THRESHOLDS
    half_f1 = (np.array(right, dtype=float) @ kept) / np.maximum(kept.sum(axis=0) + gold_count, 1)
    return LinearModel(
        weights={name: round(weight, _DECIMALS) for name, weight in weights.items()},
        tuned={**detector.tuned, "singleton_threshold": float(_THRESHOLDS[half_f1.argmax()])},
    )


def _describe(analysis: Analysis, recipe: DetectorRecipe) -> CandidateView:
    candidates = find_candidates(
        analysis, syntax=recipe.syntactic_candidates, encoder=recipe.encoder_candidates
    )
    return candidate_features(analysis, candidates)


def _spans_of(chains: Sequence[Sequence[Span]]) -> set[Span]:
    return {(start, end) for chain in chains for start, end in chain}


def _are_gold(candidates: CandidateSpans, chains: Sequence[Sequence[Span]]) -> NDArray[np.bool_]:
    gold = _spans_of(chains)
    return np.array([tuple(span) in gold for span in candidates.spans.tolist()], dtype=bool)
