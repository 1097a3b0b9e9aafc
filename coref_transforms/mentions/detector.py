"""The maximum-entropy mention detector (Li, Wang and Qi 2011, sections 2.1 and 3.1)."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.analysis.heads import span_heads
from coref_transforms.features.odds import sigmoid
from coref_transforms.knowledge.gathering import needed_spans
from coref_transforms.knowledge.user import find_aliases
from coref_transforms.mentions.candidates import CandidateSpans, encoder_rows, find_candidates
from coref_transforms.mentions.features import ENCODER_SCORES, FEATURES, candidate_features
from coref_transforms.mentions.needed import proper_names, with_needed
from coref_transforms.mentions.view import CandidateView
from coref_transforms.names import Aliases
from schemas.analysis import Analysis
from schemas.clustering import Mentions
from schemas.document import Span
from schemas.errors import CorefbeamError
from schemas.weights import LinearModel

BIAS = "Bias"

_CACHED_DETECTORS = 16
_grouped: dict[int, tuple[dict[str, float], dict[str, dict[str, float]]]] = {}


def detect_mentions(
    analysis: Analysis,
    detector: LinearModel,
    *,
    threshold: float | None = None,
    aliases: Aliases | None = None,
    all_names: bool = False,
) -> Mentions:
    """Keep each phrase's likeliest boundary, where its probability reaches the threshold.

    The user's aliases, and with `all_names` every name, are mentions whatever their probability.
    Beside the encoder's candidates, so is whatever the document's facts speak of.
    """
    candidates = find_candidates(
        analysis,
        syntax=bool(detector.tuned.get("syntactic_candidates", 1)),
        encoder=bool(detector.tuned.get("encoder_candidates", 0)),
    )
    log_odds = score_candidates(candidate_features(analysis, candidates), detector)
    if threshold is None:
        threshold = detector.tuned.get("threshold", 0.5)
    needed = [span for span, _ in find_aliases(analysis, aliases)] if aliases else []
    if detector.tuned.get("encoder_candidates"):
        needed += needed_spans(analysis)
    needed += proper_names(analysis) if all_names else []
    chosen = choose_mentions(candidates, log_odds, threshold)
    return with_needed(analysis, chosen, needed, candidates, sigmoid(log_odds))


def given_mentions(analysis: Analysis, spans: Iterable[Span]) -> Mentions:
    """Describe known spans as mentions. A span that is given twice counts once."""
    ordered = sorted({(start, end) for start, end in spans}, key=lambda span: (span[0], -span[1]))
    row_of = encoder_rows(analysis)
    array = np.array(ordered, dtype=np.int32).reshape(-1, 2)
    return Mentions(
        spans=array,
        heads=np.asarray(span_heads(array, analysis.heads, analysis.relations), dtype=np.int32),
        scores=np.ones(len(ordered), dtype=np.float32),
        candidates=np.array([row_of.get(span, -1) for span in ordered], dtype=np.int32),
    )


def score_candidates(features: CandidateView, detector: LinearModel) -> NDArray[np.float64]:
    """Return the log-odds that each candidate is a mention, with exactly these boundaries."""
    count = len(features.candidates)
    log_odds = np.full(count, detector.weights.get(BIAS, 0.0))
    for name, by_value in weights_by_feature(detector.weights).items():
        if name in ENCODER_SCORES:
            log_odds += by_value[""] * features[name]
        else:
            log_odds += np.fromiter(map(by_value.get, features[name], repeat(0.0)), float, count)
    return log_odds


def choose_mentions(
    candidates: CandidateSpans, log_odds: NDArray[Any], threshold: float
) -> Mentions:
    """Choose among rivals by score; a tie goes to the candidate that was proposed first."""
    probabilities = sigmoid(log_odds).astype(np.float32)
    kept = np.flatnonzero(probabilities >= threshold)
    kept = kept[np.lexsort((-log_odds[kept], candidates.phrases[kept]))]
    kept = kept[_opens_run(candidates.phrases[kept])]

    # Two heads may propose one span.
    spans = candidates.spans[kept].astype(np.int64)
    places = (spans[:, 0] << 32) - spans[:, 1]
    order = np.lexsort((-log_odds[kept], places))
    kept = kept[order[_opens_run(places[order])]]
    return Mentions(
        spans=candidates.spans[kept],
        heads=candidates.heads[kept],
        scores=probabilities[kept],
        candidates=candidates.encoder_rows[kept],
    )


def _opens_run(values: NDArray[Any]) -> NDArray[np.bool_]:
    opens = np.ones(len(values), dtype=bool)
    opens[1:] = values[1:] != values[:-1]
    return opens


def weights_by_feature(weights: dict[str, float]) -> dict[str, dict[str, float]]:
    """Group weights by feature, once a detector: grouping costs more than scoring a document."""
    entry = _grouped.get(id(weights))
    if entry is not None:
        return entry[1]
    grouped: dict[str, dict[str, float]] = {}
    for full_name, weight in sorted(weights.items()):
        name, _, value = full_name.partition("=")
        if name != BIAS:
            grouped.setdefault(name, {})[value] = weight
    for name in grouped:
        if not all(part in FEATURES for part in name.split("&")):
            raise CorefbeamError(
                f"the model's mention detector uses the feature {name!r}, which this version of "
                "corefbeam lacks; upgrade corefbeam, or train the model again"
            )
    if len(_grouped) >= _CACHED_DETECTORS:
        _grouped.clear()
    # Holding the weights keeps their id from passing to another object.
    _grouped[id(weights)] = (weights, grouped)
    return grouped
