"""The whole network, run over a batch of passages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from coref_transforms.analysis.layout import Layout
from coref_transforms.analysis.pairs import choose_antecedents, describe_anchors, pair_features
from coref_transforms.analysis.windows import UNKNOWN_START, Longs, Subwords, Window
from coref_transforms.training.encoder.bfloat16 import in_bfloat16
from coref_transforms.training.encoder.body import Body, SlicedDropout, load_pretrained
from coref_transforms.training.encoder.heads import (
    IMPOSSIBLE,
    EdgePointers,
    LinkScorer,
    Places,
    WordHeads,
)
from coref_transforms.training.encoder.recipe import Shape
from schemas.analysis import Parse
from schemas.document import Ints

ANCHOR_PROBABILITY = 0.08
_ANCHORS_A_WORD = 0.42


@dataclass
class Reading:
    """One passage's logits, one row a word. Pointers count from the start of the word's window."""

    layout: Layout
    origins: Longs  # the first word of each word's window
    vectors: Tensor
    starts: Tensor
    tags: Tensor
    types: Tensor
    mentions: Tensor  # (words, schemes)
    arcs: Tensor  # (words, window)
    relations: Tensor  # to the head that was given, or else the likeliest
    links: Tensor
    sentences: Ints  # as the network takes them to be
    parse: Parse  # as the network takes it to be
    pointers: dict[int, EdgePointers]  # each window's, by its first word
    places: Places

    def likely_anchors(self) -> Ints:
        best = self.mentions.detach().amax(1).sigmoid().cpu().numpy()
        ranked = np.argsort(-best)[: max(8, int(_ANCHORS_A_WORD * len(best)))]
        return np.sort(ranked[best[ranked] > ANCHOR_PROBABILITY]).astype(np.int32)


class Network(nn.Module):
    def __init__(self, shape: Shape, cache: Path | None = None) -> None:
        super().__init__()
        self.shape = shape
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.tokenizer = load_pretrained(transformers.AutoTokenizer, shape.base).backend_tokenizer
        self.subwords = Subwords(self.tokenizer, shape.subwords_per_word)
        self.body = Body(shape, self.subwords, cache)
        self.heads = WordHeads(self.body.width, shape)
        self.scorer = LinkScorer(shape)
        self.mimic: nn.Linear | None = None  # to a teacher's vectors; only training uses it

    def continue_as(self, shape: Shape) -> None:
        """Take on a shape that has the same weights."""
        self.shape = shape
        self.body.set_light_roles(shape.light_subwords)
        for module in self.modules():
            if isinstance(module, SlicedDropout):
                module.p = shape.dropout

    def mimic_vectors_of(self, width: int) -> None:
        """A network that continues its training keeps the layer that it has."""
        if self.mimic is None or self.mimic.out_features != width:
            self.mimic = nn.Linear(self.body.width, width).to(self.heads.rates.device)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.heads.rates.device)

    def read(
        self,
        layouts: Sequence[Layout],
        windows: Sequence[Sequence[Window]],
        given_heads: Sequence[Ints | None],
    ) -> list[Reading]:
        flat = [window for own in windows for window in own]
        device = self.heads.rates.device
        with in_bfloat16(device):
            vectors = self.body.read(flat)
        known = self.body.padded([window.known_starts for window in flat], 1)
        real = self.body.padded([np.ones_like(window.positions) for window in flat]) > 0
        vectors = vectors * real[..., None]
        places = self.heads.places(vectors.shape[1])
        scores = self.heads(vectors, known, places)
        by_window = map(EdgePointers, *(each.unbind() for each in scores.pointers))

        likeliest = scores.arcs.argmax(2)
        given = self.body.padded(
            [
                _heads_in_window(heads, window)
                for heads, own in zip(given_heads, windows, strict=True)
                for window in own
            ]
        )
        relations = self.heads.relations(scores, torch.where(given >= 0, given, likeliest))
        is_start = torch.where(known == UNKNOWN_START, scores.starts > 0, known > 0)
        is_start[:, 0] = True
        columns = (vectors, scores.starts, scores.tags, scores.types, scores.mentions, scores.arcs)
        columns += (relations, scores.links, is_start, likeliest)  # type: ignore[assignment]
        lengths = [len(layout) for layout in layouts]
        rows = real.flatten().nonzero()[:, 0]
        split = [column.flatten(0, 1).index_select(0, rows).split(lengths) for column in columns]
        readings = []
        for layout, own, (*logits, starts, arcs) in zip(
            layouts, windows, zip(*split, strict=True), strict=True
        ):
            origins = np.repeat([w.start for w in own], [w.end - w.start for w in own])
            heads = arcs.cpu().numpy() + origins
            heads[heads == np.arange(len(heads))] = -1
            parse = Parse(_best(logits[2]), heads.astype(np.int32), _best(logits[6]))
            sentences = starts.cumsum(0).int().cpu().numpy()
            pointers = {window.start: next(by_window) for window in own}
            reading = Reading(layout, origins, *logits, sentences, parse, pointers, places)  # type: ignore
            readings.append(reading)
        return readings

    def edges(self, reading: Reading, words: Longs) -> Tensor:
        """The logits of these ascending words' edges, as (2, schemes, words, window)."""
        schemes, origins = self.tensor(np.arange(len(self.shape.schemes))), reading.origins[words]
        parts = [
            self.heads.edges(own, reading.places, self.tensor(words[origins == at] - at), schemes)
            for at, own in reading.pointers.items()
        ]
        return torch.cat(parts, 2)

    def link(self, reading: Reading, anchors: Ints) -> tuple[Longs, Tensor]:
        """Each anchor's possible antecedents, and their log probabilities.

        These have the shape (anchors, 1 + antecedents, schemes), with "none" first.
        """
        parse = reading.parse
        table = describe_anchors(
            anchors, reading.layout, reading.sentences, parse.tags, parse.heads
        )
        vectors = reading.links[self.tensor(anchors).long()]
        choices = choose_antecedents(
            table, range(len(anchors)), vectors.detach().cpu().numpy(), self.shape.antecedents
        )
        later, column = np.nonzero(choices >= 0)
        earlier = choices[later, column]
        features = pair_features(table, later, earlier)
        scores = self.scorer(vectors, *map(self.tensor, (later, earlier, features)))
        grid = scores.new_full(
            (len(anchors), 1 + choices.shape[1], len(self.shape.schemes)), IMPOSSIBLE
        )
        grid[:, 0] = 0
        grid[self.tensor(later), self.tensor(column + 1)] = scores
        return choices, grid.log_softmax(1)


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def _heads_in_window(heads: Ints | None, window: Window) -> Longs:
    size = window.end - window.start
    if heads is None:
        return np.full(size, -1)
    own = heads[window.start : window.end].astype(np.int64)
    inner = np.where(own < 0, np.arange(size), own - window.start)
    return np.where(inner < size, inner, -1)


def _best(logits: Tensor) -> Ints:
    return logits.argmax(-1).int().cpu().numpy()
