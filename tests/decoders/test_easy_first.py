from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.decoders.easy_first import Actions, easy_first
from coref_transforms.decoders.linking import LINKERS
from coref_transforms.features import PairWindows
from coref_transforms.features.clusters import Clusters
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures
from coref_transforms.features.selection import window_pairs
from tests.builders import table_of
from tests.features import test_local as some

SENTENCES = [some.ANN, some.BOB, some.ANN_LEE, some.LEE, some.SHE, some.HE, some.IT, some.ME]
SENTENCES += [some.A_DOG, some.DOGS, some.NESTED, some.SAW_HER, some.SUBJECT, f"@A {some.ME}"]


def algorithm_1(pairs, local, features, weights, halt):
    """Score every action afresh at every step."""
    clusters = Clusters(pairs.table)
    ends = list(zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True))
    while True:
        best = (halt, 1, None, None)
        owner = clusters.of_mention
        for one, other in combinations(sorted(set(owner)), 2):
            between = [n for n, (a, b) in enumerate(ends) if {owner[a], owner[b]} == {one, other}]
            if between:
                pair = max(between, key=lambda n: local[n])
                row = features.row(clusters.sets[one], clusters.sets[other])
                best = max(best, ((row * weights).sum() + local[pair], -pair, one, other))
        if best[2] is None:
            return clusters.chains()
        clusters.join(*best[2:])


@settings(max_examples=60)
@given(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=14), st.integers(0, 10**6))
def test_the_queue_equals_the_literal_algorithm(sentences, seed):
    random = np.random.default_rng(seed)
    pairs = window_pairs(table_of(*sentences), PairWindows(name_to_name=5, pronoun=2))
    local = random.normal(size=len(pairs)).astype(np.float32)
    features = JoinFeatures(pairs, random.random(len(pairs)) / 3)
    weights, halt = random.normal(size=len(JOIN_FEATURES)), random.normal() * 3 - 2
    actions = Actions(pairs, local, features)
    list(easy_first(actions, local, weights, halt))
    assert actions.clusters.chains() == algorithm_1(pairs, local, features, weights, halt)


def test_an_early_join_forbids_a_later_one():
    pairs = window_pairs(table_of(some.ANN_LEE, some.BOB_LEE, some.LEE), PairWindows())
    local = np.array([-9, 1, 2], np.float32)  # Lee could be either
    weights = -9.0 * (np.array(JOIN_FEATURES) == "PersonNameConflict")
    actions = Actions(pairs, local, JoinFeatures(pairs, local * 0))
    assert [step.pair for step in easy_first(actions, local, weights, 0)] == [2]
    assert actions.clusters.chains() == [[0], [1, 2]]


@pytest.mark.parametrize(
    ("name", "antecedents"),
    [("closest-first", [1]), ("best-first", [0]), ("aggressive-merge", [0, 1])],
)
def test_the_baseline_clusterers_differ_in_their_choice(name, antecedents):
    pairs = window_pairs(table_of(*[some.ANN] * 4), PairWindows())
    scores = np.array([-1, -1, -1, 2, 1, -1], np.float32)
    links = LINKERS[name](pairs, scores, 0)
    assert (pairs.earlier[links].tolist(), set(pairs.later[links])) == (antecedents, {3})
