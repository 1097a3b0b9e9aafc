import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_transforms.features import PairWindows
from coref_transforms.features.joins import JoinFeatures
from coref_transforms.features.selection import window_pairs
from coref_transforms.metrics import count_document, scores
from coref_transforms.training.detector import control_ratio
from coref_transforms.training.examples import Example
from coref_transforms.training.judge import Judge
from coref_transforms.training.maxent import Prior, fit_maxent
from coref_transforms.training.pair_model import choose_instances
from coref_transforms.training.perceptron import (
    Episode,
    Perceptron,
    PerceptronSettings,
    on_policy_pass,
)
from coref_transforms.training.selection import gain_ratio, select_forward
from tests.builders import table_of
from tests.features.test_local import ANN, BOB, HE, SHE


def example_of(sentences, chains):
    table = table_of(*sentences)
    spans = list(map(tuple, table.mentions.spans.tolist()))
    return Example(table, [[spans[mention] for mention in chain] for chain in chains])


@pytest.mark.parametrize(
    ("method", "antecedents"),
    [("mccarthy-lehnert", [0, 1, 2, 3]), ("soon", [2, 3]), ("ng-cardie", [0, 1, 3])],
)
def test_each_method_chooses_its_own_instances(method, antecedents):
    example = example_of([ANN, BOB, SHE, HE, ANN], [[0, 2, 4]])
    pairs = window_pairs(example.table, PairWindows(name=9))
    chosen = choose_instances(pairs, example.labels(pairs), method)
    assert pairs.earlier[chosen & (pairs.later == 4)].tolist() == antecedents


@pytest.mark.parametrize(("metric", "scored"), [("b_cubed", "b_cubed_all"), ("muc", "muc")])
@given(st.lists(st.integers(-1, 2), min_size=3, max_size=9), st.randoms())
def test_a_join_is_positive_when_the_scorer_says_so(metric, scored, entities, random):
    gold = [chain for e in range(3) if (chain := [m for m, own in enumerate(entities) if own == e])]
    judge = Judge(example_of([ANN] * len(entities), gold), metric)
    chains = [[mention] for mention in range(len(entities))]

    def f1():
        return scores(count_document(gold, chains, singletons="keep"))[scored]["f1"]

    while len(chains) > 1:
        before = f1()
        random.shuffle(chains)
        one, other = chains.pop(), chains.pop()
        chains.append(one + other)
        if abs(f1() - before) > 1e-9:
            assert judge.is_positive(one[0], other[0]) == (f1() > before)
        judge.join(one[0], other[0])


def test_on_policy_training_learns_what_to_join_and_when_to_halt():
    example = example_of([ANN, BOB, SHE, HE], [[0, 2], [1, 3]])
    pairs = window_pairs(example.table, PairWindows())
    features = JoinFeatures(pairs, np.zeros(len(pairs)))
    names = ["AlwaysCompatible", "GenderAgreement"]
    learner = Perceptron(names, by_context=False, rate=0.01)
    episodes = [Episode.begin(example, pairs, features, names)] * 5
    on_policy_pass(learner, episodes, PerceptronSettings(), np.random.default_rng(0))
    weights = learner.model().weights
    assert weights["GenderAgreement=agree"] > 0 > weights["GenderAgreement=disagree"]


def test_maximum_entropy_recovers_known_weights():
    random = np.random.default_rng(0)
    features = random.normal(size=(20_000, 2))
    labels = random.random(20_000) < 1 / (1 + np.exp(-(features @ [2, -1] + 0.5)))
    weights, bias = fit_maxent(features, labels)
    assert [*weights, bias] == pytest.approx([2, -1, 0.5], abs=0.1)


@given(st.lists(st.sampled_from([-1.0, 0.0, 1.0]), min_size=3, max_size=3), st.integers(0, 10**6))
def test_signs_are_kept_by_the_best_weights_that_keep_them(signs, seed):
    """Clamping after a free fit would not do: the other weights must make up for one at zero."""
    random, signs = np.random.default_rng(seed), np.array(signs)
    features = random.normal(size=(300, 3)) + random.normal(size=(300, 1))
    labels = random.logistic(size=300) < features @ random.normal(size=3)
    weights, _ = fit_maxent(features, labels, prior=Prior(np.zeros(3), signs))
    assert (weights * signs >= 0).all()
    free = weights != 0
    assert weights[free] == pytest.approx(fit_maxent(features[:, free], labels)[0], abs=0.05)


def test_ratio_control_keeps_all_positives():
    labels = np.arange(100) < 20
    kept = control_ratio(labels, 0.5, seed=0)
    assert (labels[kept].sum(), (~labels[kept]).sum()) == (20, 40)


def test_gain_ratio_punishes_needless_values():
    labels = np.array([False, False, True, True])
    ratios = [
        gain_ratio(np.array(values), labels)
        for values in ([0, 0, 1, 1], [0, 1, 2, 3], [0, 1, 0, 1])
    ]
    assert ratios == pytest.approx([1, 0.5, 0])


def test_forward_selection_stops_when_nothing_helps():
    worth = {"base": 1, "small": 1, "large": 2, "harmful": -1}
    chosen = select_forward(["base"], list(worth), lambda names: sum(map(worth.get, names)))
    assert chosen == (["base", "large", "small"], 4)
