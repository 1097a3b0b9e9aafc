"""Facts, and every decoder's obedience to them, whatever the scores."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.decoders import DecoderSettings
from coref_transforms.decoders.dispatch import run_ilp
from coref_transforms.decoders.easy_first import Actions, easy_first
from coref_transforms.decoders.linking import aggressive_merge, closure
from coref_transforms.features import PairWindows
from coref_transforms.features.facts import Facts
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures
from coref_transforms.features.selection import window_pairs
from tests.builders import table_of
from tests.features.test_local import ANN

COUNT = 7
PAIRS = window_pairs(table_of(*[ANN] * COUNT), PairWindows(name_to_name=2, name=2))
ROW = st.integers(0, COUNT - 1)
STATEMENTS = st.lists(st.tuples(st.sampled_from(["tie", "separate", "distinguish"]), ROW, ROW))


def stated(statements):
    facts = Facts(COUNT)
    for verb, one, other in statements:
        if verb == "tie":
            facts.tie(one, other, "")
        elif verb == "separate":
            facts.separate([one], [other])
        else:
            facts.distinguish([one, other])
    return facts


@given(STATEMENTS)
def test_the_earlier_of_two_contradicting_facts_holds(statements):
    labels, apart = list(range(COUNT)), []
    for verb, one, other in statements:
        sides = {labels[one], labels[other]}
        if verb != "tie":
            apart += [(one, other)] * (len(sides) > 1)
        elif all({labels[a], labels[b]} != sides for a, b in apart):
            labels = [min(sides) if label in sides else label for label in labels]
    facts = stated(statements)
    assert facts.groups().tolist() == labels
    barred = [{labels[a], labels[b]} for a, b in apart]
    for one, other in combinations(range(COUNT), 2):
        assert facts.are_apart(one, other) == ({labels[one], labels[other]} in barred)


def by_easy_first(scores, facts):
    actions = Actions(PAIRS, scores, JoinFeatures(PAIRS, scores * 0, facts=facts))
    list(easy_first(actions, scores, np.zeros(len(JOIN_FEATURES)), 0))
    return actions.clusters.chains()


def by_ilp(**options):
    chosen = DecoderSettings(**options)
    return lambda scores, facts: run_ilp(PAIRS, scores, chosen, facts, facts.groups()).chains


DECODE = {
    "easy-first": by_easy_first,
    "links": lambda scores, facts: closure(PAIRS, aggressive_merge(PAIRS, scores, 0), facts),
    "ilp": by_ilp(),
    "ilp, loose-1": by_ilp(ilp_strategy="loose-1"),
    "ilp, loose-2": by_ilp(ilp_strategy="loose-2"),
    "ilp, with no work": by_ilp(ilp_work_limit=0),
}


@pytest.mark.parametrize("name", DECODE)
@settings(max_examples=50)
@given(STATEMENTS, st.integers(0, 10**6))
def test_no_score_outweighs_a_fact(name, statements, seed):
    facts = stated(statements)
    scores = np.random.default_rng(seed).normal(2, 9, len(PAIRS)).astype(np.float32)
    chain_of = {row: chain[0] for chain in DECODE[name](scores, facts) for row in chain}
    assert sorted(chain_of) == list(range(COUNT))
    assert all(chain_of[tie.earlier] == chain_of[tie.later] for tie in facts.ties)
    for one, other in combinations(range(COUNT), 2):
        assert not (facts.are_apart(one, other) and chain_of[one] == chain_of[other])
