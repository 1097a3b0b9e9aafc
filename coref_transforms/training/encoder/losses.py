"""The loss of one passage, summed over its words and anchors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coref_transforms.analysis.heads import span_anchors, span_heads
from coref_transforms.analysis.layout import changes
from coref_transforms.analysis.pairs import ROUGH_SCALE, ROUGH_WIDTH, distance_penalties
from coref_transforms.analysis.windows import Longs
from coref_transforms.training.encoder.heads import IMPOSSIBLE
from coref_transforms.training.encoder.network import Network, Reading
from coref_transforms.training.encoder.partial import seldom_anaphoric
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.predictions import Prediction
from coref_transforms.training.encoder.recipe import Scheme
from coref_transforms.training.encoder.targets import Targets, gold_targets, taught_targets
from schemas.analysis import Parse
from schemas.document import Ints

WEIGHTS = {
    "starts": 0.7,
    "tags": 0.2,
    "arcs": 0.3,
    "relations": 0.2,
    "types": 0.3,
    "mentions": 0.7,
    "edges": 0.5,
    "links": 1.0,
    "partial": 1.0,
    "rough": 0.25,
    "verdicts": 3.0,
    "vectors": 1.5,
}
_LEAST_LOG = -60.0  # on a CPU, `exp` is many times slower where it underflows


def passage_losses(
    network: Network,
    reading: Reading,
    passage: Passage,
    prediction: Prediction | None,
    rules: Sequence[Scheme],
    random: np.random.Generator,
) -> dict[str, Tensor]:
    """Gold labels come first, and the teacher's fill in for those that the passage lacks."""
    losses: dict[str, Tensor] = defaultdict(lambda: reading.starts.new_zeros(()))
    known_parse = passage.parse or (prediction.parse if prediction else None)
    losses |= _word_losses(network, reading, passage, prediction, known_parse)

    # A corpus without syntax gets its anchors from the network's own parse.
    parse = known_parse or reading.parse
    schemes: dict[int, tuple[Targets, float]] = {}
    for index, scheme in enumerate(network.shape.schemes):
        if scheme in passage.chains:
            schemes[index] = gold_targets(passage.chains[scheme], parse), 1.0
        elif prediction:
            schemes[index] = taught_targets(prediction, index, random), rules[index].taught_weight
    judged = np.array([pair[:2] for pair in passage.verdicts], np.int32).reshape(-1, 2)
    judged = span_heads(judged, parse.heads, parse.relations)
    needed = [np.flatnonzero(targets.mentions > 0.4) for targets, _ in schemes.values()]
    labelled = gold_targets(passage.partial_chains, parse).clusters[0]
    needed.append(np.flatnonzero(labelled >= 0))
    anchors = np.unique(np.concatenate([reading.likely_anchors(), judged, *needed]))
    anchors = anchors.astype(np.int32)

    for index, (targets, weight) in schemes.items():
        losses["mentions"] += weight * functional.binary_cross_entropy_with_logits(
            reading.mentions[:, index], network.tensor(targets.mentions), reduction="sum"
        )
    if schemes:
        losses["edges"] = _edge_loss(network, reading, schemes)
    if len(anchors) < 2:
        return losses

    choices, links = network.link(reading, anchors)
    for index, (targets, weight) in schemes.items():
        clusters = targets.clusters[:, anchors]
        losses["links"] += weight * _link_loss(network, choices, links[..., index], clusters)
    if schemes:
        clusters = np.stack([targets.clusters[0, anchors] for targets, _ in schemes.values()])
        losses["rough"] = _rough_loss(network, reading, anchors, clusters)
    if passage.partial_chains:
        clusters = labelled[anchors]
        optional = seldom_anaphoric(passage.layout, parse)[anchors]
        for index, rule in enumerate(rules):
            if rule.partial_links != "none":
                may_open = optional & (rule.partial_links == "definite")
                own = links[..., index]
                losses["partial"] += _partial_loss(network, choices, own, clusters, may_open)
        losses["rough"] += _rough_loss(network, reading, anchors, clusters[None], clusters >= 0)
    if passage.verdicts:
        rows = np.searchsorted(anchors, judged).reshape(-1, 2)
        answers = np.array([same for *_, same in passage.verdicts], np.float32)
        losses["verdicts"] = _verdict_loss(network, choices, links, rows, answers)
    return losses


def _word_losses(
    network: Network,
    reading: Reading,
    passage: Passage,
    prediction: Prediction | None,
    parse: Parse | None,
) -> dict[str, Tensor]:
    def classify(logits: Tensor, classes: np.ndarray, unknown: int = -1) -> Tensor:
        wanted = network.tensor(classes).long()
        return functional.cross_entropy(logits, wanted, reduction="sum", ignore_index=unknown)

    losses = {}
    sentences = (
        prediction.sentences if prediction and passage.sentences is None else passage.sentences
    )
    if sentences is not None:
        losses["starts"] = functional.binary_cross_entropy_with_logits(
            reading.starts, network.tensor(changes(sentences)).float(), reduction="sum"
        )
    if parse is not None:
        words = np.arange(len(parse.heads))
        heads = np.where(parse.heads < 0, words, parse.heads)
        losses["tags"] = classify(reading.tags, parse.tags, unknown=0)
        losses["arcs"] = _pointer_losses(network, reading, reading.arcs, words, heads).sum()
        losses["relations"] = classify(reading.relations, parse.relations)
    types = np.full(len(reading.origins), -1)
    if passage.types:
        parse = parse or reading.parse
        spans = np.array(list(passage.types), np.int32)
        numbers = {name: number for number, name in enumerate(network.shape.type_names)}
        wanted = [numbers.get(name, -1) for name in passage.types.values()]
        types[span_anchors(spans, parse.heads, parse.relations)] = wanted
    elif prediction:
        types = np.where(prediction.mentions.max(1) > 0.5, prediction.types, -1)
    losses["types"] = classify(reading.types, types)
    return losses


