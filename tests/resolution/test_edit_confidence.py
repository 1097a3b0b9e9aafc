import numpy as np
import pytest

from coref_transforms.resolution.edit_confidence import CAUTIOUS_WEIGHTS, name_confidences
from coref_transforms.resolution.naming import choose_name
from coref_transforms.training.edit_confidence import GoldEntities, fit_instances
from schemas.rewriting import DEFAULT_RESOLVE_CONFIDENCE as BAR
from schemas.weights import LinearModel
from tests.resolution.handmade import table_and_text

NORA = "[Nora/NNP///person] left"


def confidences(*sentences, links=None, chains=None):
    """Under a model without a calibration, as those of the first release are."""
    table, text = table_and_text(*sentences, links=links)
    chains = chains or [list(range(len(table)))]
    names = [choose_name(table, rows, text) for rows in chains]
    return name_confidences(table, chains, names, [0.99] * len(table), LinearModel({}))


def test_one_doubtful_link_casts_doubt_on_all_that_hang_from_it():
    sentences = NORA, "[she/PRP]", "[she/PRP]", "[she/PRP]"
    found = confidences(*sentences, links={1: {0: 0.99}, 2: {1: 0.1}, 3: {2: 0.99}})
    assert found[1] > BAR > found[2] >= found[3]


def test_paths_to_the_name_add_up():
    sentences = NORA, "[she/PRP]", "[she/PRP]"
    found = confidences(*sentences, links={1: {0: 1.0}, 2: {0: 0.5, 1: 0.5}})
    assert found[2] == pytest.approx(found[1])


def test_a_surname_is_sure_unless_two_people_have_it():
    nora, vance = "[Nora/NNP Vance/NNP///person]", "[Vance/NNP///person]"
    assert confidences(nora, vance)[1] > BAR
    assert confidences(nora, "[Tom/NNP Vance/NNP///person]", vance, chains=[[0, 2], [1]])[2] < BAR


def test_a_lone_possessive_is_sure_unless_someone_else_could_own_it():
    assert confidences(NORA, "it is [hers/PRP]")[1] > BAR
    assert confidences(NORA, "[Ada/NNP///person]", "[hers/PRP]", chains=[[0, 2], [1]])[2] < BAR


def test_a_fit_recovers_the_rate_of_right_names_and_too_few_give_none():
    random = np.random.default_rng(0)
    support = random.normal(size=4000) * 2
    labels = (random.random(4000) < 1 / (1 + np.exp(-1 - support))).tolist()
    weights = fit_instances([({"Bias": np.ones(4000), "Support": support}, labels)]).weights
    assert weights == pytest.approx({"Bias": 1, "Support": 1}, abs=0.12)
    assert weights["Support"] != CAUTIOUS_WEIGHTS["Support"]
    assert fit_instances([({"Support": support[:20]}, labels[:20])]) == LinearModel({})


def test_gold_is_matched_by_head_but_a_pair_is_not_its_first_member():
    table, _ = table_and_text("old/JJ/2/amod Ann/NNP/0/root and/CC/4/cc Bo/NNP/2/conj")
    entities = GoldEntities(table.analysis, [[(0, 2)], [(0, 4)]])
    assert [entities.of(span) for span in [(1, 2), (1, 4), (3, 4)]] == [0, 1, None]
