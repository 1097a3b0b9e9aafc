"""Between probabilities and log odds."""

from __future__ import annotations

import numpy as np

_LEAST_PROBABILITY = 2e-3


def sigmoid(odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Bounded, since a feature must not be infinite."""
    above = np.maximum(probabilities, _LEAST_PROBABILITY)
    return np.log(above / np.maximum(1 - probabilities, _LEAST_PROBABILITY))
