"""The one entry to every decoder."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from coref_transforms.decoders.easy_first import Actions, Step, easy_first
from coref_transforms.decoders.ilp import Problem, pose, solve, under_facts
from coref_transforms.decoders.linking import (
    LINKERS,
    aggressive_merge,
    best_first,
    closure,
    surest_first,
)
from coref_transforms.decoders.scoring import JoinModel, Scorers, select_pairs
from coref_transforms.decoders.settings import DecoderSettings
from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Indices
from coref_transforms.features.facts import Facts
from coref_transforms.features.joins import JOIN_FEATURES
from coref_transforms.features.local import LocalModel
from coref_transforms.features.pairs import Pairs
from schemas.clustering import Clustering, Join
from schemas.document import Floats

_REASONS = 4
_MENTIONS_A_BUDGET = 1000


def decode(table: MentionTable, scorers: Scorers, settings: DecoderSettings) -> Clustering:
    """Group the mentions into chains, singletons included."""
    if len(table) < 2:
        return Clustering([[mention] for mention in range(len(table))])
    decoders = {"easy-first": _decode_easy_first, "ilp": _decode_ilp}
    clustering = decoders.get(settings.decoder, _decode_by_links)(table, scorers, settings)
    if settings.explain:
        clustering.joins = _after_ties(scorers.facts(table), clustering.joins)
    return clustering


def _decode_by_links(
    table: MentionTable, scorers: Scorers, settings: DecoderSettings
) -> Clustering:
    if settings.decoder == "pairwise":
        pairs = select_pairs(table, scorers.feature_set, settings.windows)
        model, scores = scorers.pairwise.local, initial_scores(pairs, scorers, scorers.pairwise)
        links = aggressive_merge(pairs, scores, scorers.pairwise.halt)
    else:
        pairs = select_pairs(table, scorers.feature_set, settings.windows, closed=True)
        model, scores = scorers.maxent, scorers.maxent.scores(pairs)
        threshold = scorers.weights.maxent.tuned.get(settings.decoder, 0.0)
        links = LINKERS[settings.decoder](pairs, scores, threshold)
    clustering = Clustering(closure(pairs, surest_first(links, scores), scorers.facts(table)))
    if settings.explain:
        clustering.joins = _explain(pairs, model, _as_steps(links, scores))
    return clustering


def initial_scores(pairs: Pairs, scorers: Scorers, model: JoinModel) -> Floats:
    """The score of each JOIN before any is made."""
    rows = scorers.join_features(pairs, model).at_start(pairs)
    return (rows * model.cluster).sum(axis=1) + model.local.scores(pairs)


def run_easy_first(
    pairs: Pairs, scorers: Scorers, model: JoinModel, halt: float
) -> tuple[Actions, list[Step]]:
    local_scores = model.local.scores(pairs)
    actions = Actions(pairs, local_scores, scorers.join_features(pairs, model))
    return actions, list(easy_first(actions, local_scores, model.cluster, halt))


def run_ilp(
    pairs: Pairs, log_odds: Floats, settings: DecoderSettings, facts: Facts, start: Indices
) -> Clustering:
    """`start` gives each mention's chain in some solution that obeys the facts."""
    problem = under_facts(pose_ilp(pairs, log_odds, settings), facts)
    limit = settings.ilp_work_limit * math.ceil(problem.count / _MENTIONS_A_BUDGET)
    solution = solve(problem, start, limit)
    links = surest_first(np.flatnonzero(solution.linked), problem.gains)
    chains = closure(Pairs(pairs.table, problem.earlier, problem.later), links, facts)
    return Clustering(chains, hit_work_limit=not solution.proven, components=solution.components)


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
    start = _labels(_decode_easy_first(table, scorers, replace(settings, explain=False)).chains)
    pairs = select_pairs(table, scorers.feature_set, settings.windows, closed=True)
    log_odds = scorers.maxent.scores(pairs) - scorers.weights.maxent.tuned.get("ilp", 0.0)
    clustering = run_ilp(pairs, log_odds, settings, scorers.facts(table), start)
    if settings.explain:
        inside = np.where(pairs.same(_labels(clustering.chains)), log_odds, -np.inf)
        steps = _as_steps(best_first(pairs, inside, -np.inf), log_odds)
        clustering.joins = _explain(pairs, scorers.maxent, steps)
    return clustering


def _labels(chains: Sequence[Sequence[int]]) -> Indices:
    labels = np.zeros(sum(map(len, chains)), np.intp)
    for chain in chains:
        labels[chain] = chain[0]
    return labels


def _as_steps(links: Indices, scores: Floats) -> list[Step]:
    return [Step(pair, float(scores[pair]), ()) for pair in surest_first(links, scores).tolist()]


def _after_ties(facts: Facts, joins: Sequence[Join]) -> list[Join]:
    """A tie is a join that nothing could outweigh."""
    ties = [Join(one, other, 0, math.inf, [(why, math.inf)]) for one, other, why in facts.ties]
    return [replace(join, step=step) for step, join in enumerate([*ties, *joins], 1)]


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
