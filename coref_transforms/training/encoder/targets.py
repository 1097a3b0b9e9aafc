"""What the network should predict under one scheme, from gold chains or from a teacher."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from coref_transforms.analysis.heads import span_anchors
from coref_transforms.training.encoder.predictions import Prediction, follow_links
from schemas.analysis import Parse
from schemas.document import Floats, Ints, Span

_SAMPLES = 6
_TEMPERATURE = 0.7  # below 1, because one unlikely link spoils a whole sampled chain


@dataclass
class Targets:
    """One entry a word."""

    mentions: Floats  # the probability that it anchors a mention
    spans: Ints  # (words, 2)
    clusters: Ints  # (samples, words); -1 where it anchors nothing


def gold_targets(chains: list[list[Span]], parse: Parse) -> Targets:
    """Where two mentions have one anchor, the one in the longer chain keeps it."""
    count = len(parse.heads)
    targets = Targets(
        np.zeros(count, np.float32), np.zeros((count, 2), np.int32), np.full((1, count), -1)
    )
    ranked = sorted(
        (min(len(chain), 2), end - start, start, end, number)
        for number, chain in enumerate(chains)
        for start, end in chain
    )
    rows = np.array(ranked, np.int32).reshape(-1, 5)
    anchors = span_anchors(rows[:, 2:4], parse.heads, parse.relations)
    targets.mentions[anchors] = 1
    targets.spans[anchors] = rows[:, 2:4]
    targets.clusters[0, anchors] = rows[:, 4]
    return targets


def taught_targets(prediction: Prediction, scheme: int, random: np.random.Generator) -> Targets:
    """Soft targets: several clusterings drawn from the teacher's link probabilities."""
    clusters = np.full((_SAMPLES, len(prediction.heads)), -1, np.int32)
    logits = prediction.links[..., scheme] / _TEMPERATURE
    for sample in clusters:
        picks = (logits + random.gumbel(size=logits.shape)).argmax(1)
        sample[prediction.anchors] = follow_links(prediction.choices, picks)
    return Targets(prediction.mentions[:, scheme], prediction.spans[:, scheme], clusters)
