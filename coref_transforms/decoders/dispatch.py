"""The one entry to every decoder."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from coref_transforms.decoders.easy_first import Actions, Step, easy_first
from coref_transforms.decoders.ilp import Problem, pose, solve
from coref_transforms.decoders.linking import LINKERS, aggressive_merge, best_first
from coref_transforms.decoders.scoring import JoinModel, Scorers, select_pairs
from coref_transforms.decoders.settings import DecoderSettings
from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Indices
from coref_transforms.features.clusters import chains_of
from coref_transforms.features.joins import JOIN_FEATURES
from coref_transforms.features.local import LocalModel
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.selection import connected_components
from schemas.clustering import Clustering, Join
from schemas.document import Floats

_REASONS = 4
_MENTIONS_A_BUDGET = 1000


def decode(table: MentionTable, scorers: Scorers, settings: DecoderSettings) -> Clustering:
    """Group the mentions into chains, singletons included."""
    if len(table) < 2:
        return Clustering([[mention] for mention in range(len(table))])
    if settings.decoder == "easy-first":
        return _decode_easy_first(table, scorers, settings)
    if settings.decoder == "ilp":
        return _decode_ilp(table, scorers, settings)
    if settings.decoder == "pairwise":
        pairs = select_pairs(table, scorers.feature_set, settings.windows)
        model, scores = scorers.pairwise.local, initial_scores(pairs, scorers, scorers.pairwise)
        links = aggressive_merge(pairs, scores, scorers.pairwise.halt)
    else:
        pairs = select_pairs(table, scorers.feature_set, settings.windows, closed=True)
        model, scores = scorers.maxent, scorers.maxent.scores(pairs)
        threshold = scorers.weights.maxent.tuned.get(settings.decoder, 0.0)
        links = LINKERS[settings.decoder](pairs, scores, threshold)
    clustering = Clustering(closure(pairs, links))
    if settings.explain:
        clustering.joins = _explain(pairs, model, _as_steps(links, scores))
    return clustering


def closure(pairs: Pairs, links: Indices) -> list[list[int]]:
    count = len(pairs.table)
    return chains_of(connected_components(count, pairs.earlier[links], pairs.later[links]))


def initial_scores(pairs: Pairs, scorers: Scorers, model: JoinModel) -> Floats:
    """The score of each JOIN while every mention is still alone."""
    rows = scorers.join_features(pairs, model).at_start(pairs)
    return (rows * model.cluster).sum(axis=1) + model.local.scores(pairs)


def run_easy_first(
    pairs: Pairs, scorers: Scorers, model: JoinModel, halt: float
) -> tuple[Actions, list[Step]]:
    local_scores = model.local.scores(pairs)
    actions = Actions(pairs, local_scores, scorers.join_features(pairs, model))
    return actions, list(easy_first(actions, local_scores, model.cluster, halt))


def pose_ilp(pairs: Pairs, log_odds: Floats, settings: DecoderSettings) -> Problem:
    strategy, threshold = settings.ilp_strategy, settings.ilp_threshold
    return pose(len(pairs.table), pairs.earlier, pairs.later, log_odds, strategy, threshold)


def _decode_easy_first(
    table: MentionTable, scorers: Scorers, settings: DecoderSettings
) -> Clustering:
    model = scorers.easy_first
    pairs = select_pairs(table, scorers.feature_set, settings.windows)
    actions, steps = run_easy_first(pairs, scorers, model, model.halt)
    joins = _explain(pairs, model.local, steps, model.cluster) if settings.explain else []
    return Clustering(actions.clusters.chains(), joins)


def _decode_ilp(table: MentionTable, scorers: Scorers, settings: DecoderSettings) -> Clustering:
    start = np.zeros(len(table), np.intp)
    for chain in _decode_easy_first(table, scorers, settings).chains:
        start[chain] = chain[0]
    pairs = select_pairs(table, scorers.feature_set, settings.windows, closed=True)
    log_odds = scorers.maxent.scores(pairs) - scorers.weights.maxent.tuned.get("ilp", 0.0)
    problem = pose_ilp(pairs, log_odds, settings)
    limit = settings.ilp_work_limit * math.ceil(len(table) / _MENTIONS_A_BUDGET)
    solution = solve(problem, start, limit)
    labels = problem.closure(solution.linked)
    clustering = Clustering(chains_of(labels), hit_work_limit=not solution.proven)
    if settings.explain:
        inside = np.where(pairs.same(labels), log_odds, -np.inf)
        steps = _as_steps(best_first(pairs, inside, -np.inf), log_odds)
        clustering.joins = _explain(pairs, scorers.maxent, steps)
    return clustering


def _as_steps(links: Indices, scores: Floats) -> list[Step]:
    ranked = links[np.argsort(-scores[links], kind="stable")].tolist()
    return [Step(pair, float(scores[pair]), ()) for pair in ranked]


def _explain(
    pairs: Pairs, local: LocalModel, steps: Sequence[Step], cluster: np.ndarray | None = None
) -> list[Join]:
    joined = pairs.take(np.array([step.pair for step in steps], np.intp))
    joins = []
    for number, (step, row) in enumerate(zip(steps, local.contributions(joined), strict=True)):
        shares = list(zip(local.columns, row.tolist(), strict=True))
        if cluster is not None:
            shares += zip(JOIN_FEATURES, (cluster * step.features).tolist(), strict=True)
        ends = int(joined.earlier[number]), int(joined.later[number])
        joins.append(Join(*ends, number + 1, step.score, _strongest(shares)))
    return joins


def _strongest(shares: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    # What fires on nearly every join explains none.
    telling = [(name, share) for name, share in shares if share > 0 and "Compatible" not in name]
    return sorted(telling, key=lambda reason: -reason[1])[:_REASONS]