def _edge_loss(
    network: Network, reading: Reading, schemes: dict[int, tuple[Targets, float]]
) -> Tensor:
    weights = np.zeros((len(network.shape.schemes), len(reading.origins)), np.float32)
    wanted = np.zeros((2, *weights.shape), np.int64)
    for index, (targets, weight) in schemes.items():
        weights[index] = weight * (targets.mentions > 0.3)
        wanted[:, index] = (targets.spans - [0, 1]).T.clip(min=0)
    words = np.flatnonzero(weights.any(0))
    logits = network.edges(reading, words)
    each = _pointer_losses(network, reading, logits, words, wanted[..., words])
    return (each * network.tensor(weights[:, words])).sum()


def _pointer_losses(
    network: Network, reading: Reading, logits: Tensor, words: Longs, wanted: np.ndarray
) -> Tensor:
    """One for each of `wanted`. It is 0 where that lies in another window or sentence."""
    reachable = reading.sentences[words] == reading.sentences[wanted]
    columns = network.tensor(np.where(reachable, wanted - reading.origins[words], -1)).long()
    each = functional.cross_entropy(
        logits.flatten(0, -2), columns.flatten(), reduction="none", ignore_index=-1
    )
    return (each * (each < -IMPOSSIBLE / 2)).view(columns.shape)


def _link_loss(network: Network, choices: Longs, links: Tensor, clusters: Ints) -> Tensor:
    """Any antecedent in the right cluster will do; "none" is right only where there is none."""
    right = (clusters[:, choices] == clusters[..., None]) & (choices >= 0)
    right &= clusters[..., None] >= 0
    right = np.concatenate([~right.any(2, keepdims=True), right], axis=2)
    # An anchor whose antecedents were all pruned teaches nothing about "none".
    opens = np.zeros(clusters.shape, bool)
    for sample, own in zip(opens, clusters, strict=True):
        sample[np.unique(own, return_index=True)[1]] = True
    counted = network.tensor(~right[..., 0] | opens | (clusters < 0))
    each = _loss_of_any(links, network.tensor(right))
    return (each * counted).sum() / len(clusters)


def _loss_of_any(log_probabilities: Tensor, right: Tensor) -> Tensor:
    return -(log_probabilities.clamp(min=_LEAST_LOG).exp() * right).sum(-1).log()


def _partial_loss(
    network: Network, choices: Longs, links: Tensor, clusters: Ints, may_open: np.ndarray
) -> Tensor:
    """The link loss among labelled anchors. The others are neither right nor wrong."""
    opens = np.zeros(len(clusters), bool)
    opens[np.unique(clusters, return_index=True)[1]] = True
    known = (choices >= 0) & (clusters[choices] >= 0)
    right = np.column_stack([opens | may_open, known & (clusters[choices] == clusters[:, None])])
    known = np.column_stack([np.ones_like(opens), known])
    among, wanted = ((links + IMPOSSIBLE * network.tensor(~a)).logsumexp(1) for a in (known, right))
    return ((among - wanted) * network.tensor((clusters >= 0) & right.any(1))).sum()


def _rough_loss(
    network: Network,
    reading: Reading,
    anchors: Ints,
    clusters: Ints,
    rivals: np.ndarray | bool = True,
) -> Tensor:
    """Teaches the pruning step to rank a true antecedent first among the earlier `rivals`."""
    vectors = reading.links[network.tensor(anchors).long()]
    rough = vectors[:, :ROUGH_WIDTH] @ vectors[:, ROUGH_WIDTH : 2 * ROUGH_WIDTH].T * ROUGH_SCALE
    penalties = np.where(rivals, distance_penalties(range(len(anchors)), 0), np.float32(np.inf))
    right = ((clusters[:, None] == clusters[..., None]) & (clusters[..., None] >= 0)).any(0)
    right &= np.isfinite(penalties)
    rows = np.flatnonzero(right.any(1))
    logits = rough[network.tensor(rows)] - network.tensor(np.minimum(penalties[rows], -IMPOSSIBLE))
    return _loss_of_any(logits.log_softmax(1), network.tensor(right[rows])).sum()


def _verdict_loss(
    network: Network, choices: Longs, links: Tensor, rows: Longs, answers: np.ndarray
) -> Tensor:
    """Cross-entropy on the probability that two anchors end in one chain, by any path."""
    count, schemes = int(rows.max()) + 1, links.shape[2]
    columns = network.tensor(np.maximum(choices[:count], 0))
    chosen = links[:count, 1:].exp().permute(2, 0, 1)
    direct = links.new_zeros(schemes, count, count)
    direct = direct.scatter_add(2, columns.expand(schemes, -1, -1), chosen)
    together = links.new_ones(schemes, 1, 1)
    for row in range(1, count):
        new = direct[:, row : row + 1, :row] @ together
        last = functional.pad(new, (0, 1), value=1.0)
        together = torch.cat([torch.cat([together, new.transpose(1, 2)], 2), last], 1)
    found = together[:, rows[:, 0], rows[:, 1]].clamp(0, 1) * 0.998 + 0.001
    wanted = network.tensor(answers).expand_as(found)
    return functional.binary_cross_entropy(found, wanted, reduction="sum") / schemes
