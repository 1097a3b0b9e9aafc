"""The layers on top of the transformer: those that label words, and the one that scores links."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from coref_transforms.analysis.pairs import (
    PAIR_FEATURE_VALUES,
    PAIR_FEATURES,
    ROUGH_SCALE,
    ROUGH_WIDTH,
)
from coref_transforms.analysis.windows import UNKNOWN_START
from coref_transforms.training.encoder.bfloat16 import in_bfloat16
from coref_transforms.training.encoder.body import SlicedDropout
from coref_transforms.training.encoder.recipe import Shape
from schemas.analysis import RELATIONS, TAGS

IMPOSSIBLE = -1e4
_POINTER_WIDTH = 64
_LABEL_WIDTH = 64
_FARTHEST = 48  # words; longer arcs and spans share one bias


class Places(NamedTuple):
    """What depends on the words' places in a window alone."""

    cosines: Tensor
    sines: Tensor
    arc_biases: Tensor  # (words, words)
    edge_biases: Tensor  # (2, words, words); it may be for a longer window


class EdgePointers(NamedTuple):
    """What the edges are found from. Within WordScores, each has a row for each window."""

    queries: Tensor  # (2, words, width)
    keys: Tensor
    sentences: Tensor


class WordScores(NamedTuple):
    """Logits, by window and word."""

    starts: Tensor
    tags: Tensor
    types: Tensor
    mentions: Tensor  # (windows, words, schemes)
    arcs: Tensor  # (windows, words, words); a root points at itself
    pointers: EdgePointers
    dependents: Tensor
    governors: Tensor
    links: Tensor  # a rough query, a rough key, then the vector that LinkScorer reads


