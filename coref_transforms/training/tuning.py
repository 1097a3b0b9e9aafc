"""Tuning each decoder's one threshold on dev, for the CoNLL score."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from coref_transforms.decoders import DecoderSettings, Scorers
from coref_transforms.decoders.dispatch import closure, initial_scores, pose_ilp, run_easy_first
from coref_transforms.decoders.ilp import solve
from coref_transforms.decoders.linking import LINKERS, aggressive_merge
from coref_transforms.decoders.scoring import JoinModel
from coref_transforms.features.clusters import chains_of
from coref_transforms.features.pairs import Pairs
from coref_transforms.training.examples import Chains, Example, conll_f1
from schemas.document import Floats

Tuned = tuple[float, float]
"""A threshold and its score."""

_LOG_ODDS = np.arange(-8, 9) / 4
_ILP_SHIFTS = np.arange(-4, 2) * 0.4
_STEPS = 21


def best_threshold(
    examples: Sequence[Example], thresholds: np.ndarray, decode: Callable[[float], Iterable[Chains]]
) -> Tuned:
    """Each score is averaged with its neighbours', since a lone peak is mostly luck."""
    scores = np.array([conll_f1(examples, decode(float(each))) for each in thresholds])
    best = int(np.convolve(np.pad(scores, 1, "edge"), [1, 2, 1], "valid").argmax())
    return float(thresholds[best]), float(scores[best])


def tune_halt(
    examples: Sequence[Example], selected: Sequence[Pairs], scorers: Scorers, model: JoinModel
) -> Tuned:
    """A higher HALT only stops the same joins sooner, so one run serves every threshold."""
    runs = [run_easy_first(pairs, scorers, model, -np.inf)[1] for pairs in selected]
    lowest = [np.minimum.accumulate([step.score for step in run]) for run in runs]
    links = [np.array([step.pair for step in run], np.intp) for run in runs]
    return best_threshold(
        examples,
        _grid(examples, lowest),
        lambda halt: map(
            closure, selected, (p[s > halt] for p, s in zip(links, lowest, strict=True))
        ),
    )


def tune_pairwise(
    examples: Sequence[Example], selected: Sequence[Pairs], scorers: Scorers
) -> Tuned:
    scores = [initial_scores(pairs, scorers, scorers.pairwise) for pairs in selected]
    best = []
    for pairs, own in zip(selected, scores, strict=True):
        by_mention = np.full(len(pairs.table), -np.inf)
        np.maximum.at(by_mention, pairs.later, own)
        best.append(by_mention[np.isfinite(by_mention)])
    return tune_linker(examples, selected, scores, aggressive_merge, _grid(examples, best))


def tune_linker(
    examples: Sequence[Example],
    selected: Sequence[Pairs],
    scores: Sequence[Floats],
    linker: Callable[..., np.ndarray],
    thresholds: np.ndarray = _LOG_ODDS,
) -> Tuned:
    def decode(threshold: float) -> Iterable[Chains]:
        for pairs, own in zip(selected, scores, strict=True):
            yield closure(pairs, linker(pairs, own, threshold))

    return best_threshold(examples, thresholds, decode)


def tune_ilp(
    examples: Sequence[Example],
    selected: Sequence[Pairs],
    scores: Sequence[Floats],
    settings: DecoderSettings,
) -> Tuned:
    """The threshold is taken from every pair's log odds."""

    def decode(shift: float) -> Iterable[Chains]:
        for pairs, own in zip(selected, scores, strict=True):
            problem = pose_ilp(pairs, own - shift, settings)
            solution = solve(problem, np.arange(problem.count), settings.ilp_work_limit)
            yield chains_of(problem.closure(solution.linked))

    return best_threshold(examples, _ILP_SHIFTS, decode)


def tune_pair_model(
    examples: Sequence[Example], selected: Sequence[Pairs], scores: Sequence[Floats]
) -> dict[str, Tuned]:
    tuned = {name: tune_linker(examples, selected, scores, each) for name, each in LINKERS.items()}
    return tuned | {"ilp": tune_ilp(examples, selected, scores, DecoderSettings())}


def _grid(examples: Sequence[Example], scores: Sequence[np.ndarray]) -> np.ndarray:
    """Thresholds that let through from half to five quarters of the gold number of links."""
    ranked = -np.sort(
        -np.concatenate([*scores, [min(map(min, filter(len, scores)), default=0) - 1]])
    )
    links = sum(len(chain) - 1 for example in examples for chain in example.gold)
    counts = np.linspace(0.5 * links, 1.25 * links, _STEPS).astype(int)
    return ranked[np.minimum(counts, len(ranked) - 1)]
