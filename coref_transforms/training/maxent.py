"""Maximum entropy for two classes: logistic regression with a Gaussian prior on the weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_transforms.features.odds import sigmoid

Doubles = NDArray[np.float64]

# Keeps the bias finite where the instances are all of one class.
_BIAS_PENALTY = 1e-3
_NEWTON_STEPS = 50
_NEWTON_TOLERANCE = 1e-4
_LBFGS_STEPS = 300
_BLOCK_ROWS = 16_384


class Prior(NamedTuple):
    """For each weight, the value that it is drawn to, and the sign that it must keep, or 0."""

    means: Doubles
    signs: Doubles

    @classmethod
    def of(
        cls, columns: Sequence[str], expected: Mapping[str, float], start: Mapping[str, float] = {}
    ) -> Prior:
        """The weights of an earlier fit, in `start`, replace the expected values but no sign."""
        means = np.array([start.get(name, expected.get(name, 0.0)) for name in columns])
        return cls(means, np.sign([expected.get(name, 0.0) for name in columns]))


def fit_maxent(
    features: Any,
    labels: NDArray[Any],
    *,
    penalty: float = 1.0,
    offsets: NDArray[Any] | None = None,
    prior: Prior | None = None,
    importance: NDArray[Any] | None = None,
) -> tuple[Doubles, float]:
    """Return the weights and bias that minimise log loss plus `penalty` / 2 * |weights|^2.

    `features` has a row an instance. A NumPy array is fitted by Newton's method, which suits
    hundreds of columns; a SciPy sparse matrix by L-BFGS, which suits vocabularies. `offsets` are
    log odds from another model, to which this one adds. A `prior` is for an array only.
    `importance` weighs each instance's loss.
    """
    width = features.shape[1]
    penalties = np.append(np.full(width, penalty), _BIAS_PENALTY)
    is_dense = isinstance(features, np.ndarray)
    if not is_dense:
        features = features.tocsr()
    if not is_dense or features.dtype != np.float32:
        features = features.astype(np.float64)
    targets = np.asarray(labels, dtype=np.float64)
    prior = prior or Prior(np.zeros(width), np.zeros(width))
    loss = _Loss(
        features,
        targets,
        np.ones(len(targets)) if importance is None else importance,
        penalties,
        np.append(prior.means, 0.0),
        0.0 if offsets is None else offsets,
    )
    point = _newton(loss, np.append(prior.signs, 0.0)) if is_dense else _lbfgs(loss)
    return point[:-1], float(point[-1])


def calibrate(log_odds: Doubles, labels: NDArray[Any]) -> tuple[float, float]:
    """Return the scale and shift that turn `log_odds` into calibrated ones (Platt scaling)."""
    scale, shift = fit_maxent(log_odds[:, None], labels, penalty=_BIAS_PENALTY)
    if scale[0] <= 0:
        # Too few instances to tell; turning the ranking round could only do harm.
        return 1.0, 0.0
    return float(scale[0]), shift


@dataclass
class _Loss:
    """A point is the weights followed by the bias."""

    features: Any
    targets: Doubles
    importance: Doubles
    penalties: Doubles
    means: Doubles
    offsets: Any

    def log_odds(self, point: Doubles) -> Doubles:
        # Matching the features' type spares a float64 copy of them.
        products = self.features @ point[:-1].astype(self.features.dtype)
        return products.astype(np.float64) + point[-1] + self.offsets

    def and_gradient(self, point: Doubles) -> tuple[float, Doubles]:
        log_odds = self.log_odds(point)
        loss = self.importance @ (np.logaddexp(0, log_odds) - self.targets * log_odds)
        errors, shift = self.importance * (sigmoid(log_odds) - self.targets), point - self.means
        gradient = np.append(self.features.T @ errors.astype(self.features.dtype), errors.sum())
        return float(loss + self.penalties @ shift**2 / 2), gradient + self.penalties * shift

    def hessian(self, point: Doubles) -> Doubles:
        probabilities = sigmoid(self.log_odds(point))
        variances = self.importance * probabilities * (1 - probabilities)
        spreads = np.sqrt(variances).astype(self.features.dtype)[:, None]
        hessian = np.diag(self.penalties)
        for first in range(0, len(spreads), _BLOCK_ROWS):
            rows = slice(first, first + _BLOCK_ROWS)
            block = np.hstack([self.features[rows] * spreads[rows], spreads[rows]])
            hessian += block.T @ block
        # Rounding in float32 must not make a flat direction look like a slope.
        return hessian + np.diag(1e-5 * hessian.diagonal())


def _newton(objective: _Loss, signs: Doubles) -> Doubles:
    """Projected: a weight that would cross zero against its sign stops there. The rest go on."""
    point = objective.means.copy()
    loss, gradient = objective.and_gradient(point)
    for _ in range(_NEWTON_STEPS):
        free = (point != 0) | (signs * gradient <= 0)
        step = np.zeros(len(point))
        step[free] = np.linalg.solve(objective.hessian(point)[np.ix_(free, free)], gradient[free])
        tolerance = _NEWTON_TOLERANCE * max(loss / 10, 1e-3)
        while step @ gradient > tolerance:
            moved = np.where(signs * (point - step) < 0, 0.0, point - step)
            new_loss, new_gradient = objective.and_gradient(moved)
            if new_loss < loss:
                break
            step /= 2
        else:
            break
        point, loss, gradient = moved, new_loss, new_gradient
    return point


def _lbfgs(objective: _Loss) -> Doubles:
    from scipy.optimize import minimize

    # Frequent and rare features differ in curvature by orders of magnitude; evening that out
    # cuts the number of steps several times.
    squares = np.asarray(objective.features.power(2).sum(axis=0)).ravel()
    scales = 1 / np.sqrt(objective.penalties + 0.01 * np.append(squares, len(objective.targets)))

    def evened(scaled: Doubles) -> tuple[float, Doubles]:
        loss, gradient = objective.and_gradient(scaled * scales)
        return loss, gradient * scales

    options = {"maxiter": _LBFGS_STEPS, "ftol": 1e-6}
    return minimize(evened, 0 * scales, jac=True, method="L-BFGS-B", options=options).x * scales
