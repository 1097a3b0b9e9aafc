"""The paired permutation test over documents (Stoyanov and Eisner 2012).

If two systems are equally good, swapping their outputs for any documents changes nothing but
chance. The p-value is the share of swaps whose corpus F1 scores differ at least as much as the
real ones do, in either direction.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coref_transforms.metrics.counts import UNIT, Counts, scores, tallies_for

_Doubles = NDArray[np.float64]

DEFAULT_TRIALS = 10_000
_CELLS_A_BATCH = 1_000_000
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Comparison:
    """Two systems' F1 in one metric, and how likely so great a difference is by chance."""

    first: float
    second: float
    difference: float  # second - first
    p_value: float
    exact: bool  # every possible swap was tried


def permutation_test(
    first: Sequence[Counts],
    second: Sequence[Counts],
    metric: str = "conll",
    *,
    trials: int = DEFAULT_TRIALS,
    seed: int = 0,
) -> Comparison:
    """Compare two systems, given their counts for the same documents in the same order."""
    if len(first) != len(second) or not first:
        raise ValueError(
            f"the test needs counts of the same documents, not of {len(first)} and {len(second)}"
        )
    if trials < 1:
        raise ValueError(f"trials must be at least 1, not {trials}")
    firsts, seconds = _as_array(first, metric), _as_array(second, metric)
    first_total, second_total = firsts.sum(axis=0), seconds.sum(axis=0)
    observed = abs(_f1(second_total, metric) - _f1(first_total, metric))

    # Swapping a document on which the systems agree changes nothing.
    changes = (seconds - firsts)[(firsts != seconds).any(axis=(1, 2))]
    exact = 2 ** len(changes) <= trials
    swaps = _every_swap(len(changes)) if exact else _random_swaps(len(changes), trials, seed)
    as_great = 0
    for batch in swaps:
        moved = np.tensordot(batch, changes, axes=1)
        differences = _f1(second_total - moved, metric) - _f1(first_total + moved, metric)
        as_great += int((np.abs(differences) >= observed - _ROUNDING).sum())
    # A sample counts the real outcome as one more trial, so that it never claims p = 0.
    p_value = as_great / 2 ** len(changes) if exact else (as_great + 1) / (trials + 1)

    one, other = (scores(sum(side, Counts()))[metric]["f1"] for side in (first, second))
    return Comparison(one, other, other - one, p_value, exact)


def _as_array(documents: Sequence[Counts], metric: str) -> _Doubles:
    """Give shape (documents, tallies, 4)."""
    names = tallies_for([metric])
    return (
        np.array([[counts.tallies[name] for name in names] for counts in documents], float) / UNIT
    )


def _f1(totals: _Doubles, metric: str) -> _Doubles:
    """Do what `scores` does, for many totals of shape (tallies, 4) at once."""
    recall = _ratio(totals[..., 0], totals[..., 1])
    precision = _ratio(totals[..., 2], totals[..., 3])
    f1 = _ratio(2 * recall * precision, recall + precision)
    if metric == "blanc":
        return _ratio(f1.sum(axis=-1), (totals[..., 1] > 0).sum(axis=-1))
    return f1.mean(axis=-1)


def _ratio(numerators: _Doubles, denominators: _Doubles) -> _Doubles:
    zeros = np.zeros(np.shape(numerators))
    return np.divide(numerators, denominators, out=zeros, where=denominators > 0)


def _batches(trials: int, documents: int) -> Iterator[range]:
    size = max(1, _CELLS_A_BATCH // max(documents, 1))
    return (range(start, min(start + size, trials)) for start in range(0, trials, size))


def _every_swap(documents: int) -> Iterator[_Doubles]:
    for numbers in _batches(2**documents, documents):
        yield (np.array(numbers)[:, None] >> np.arange(documents) & 1).astype(float)


def _random_swaps(documents: int, trials: int, seed: int) -> Iterator[_Doubles]:
    random = np.random.default_rng(seed)
    for batch in _batches(trials, documents):
        yield random.integers(0, 2, (len(batch), documents), dtype=bool).astype(float)
