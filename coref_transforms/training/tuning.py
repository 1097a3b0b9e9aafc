"""Tuning each decoder's one threshold on dev, for the CoNLL score."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

import numpy as np

from coref_transforms.decoders import DecoderSettings, Scorers
from coref_transforms.decoders.dispatch import initial_scores, run_easy_first, run_ilp
from coref_transforms.decoders.linking import LINKERS, aggressive_merge, closure, surest_first
from coref_transforms.decoders.scoring import JoinModel
from coref_transforms.features.facts import Facts
from coref_transforms.features.pairs import Pairs
from coref_transforms.training.examples import Chains, Example, conll_f1
from schemas.document import Floats

Tuned = tuple[float, float]
"""A threshold and its score."""

_LOG_ODDS = np.arange(-8, 9) / 4
_ILP_SHIFTS = np.arange(-4, 2) * 0.4
_STEPS = 31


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
    facts = [scorers.facts(pairs.table) for pairs in selected]

    def decode(halt: float) -> Iterable[Chains]:
        made = (own[scores > halt] for own, scores in zip(links, lowest, strict=True))
        return map(closure, selected, made, facts)

    return best_threshold(examples, _grid(examples, lowest, facts), decode)


def tune_pairwise(
    examples: Sequence[Example], selected: Sequence[Pairs], scorers: Scorers
) -> Tuned:
    scores = [initial_scores(pairs, scorers, scorers.pairwise) for pairs in selected]
    best = []
    for pairs, own in zip(selected, scores, strict=True):
        by_mention = np.full(len(pairs.table), -np.inf)
        np.maximum.at(by_mention, pairs.later, own)
        best.append(by_mention[np.isfinite(by_mention)])
    facts = [scorers.facts(pairs.table) for pairs in selected]
    return tune_linker(examples, selected, scores, aggressive_merge, _grid(examples, best), facts)


def tune_linker(
    examples: Sequence[Example],
    selected: Sequence[Pairs],
    scores: Sequence[Floats],
    linker: Callable[..., np.ndarray],
    thresholds: np.ndarray = _LOG_ODDS,
    facts: Sequence[Facts] = (),
) -> Tuned:
    def decode(threshold: float) -> Iterable[Chains]:
        for pairs, own, known in zip_longest(selected, scores, facts):
            yield closure(pairs, surest_first(linker(pairs, own, threshold), own), known)

    return best_threshold(examples, thresholds, decode)


def tune_ilp(
    examples: Sequence[Example],
    selected: Sequence[Pairs],
    scores: Sequence[Floats],
    settings: DecoderSettings,
    facts: Sequence[Facts] = (),
) -> Tuned:
    """The threshold is taken from every pair's log odds."""

    def decode(shift: float) -> Iterable[Chains]:
        for pairs, own, known in zip_longest(selected, scores, facts):
            alone = np.arange(len(pairs.table))
            yield run_ilp(pairs, own - shift, settings, known or Facts(len(alone)), alone).chains

    return best_threshold(examples, _ILP_SHIFTS, decode)


def tune_pair_model(
    examples: Sequence[Example],
    selected: Sequence[Pairs],
    scores: Sequence[Floats],
    facts: Sequence[Facts] = (),
) -> dict[str, Tuned]:
    given = examples, selected, scores
    tuned = {name: tune_linker(*given, each, facts=facts) for name, each in LINKERS.items()}
    return tuned | {"ilp": tune_ilp(*given, DecoderSettings(), facts)}


def _grid(
    examples: Sequence[Example], scores: Sequence[np.ndarray], facts: Sequence[Facts] = ()
) -> np.ndarray:
    """Thresholds that let through from half to five quarters of the gold number of links.

    The ties of any `facts` are links that need no threshold.
    """
    ranked = -np.sort(
        -np.concatenate([*scores, [min(map(min, filter(len, scores)), default=0) - 1]])
    )
    links = sum(len(chain) - 1 for example in examples for chain in example.gold)
    counts = np.linspace(0.5 * links, 1.25 * links, _STEPS).astype(int)
    counts = np.maximum(counts - sum(len(each.ties) for each in facts), 0)
    return ranked[np.minimum(counts, len(ranked) - 1)]
