import pytest

from coref_transforms.mentions import detect_mentions, given_mentions
from coref_transforms.mentions.candidates import find_candidates
from coref_transforms.training.detector import fit_detector
from schemas.errors import CorefbeamError
from schemas.weights import LinearModel
from tests.builders import build

SENTENCE = (
    "[Ann/NNP/4/nsubj] and/CC/3/cc Bo/NNP/1/conj fed/VBD/0/root [her/PRP$/6/nmod:poss] cat/NN/4/obj"
)


def texts(analysis, spans):
    return [" ".join(analysis.words[start:end]) for start, end in spans.tolist()]


def test_noun_phrases_pronouns_and_coordinations_are_candidates():
    analysis, _ = build(SENTENCE)
    found = texts(analysis, find_candidates(analysis, syntax=True, encoder=False).spans)
    assert {"Ann", "Ann and Bo", "Bo", "her", "her cat"} <= set(found) and "fed" not in found


@pytest.mark.parametrize("features", ["classic", "all"])
def test_a_fitted_detector_finds_what_it_was_shown(features):
    analysis, mentions = build(SENTENCE)
    analysis.candidates = build(SENTENCE.replace("Bo/NNP/1/conj", "[Bo/NNP/1/conj]"))[0].candidates
    documents = [(analysis, [list(map(tuple, mentions.spans.tolist()))])] * 40
    detector = fit_detector(documents, documents, feature_set=features)
    assert texts(analysis, detect_mentions(analysis, detector).spans) == ["Ann", "her"]


def test_given_mentions_are_ordered_and_get_heads():
    analysis, _ = build(SENTENCE)
    mentions = given_mentions(analysis, [(4, 5), (4, 6), (0, 3), (4, 6)])
    assert (mentions.spans.tolist(), mentions.heads.tolist()) == (
        [[0, 3], [4, 6], [4, 5]],
        [0, 5, 4],
    )


def test_an_unknown_feature_is_refused():
    with pytest.raises(CorefbeamError, match="Aura"):
        detect_mentions(build(SENTENCE)[0], LinearModel({"Aura=blue": 1.0}))
