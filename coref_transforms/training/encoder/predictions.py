"""What a network predicts for a passage, kept so that another can learn from it."""

from __future__ import annotations

import dataclasses
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from coref_transforms.analysis.heads import break_cycles
from coref_transforms.analysis.windows import make_windows
from coref_transforms.training.encoder.network import ANCHOR_PROBABILITY, Network
from coref_transforms.training.encoder.passage import Passage
from schemas.analysis import Parse
from schemas.document import Floats, Ints


@dataclass
class Prediction:
    sentences: Ints
    tags: Ints
    heads: Ints
    relations: Ints
    types: Ints
    mentions: Floats  # (words, schemes) probabilities
    spans: Ints  # (words, schemes, 2) the span that each word would anchor, if it is likely to
    anchors: Ints
    choices: Ints  # (anchors, antecedents) rows of `anchors`
    links: Floats  # (anchors, 1 + antecedents, schemes) log probabilities, "none" first
    vectors: np.ndarray  # (words, width) float16

    @property
    def parse(self) -> Parse:
        return Parse(self.tags, self.heads, self.relations)

    def save(self, path: Path) -> None:
        unfinished = path.with_suffix(f".{os.getpid()}.npz")
        np.savez(unfinished, **dataclasses.asdict(self))
        unfinished.replace(path)

    @classmethod
    def load(cls, path: Path) -> Prediction:
        with np.load(path) as arrays:
            return cls(**arrays)


@torch.no_grad()
def predict(network: Network, passage: Passage) -> Prediction:
    network.eval()
    shape = network.shape
    windows = make_windows(passage.layout, network.subwords, shape.window, shape.overlap)
    (reading,) = network.read([passage.layout], [windows], [None])
    anchors = reading.likely_anchors()
    choices, links = np.zeros((0, 0), np.int64), torch.zeros(0, 1, reading.mentions.shape[1])
    if len(anchors):
        choices, links = network.link(reading, anchors)
    mentions = reading.mentions.sigmoid().cpu().numpy()
    words = np.flatnonzero(mentions.max(1) > ANCHOR_PROBABILITY)
    spans = np.tile(np.arange(len(mentions))[:, None, None], (1, mentions.shape[1], 2))
    edges = network.edges(reading, words).argmax(3).cpu().numpy()
    spans[words] = (edges + reading.origins[words]).T
    return Prediction(
        sentences=reading.sentences,
        tags=reading.parse.tags,
        heads=break_cycles(reading.parse.heads),
        relations=reading.parse.relations,
        types=reading.types.argmax(1).int().cpu().numpy(),
        mentions=mentions,
        spans=(spans + [0, 1]).astype(np.int32),
        anchors=anchors,
        choices=choices.astype(np.int32),
        links=links.cpu().numpy(),
        vectors=reading.vectors.half().cpu().numpy(),
    )


def follow_links(choices: Ints, picks: np.ndarray) -> Ints:
    """Each anchor's cluster, named by its first anchor, given one pick a row (0 for none)."""
    rows = np.arange(len(choices))
    clusters = np.concatenate([rows[:, None], choices], axis=1)[rows, picks]
    while not np.array_equal(clusters, roots := clusters[clusters]):
        clusters = roots
    return clusters.astype(np.int32)
