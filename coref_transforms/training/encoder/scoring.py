"""Dev scores during training, from each anchor's best antecedent and no decoder."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coref_transforms.metrics import Counts, count_document, scores
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.predictions import Prediction, follow_links, predict
from coref_transforms.training.encoder.targets import gold_targets
from schemas.document import Span


def dev_scores(network: Network, passages: Sequence[Passage]) -> dict[str, float]:
    """CoNLL F1 without singletons for each scheme, and the accuracy of the other labels."""
    counts: dict[str, Counts] = defaultdict(Counts)
    hits: dict[str, list[bool]] = defaultdict(list)
    for passage in passages:
        prediction = predict(network, passage)
        for scheme, chains in passage.chains.items():
            found = _chains(prediction, network.shape.schemes.index(scheme))
            counts[scheme] += count_document(chains, found, metrics=["conll"])
        if passage.partial_chains:
            counts["partial"] += count_document(
                *_among_heads(passage, prediction), metrics=["conll"]
            )
        if passage.parse:
            attached = prediction.heads == passage.parse.heads
            hits["tags"] += (prediction.tags == passage.parse.tags).tolist()
            hits["arcs"] += attached.tolist()
            labelled = attached & (prediction.relations == passage.parse.relations)
            hits["labelled_arcs"] += labelled.tolist()
        for pronoun, name, same in passage.verdicts:
            chain = next((chain for chain in _chains(prediction, 0) if pronoun in chain), [])
            linked = any(start <= name[1] - 1 < end <= name[1] + 1 for start, end in chain)
            hits["verdicts"].append(linked == same)
    result = {scheme: scores(total)["conll"]["f1"] for scheme, total in counts.items()}
    result |= {name: float(np.mean(values)) for name, values in hits.items()}
    return {name: round(value, 4) for name, value in result.items()}


def _among_heads(
    passage: Passage, prediction: Prediction
) -> tuple[list[list[Span]], list[list[Span]]]:
    """The gold chains and the first scheme's, over the anchors that the corpus labels."""
    gold = gold_targets(passage.partial_chains, prediction.parse).clusters[0]
    found = np.full(len(gold), -1)
    found[prediction.anchors] = follow_links(prediction.choices, prediction.links[..., 0].argmax(1))
    found[gold < 0] = -1
    key, response = (
        [[(word, word + 1) for word in np.flatnonzero(side == n).tolist()] for n in {*side} - {-1}]
        for side in (gold, found)
    )
    return key, response


def _chains(prediction: Prediction, scheme: int) -> list[list[Span]]:
    clusters = follow_links(prediction.choices, prediction.links[..., scheme].argmax(1))
    spans = map(tuple, prediction.spans[prediction.anchors, scheme].tolist())
    chains: dict[int, list[Span]] = defaultdict(list)
    for span, cluster in dict(zip(spans, clusters.tolist(), strict=True)).items():
        chains[cluster].append(span)  # type: ignore[arg-type]
    return list(chains.values())
