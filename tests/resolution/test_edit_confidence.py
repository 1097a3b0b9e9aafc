import numpy as np
import pytest

from coref_transforms.resolution.edit_confidence import USUAL_WEIGHTS, name_confidences, propose
from coref_transforms.resolution.naming import choose_name
from coref_transforms.training.edit_confidence import GoldEntities, Instances, fit_instances
from schemas.rewriting import DEFAULT_RESOLVE_CONFIDENCE as BAR
from schemas.weights import LinearModel
from tests.resolution.handmade import table_and_text

NORA = "[Nora/NNP///person] left"


def confidences(*sentences, links=None, chains=None, nearer=False):
    """Under a model without a calibration, as those of the first release are."""
    table, text = table_and_text(*sentences, links=links)
    chains = chains or [list(range(len(table)))]
    names = [choose_name(table, rows, text) for rows in chains]
    proposals = [each for each in propose(table, chains, names) if each.is_nearer == nearer]
    found = name_confidences(table, proposals, LinearModel({}))
    return {each.row: confidence for each, confidence in zip(proposals, found, strict=True)}


def test_one_doubtful_link_casts_doubt_on_all_that_hang_from_it():
    sentences = NORA, "[she/PRP]", "[Ada/NNP///person]", "[she/PRP]", "[she/PRP]"
    links = {1: {0: 0.99}, 3: {1: 0.02, 2: 0.9}, 4: {3: 0.99}}
    found = confidences(*sentences, links=links, chains=[[0, 1, 3, 4], [2]])
    assert found[1] > BAR > found[3] >= found[4]


def test_a_pronoun_can_be_sure_of_the_last_noun_though_not_of_the_name():
    sentences = NORA, "[a/DT stranger/NN]", "[she/PRP]"
    links = {1: {0: 0.02}, 2: {1: 0.99}}
    assert confidences(*sentences, links=links)[2] < BAR
    assert confidences(*sentences, links=links, nearer=True)[2] > BAR


def test_paths_to_the_name_add_up():
    sentences = NORA, "[she/PRP]", "[she/PRP]"
    found = confidences(*sentences, links={1: {0: 1.0}, 2: {0: 0.5, 1: 0.5}})
    assert found[2] == pytest.approx(found[1])


def test_a_weak_link_counts_no_more_once_the_name_is_said_again():
    sentences = NORA, "[she/PRP]", NORA, "[she/PRP]"
    weak, strong = (confidences(*sentences, links={1: {0: p}, 3: {2: 0.9}}) for p in (0.1, 0.9))
    assert weak[1] < strong[1] and weak[3] == strong[3]


def test_each_other_person_who_fits_makes_a_pronoun_less_sure():
    def confidence(other):
        sentences = f"[{other}/NNP///person]", NORA, "[she/PRP]"
        return confidences(*sentences, links={2: {1: 0.8}}, chains=[[0], [1, 2]])[2]

    assert confidence("Ada") < confidence("Tom")


def test_a_numeral_or_an_adjective_of_its_own_makes_no_short_form():
    games = "[the/DT/3/det Summer/NNP/3/compound Games/NNP/0/root/event]"
    plain, other = (
        confidences(games, second)[1]
        for second in ("[the/DT Games/NNP]", "[ancient/JJ/2/amod Games/NNP/0/root]")
    )
    assert plain > BAR > other


def test_a_surname_is_sure_unless_two_people_have_it():
    nora, vance = "[Nora/NNP Vance/NNP///person]", "[Vance/NNP///person]"
    assert confidences(nora, vance)[1] > BAR
    assert confidences(nora, "[Tom/NNP Vance/NNP///person]", vance, chains=[[0, 2], [1]])[2] < BAR


def test_a_lone_possessive_is_sure_unless_someone_else_could_own_it():
    assert confidences(NORA, "it is [hers/PRP]")[1] > BAR
    assert confidences(NORA, "[Ada/NNP///person]", "[hers/PRP]", chains=[[0, 2], [1]])[2] < BAR


def test_a_fit_recovers_the_rate_of_right_names_and_too_few_give_none():
    random = np.random.default_rng(0)
    support = random.normal(size=40_000) * 2
    labels = (random.random(40_000) < 1 / (1 + np.exp(-1 - support))).tolist()
    features, uses = {"Bias": np.ones(40_000), "Support": support}, [1] * 40_000
    weights = fit_instances([Instances(features, labels, uses)]).weights
    assert weights == pytest.approx({"Bias": 1, "Support": 1}, abs=0.12)
    assert weights["Support"] != USUAL_WEIGHTS["Support"]
    few = Instances({"Support": support[:20]}, labels[:20], uses[:20])
    assert fit_instances([few]) == LinearModel({})


def test_a_long_run_of_one_wrong_name_weighs_less_than_as_many_different_ones():
    def bias(uses):
        features = {"Bias": np.ones(200), "Support": np.zeros(200)}
        labels = [True] * 100 + [False] * 100
        return fit_instances([Instances(features, labels, [1] * 100 + [uses] * 100)]).weights[
            "Bias"
        ]

    assert bias(100) > bias(1) + 1


def test_gold_is_matched_by_head_but_a_pair_is_not_its_first_member():
    table, _ = table_and_text("old/JJ/2/amod Ann/NNP/0/root and/CC/4/cc Bo/NNP/2/conj")
    entities = GoldEntities(table.analysis, [[(0, 2)], [(0, 4)]])
    assert [entities.of(span) for span in [(1, 2), (1, 4), (3, 4)]] == [0, 1, None]
