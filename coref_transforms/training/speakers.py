"""Fitting the weights by which a quotation's speaker is chosen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.knowledge.dialogue import turns_of
from coref_transforms.knowledge.speakers import NOBODY, Scene

_ROUNDS = 2
_PENALTY = 5.0
# LitBank holds only the openings of books, with few long exchanges, and mostly without paragraphs.
# So the weights are drawn to what the conventions of dialogue suggest, and not to zero.
# These values and the penalty are tuned on whole novels.
_PRIOR = {
    "called here": -4.0,
    "calls": 1.0,
    "tags": 1.5,
    "takes part": 0.5,
    "spoke last, next": -2.5,
    "spoke before last, unbroken": 1.5,
    "spoke lately": 0.7,
    "the other party, next": 0.7,
    "spoken of here": -2.0,
    "spoken of near by": -1.0,
    "subject before, in the paragraph": 3.0,
    "subject after, in the paragraph": 2.0,
    "subject before, in another paragraph": 1.0,
    "the pronoun links to": 2.0,
    "the description links to": 2.0,
    "of unknown gender": -1.5,
    "named": 3.0,
    "times tagged": 2.0,
    "present": 1.0,
    "earlier tags": 0.5,
    "spoke before last": 0.5,
    "verb of saying after": 3.0,
    "verb of saying before": 3.0,
    "verb of saying around": 2.0,
    "other verb after": 1.0,
    "other verb before": 1.0,
}

Instance = tuple[list[dict[str, float]], list[bool]]
"""A turn's candidates, and which of them are right."""


class Conversation(NamedTuple):
    table: MentionTable
    entities: Mapping[int, int]  # the gold chain, by head token
    speakers: Mapping[int, int]  # the gold chain of whoever speaks it, by quoted token


def fit_speakers(conversations: Sequence[Conversation]) -> dict[str, float]:
    """A turn's cues depend on the choices before it, so choosing and fitting take turns."""
    scenes = [(Scene(each.table), each) for each in conversations if turns_of(each.table)]
    weights = _PRIOR
    for _ in range(_ROUNDS):
        weights = _fit_choices([one for both in scenes for one in _instances(*both, weights)])
    return weights


def _instances(scene: Scene, gold: Conversation, weights: dict[str, float]) -> list[Instance]:
    found: list[Instance] = []
    for turn, choice in zip(scene.turns, scene.choose(weights), strict=True):
        if turn.start not in gold.speakers:
            continue
        right = []
        for who in choice.cues.keys() - {NOBODY}:
            row = turn.subject if scene.is_plain(turn) else scene.nearest_mention(who, turn)
            if gold.entities.get(gold.table.head[row]) == gold.speakers[turn.start]:
                right.append(who)
        # "The girl" may be right too, but her name says more.
        right = [who for who in right if who in scene.referents.named] or right or [NOBODY]
        found.append((list(choice.cues.values()), [who in right for who in choice.cues]))
    return found


def _fit_choices(instances: Sequence[Instance]) -> dict[str, float]:
    """Maximise the probability of the right candidates, under a Gaussian prior."""
    from scipy.optimize import minimize

    candidates = [cues for own, _ in instances for cues in own]
    names = sorted({name for cues in candidates for name in cues})
    matrix = np.array([[cues.get(name, 0.0) for name in names] for cues in candidates])
    prior = np.array([_PRIOR.get(name, 0.0) for name in names])
    right = np.concatenate([own for _, own in instances])
    turn = np.repeat(np.arange(len(instances)), [len(own) for own, _ in instances])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(matrix @ weights)
        total, wanted = np.bincount(turn, odds), np.bincount(turn, odds * right)
        gradient = (odds / total[turn] - odds * right / wanted[turn]) @ matrix
        shift = weights - prior
        value = np.log(total / wanted).sum() + _PENALTY * shift @ shift / 2
        return value, gradient + _PENALTY * shift

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
