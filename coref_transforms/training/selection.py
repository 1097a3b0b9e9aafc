"""Feature selection (Li, Wang and Qi 2011): by gain ratio (2.1), and greedy forward (2.2)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def gain_ratio(values: NDArray[Any], labels: NDArray[Any]) -> float:
    """Return a feature's information gain over its split information; 0 if it never varies.

    `values` are the feature's codes, counted from 0, and `labels` are true or false.
    """
    split_information = _entropy(np.bincount(values))
    if split_information == 0:
        return 0.0
    joint = _entropy(np.bincount(2 * values + labels))
    gain = _entropy(np.bincount(labels)) + split_information - joint
    return max(gain, 0.0) / split_information


def _entropy(counts: NDArray[Any]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def select_forward(
    base: Sequence[str],
    others: Sequence[str],
    evaluate: Callable[[list[str]], float],
    *,
    shortlist: int | None = None,
) -> tuple[list[str], float]:
    """Add to `base` the feature that raises the score most, until none does.

    Return the features, in the order of choosing, and their score. A tie goes to the feature that
    comes first in `others`. The paper tries every feature in every round. With a `shortlist`, a
    round tries only so many, those that gained most when last tried; the rest are tried when
    none of these gains.
    """
    chosen = list(base)
    score = evaluate(chosen)
    last_gains = {name: float("inf") for name in others if name not in chosen}
    while last_gains:
        scores: dict[str, float] = {}
        for name in sorted(last_gains, key=lambda name: -last_gains[name]):
            tried_before = last_gains[name] < float("inf")
            enough = shortlist is not None and len(scores) >= shortlist
            if tried_before and enough and max(scores.values()) > score:
                break
            scores[name] = evaluate([*chosen, name])
            last_gains[name] = scores[name] - score
        best = max((name for name in others if name in scores), key=scores.__getitem__)
        if scores[best] <= score:
            break
        chosen.append(best)
        score = scores[best]
        del last_gains[best]
    return chosen, score