class WordHeads(nn.Module):
    """Every mention is predicted from one word, its anchor, which points at the mention's edges."""

    def __init__(self, width: int, shape: Shape) -> None:
        super().__init__()
        schemes, link_width = len(shape.schemes), shape.link_width
        self.dropout = SlicedDropout(shape.dropout)
        self.neighbours = nn.Parameter(torch.zeros(2, width))
        self.norm = nn.LayerNorm(width)
        self._sizes = [1, len(TAGS), len(shape.type_names), schemes, _LABEL_WIDTH, _LABEL_WIDTH]
        self._sizes += [3 * _POINTER_WIDTH, 3 * _POINTER_WIDTH, 2 * ROUGH_WIDTH + 2 * link_width]
        self.project = nn.Linear(width, sum(self._sizes))
        # The schemes mostly agree on edges, so each only rescales and shifts a shared query.
        self.scheme_scale = nn.Parameter(torch.ones(schemes, 2, _POINTER_WIDTH))
        self.scheme_shift = nn.Parameter(torch.zeros(schemes, 2, _POINTER_WIDTH))
        gaps = torch.arange(-_FARTHEST, _FARTHEST + 1)
        self.gap_bias = nn.Parameter(-1.5 * torch.log1p(gaps.abs().float()).repeat(3, 1))
        self.label_gap = nn.Embedding(7, _LABEL_WIDTH)
        nn.init.normal_(self.label_gap.weight, std=0.3)
        self.label = nn.Linear(_LABEL_WIDTH, len(RELATIONS))
        rates = 300.0 ** -torch.linspace(0, 1.5, _POINTER_WIDTH // 2)
        self.rates: Tensor
        self.register_buffer("rates", rates, persistent=False)

    def forward(self, words: Tensor, known_starts: Tensor, places: Places) -> WordScores:
        """`known_starts` must mark padding as starting a sentence, which keeps it apart."""
        padded = functional.pad(words, (0, 0, 1, 1))
        mixed = words + padded[:, :-2] * self.neighbours[0] + padded[:, 2:] * self.neighbours[1]
        with in_bfloat16(words.device, self.training):
            projected = self.project(self.dropout(self.norm(mixed)))
        parts = projected.float().split(self._sizes, -1)
        starts, tags, types, mentions, dependents, governors, queries, keys, links = parts
        starts = starts[..., 0]

        is_start = torch.where(known_starts == UNKNOWN_START, (starts > 0).long(), known_starts)
        sentences = is_start.int().cumsum(1, dtype=torch.int32)
        turn = places.cosines, places.sines
        queries, keys = self._by_pointer(queries) * 0.25, _rotate(self._by_pointer(keys), *turn)
        arcs = _rotate(queries[:, 0], *turn) @ keys[:, 0].transpose(1, 2) + places.arc_biases
        arcs = arcs + _apart(sentences, sentences)
        pointers = EdgePointers(queries[:, 1:], keys[:, 1:], sentences)
        return WordScores(
            starts, tags, types, mentions, arcs, pointers, dependents, governors, links
        )

    def edges(self, window: EdgePointers, places: Places, words: Tensor, schemes: Tensor) -> Tensor:
        """For these words of one window, as (2, schemes, words, all words): first, then last.

        Most words anchor nothing, so they are spared the work.
        """
        scale = self.scheme_scale[schemes].transpose(0, 1)[:, :, None]
        shift = self.scheme_shift[schemes].transpose(0, 1)[:, :, None]
        turn = (each.index_select(0, words) for each in (places.cosines, places.sines))
        queries = _rotate(window.queries.index_select(1, words)[:, None] * scale + shift, *turn)
        biases = places.edge_biases.index_select(1, words)[..., : window.keys.shape[1]]
        biases = biases + _apart(window.sentences.index_select(0, words), window.sentences)
        return queries @ window.keys.transpose(1, 2)[:, None] + biases[:, None]

    def places(self, count: int) -> Places:
        angles = torch.arange(count, device=self.rates.device)[:, None].float() * self.rates
        biases = self._gap_biases(count)
        return Places(angles.cos(), angles.sin(), biases[0], biases[1:])

    def relations(self, scores: WordScores, heads: Tensor) -> Tensor:
        """The logits of each word's relation to the head chosen for it."""
        governors = scores.governors.gather(1, heads[..., None].expand(-1, -1, _LABEL_WIDTH))
        gaps = (heads - torch.arange(heads.shape[1], device=heads.device)).clamp(-3, 3) + 3
        return self.label(torch.relu(scores.dependents + governors + self.label_gap(gaps)))

    def _gap_biases(self, count: int) -> Tensor:
        """For each pointer and pair of words. Shifting copies of a row is cheaper than a lookup."""
        device = self.gap_bias.device
        gaps = torch.arange(-_FARTHEST, _FARTHEST + 1, device=device)
        wrong_side = torch.stack([gaps != gaps, gaps > 0, gaps < 0]) * IMPOSSIBLE
        columns = torch.arange(-count, count, device=device).clamp(-_FARTHEST, _FARTHEST)
        row = (self.gap_bias + wrong_side)[:, columns + _FARTHEST]
        copies = row.repeat(1, count)[:, count:].reshape(3, count, -1)
        return copies[..., :count]

    @staticmethod
    def _by_pointer(values: Tensor) -> Tensor:
        return values.reshape(values.shape[0], -1, 3, _POINTER_WIDTH).transpose(1, 2)


def _apart(rows: Tensor, columns: Tensor) -> Tensor:
    """No pointer leaves its sentence."""
    return torch.where(rows[..., :, None] == columns[..., None, :], 0.0, IMPOSSIBLE)


def _rotate(values: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    """Rotary positions, so that a product of two vectors can depend on their distance."""
    first, second = values[..., : _POINTER_WIDTH // 2], values[..., _POINTER_WIDTH // 2 :]
    return torch.cat([first * cosines - second * sines, first * sines + second * cosines], -1)


class LinkScorer(nn.Module):
    """Scores pairs of anchors under each scheme. Having no antecedent scores 0."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width, schemes = shape.link_width, len(shape.schemes)
        self._width = width
        self.project = nn.Linear(2 * width, 4 * width)
        self.product = nn.Linear(width, width)
        self.features = nn.Embedding(PAIR_FEATURE_VALUES, width)
        nn.init.normal_(self.features.weight, std=0.1)
        self.dropout = SlicedDropout(shape.dropout)
        self.hidden = nn.Linear(width, width // 2)
        self.output = nn.Linear(width // 2, schemes)
        self.direct = nn.Embedding(PAIR_FEATURE_VALUES, 1)
        nn.init.zeros_(self.direct.weight)
        self.alone = nn.Linear(2 * width, 2 * schemes)
        nn.init.constant_(self.alone.bias, -1.5)

    def forward(self, vectors: Tensor, later: Tensor, earlier: Tensor, features: Tensor) -> Tensor:
        """From anchors' link vectors and pairs of their rows, to (pairs, schemes)."""
        queries, keys, fine = vectors.split([ROUGH_WIDTH, ROUGH_WIDTH, 2 * self._width], 1)
        fine = functional.gelu(fine)
        bias, other_bias = self.alone(fine).split(self.output.out_features, 1)

        def of_pairs(as_later: Tensor, as_earlier: Tensor, combine: Callable = torch.add) -> Tensor:
            return combine(as_later.index_select(0, later), as_earlier.index_select(0, earlier))

        with in_bfloat16(vectors.device, self.training):
            own, factor, other, other_factor = self.project(fine).split(self._width, 1)
            described = own.new_zeros(features.shape[0], PAIR_FEATURE_VALUES)
            described = described.scatter(1, features, 3.0)
            product = self.product(of_pairs(3 * factor, other_factor, torch.mul))
            described = functional.linear(described, self.features.weight.T)
            mixed = torch.relu(of_pairs(own, other) + product + described)
            hidden = torch.relu(self.hidden(self.dropout(mixed)))
        fine_scores = self.output(hidden.float())
        rough_scores = of_pairs(queries, keys, torch.mul).sum(1, keepdim=True) * (ROUGH_SCALE / 2)
        direct = 3 * self.direct.weight[:, 0].index_select(0, features.flatten())
        direct = direct.view(-1, PAIR_FEATURES).sum(1, keepdim=True)
        return 2 * fine_scores + rough_scores + direct + of_pairs(bias, other_bias)
