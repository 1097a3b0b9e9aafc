"""From the passages of one training step to its losses."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coref_transforms.analysis.layout import Layout
from coref_transforms.analysis.windows import STRETCH, Window, make_windows
from coref_transforms.features import Lexicons
from coref_transforms.models import BUNDLED_MODEL
from coref_transforms.models.description import LEXICONS
from coref_transforms.training.encoder.augmentation import GenderSwap, lower_case, withhold_layout
from coref_transforms.training.encoder.bfloat16 import in_bfloat16
from coref_transforms.training.encoder.losses import WEIGHTS, passage_losses
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.predictions import Prediction
from coref_transforms.training.encoder.recipe import Recipe, Scheme

_SAMPLED_PREDICTIONS = 60
_KEPT_WINDOWS = (1, 1, 0.85, 0.7)  # shares of the full size


def total_loss(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum() / 1000


class Objective:
    def __init__(self, network: Network, recipe: Recipe, passages: Sequence[Passage]) -> None:
        self.network, self.recipe = network, recipe
        self._rules = [recipe.schemes.get(name, Scheme()) for name in network.shape.schemes]
        self._swap = GenderSwap(Lexicons(BUNDLED_MODEL / LEXICONS))
        taught = [passage.prediction_file for passage in passages if passage.prediction_file]
        self._mimics = bool(taught)
        if taught:
            sample = taught[:: max(1, len(taught) // _SAMPLED_PREDICTIONS)]
            vectors = np.concatenate([Prediction.load(path).vectors for path in sample], dtype="f4")
            # A few of a transformer's dimensions are huge, and would drown the rest.
            self._mean, self._spread = vectors.mean(0), vectors.std(0) + 1e-3
            network.mimic_vectors_of(vectors.shape[1])

    def losses(self, passages: Sequence[Passage], step: int) -> dict[str, Tensor]:
        network, recipe = self.network.train(), self.recipe
        random = np.random.default_rng([recipe.seed, step])
        predictions = [
            Prediction.load(passage.prediction_file) if passage.prediction_file else None
            for passage in passages
        ]
        layouts, heads, swapped = [], [], []
        for passage, prediction in zip(passages, predictions, strict=True):
            layout = withhold_layout(passage, random)
            parse = passage.parse or (prediction.parse if prediction else None)
            swapped.append(
                bool(recipe.genders_swapped) and random.random() < recipe.genders_swapped
            )
            if swapped[-1] and parse:
                layout = self._swap.apply(layout, parse, random)
            if recipe.lower_cased and random.random() < recipe.lower_cased:
                layout = lower_case(layout)
            layouts.append(layout)
            heads.append(parse.heads if parse else None)
        windows = [self._windows(*each, random) for each in zip(passages, layouts, strict=True)]
        readings = network.read(layouts, windows, heads)

        totals: dict[str, Tensor] = {}
        for reading, passage, prediction, is_swapped in zip(
            readings, passages, predictions, swapped, strict=True
        ):
            losses = passage_losses(network, reading, passage, prediction, self._rules, random)
            if prediction and network.mimic and self._mimics and not is_swapped:
                wanted = network.tensor(
                    (prediction.vectors.astype("f4") - self._mean) / self._spread
                )
                with in_bfloat16(wanted.device):
                    found = network.mimic(reading.vectors)
                errors = functional.mse_loss(found.float(), wanted, reduction="sum")
                losses["vectors"] = errors / wanted.shape[1]
            for name, loss in losses.items():
                totals[name] = totals[name] + loss if name in totals else loss
        return totals

    def _windows(
        self, passage: Passage, shown: Layout, random: np.random.Generator
    ) -> list[Window]:
        shape, subwords = self.network.shape, self.network.subwords
        if not shape.frozen_layers:
            size = int(shape.window * random.uniform(0.7, 1.1))
            return make_windows(shown, subwords, size, shape.overlap)
        # The frozen layers' output is kept by window, so a passage is cut in only a few ways.
        size = int(shape.window * random.choice(_KEPT_WINDOWS))
        usual = make_windows(passage.layout, subwords, size)
        cuts = [0, *(window.end for window in usual)]
        windows = make_windows(shown, subwords, size, shape.overlap, cuts)
        # Other names or letter case can take more subwords than the encoder has places for.
        limit = max(shape.window * STRETCH, *(len(window.subwords) for window in usual))
        if max(len(window.subwords) for window in windows) > limit:
            return make_windows(shown, subwords, size, shape.overlap)
        return windows
