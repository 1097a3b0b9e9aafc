"""The metrics against worked examples, and against slow definitions written another way."""

import subprocess
import sys
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings

from coref_transforms.metrics import METRICS, count_document, scores
from tests.metrics.strategies import clusterings

quick = settings(derandomize=True, max_examples=60, deadline=None)


def score(key, response, **options):
    return scores(count_document(key, response, **options))


def recall_and_precision(result):
    return pytest.approx((result["recall"], result["precision"]))


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("mentions", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("b_cubed", 35 / 84, 1 / 2),
        ("b_cubed_all", 38 / 84, 9 / 16),
        ("ceaf_m", 4 / 7, 4 / 8),
        ("ceaf_e", 1.3 / 2, 1.3 / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (1 + 4 / 6) / 7, (2 + 4 / 6) / 8),
    ],
)
def test_worked_example(metric, recall, precision):
    result = score(["abc", "defg"], ["ab", "cd", "fghi"])
    assert (recall, precision) == recall_and_precision(result[metric])


def test_b_cubed_all_credits_a_spurious_singleton():
    result = score(["abc"], ["ab", "x"], singletons="keep")
    assert recall_and_precision(result["b_cubed_all"]) == (5 / 9, 1)
    assert recall_and_precision(result["b_cubed"]) == (4 / 9, 2 / 3)


def test_conll_is_the_mean_of_three():
    result = score(["abc", "defg"], ["ab", "cd", "fghi"])
    three = [result[metric]["f1"] for metric in ("muc", "b_cubed", "ceaf_e")]
    assert result["conll"] == {"f1": pytest.approx(sum(three) / 3)}


def test_singletons_are_dropped_from_both_sides_by_default():
    assert score(["ab", "c"], ["ab", "x"])["conll"]["f1"] == 1
    assert score(["ab", "c"], ["ab", "x"], singletons="keep")["mentions"]["f1"] == 2 / 3


def test_lea_finds_a_singleton_only_in_a_singleton():
    assert score(["a", "b", "c"], ["a", "bc"], singletons="keep")["lea"]["recall"] == 1 / 3


def test_a_repeated_mention_stays_in_its_first_chain():
    assert count_document(["ab", "cd"], ["aab", "bcd"]) == count_document(*[["ab", "cd"]] * 2)


def test_a_dropped_singleton_takes_no_mention_from_a_chain():
    assert score(["ab"], ["a", "ab"])["conll"]["f1"] == 1


@pytest.mark.parametrize(("key", "response"), [([], []), (["ab"], []), ([], ["ab"]), ([""], [])])
def test_an_empty_side_scores_zero(key, response):
    result = score(key, response, singletons="keep")
    assert list(result) == list(METRICS)
    assert {figures["f1"] for figures in result.values()} == {0}


def test_only_the_metrics_asked_for_are_counted():
    assert list(score(["ab"], ["ab"], metrics=["conll"])) == ["muc", "b_cubed", "ceaf_e", "conll"]


@pytest.mark.parametrize("options", [{"metrics": ["rand"]}, {"singletons": "x"}, {"key_heads": {}}])
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError):
        count_document(["ab"], ["ab"], **options)


def test_an_easy_alignment_does_not_import_scipy():
    program = (
        "import sys; from coref_transforms.metrics import count_document;"
        "count_document(['abc', 'de'], ['ab', 'cde']); print('scipy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def head_score(key, response):
    """Chains are lists of (start, end, head)."""
    sides = [[[(start, end) for start, end, _ in chain] for chain in s] for s in (key, response)]
    heads = [{(start, end): head for c in s for start, end, head in c} for s in (key, response)]
    return score(*sides, key_heads=heads[0], response_heads=heads[1])


def test_mentions_with_one_head_match():
    result = head_score([[(0, 3, 1), (5, 6, 5)]], [[(1, 2, 1), (5, 6, 5)]])
    assert result["conll"]["f1"] == 1


def test_overlap_without_the_head_is_no_match():
    result = head_score([[(0, 3, 1), (5, 6, 5)]], [[(0, 2, 0), (5, 6, 5)]])
    assert result["mentions"]["f1"] == 0.5


@pytest.mark.parametrize(
    ("winner", "loser"),
    [((1, 5), (0, 9)), ((1, 4), (2, 3)), ((1, 3), (2, 4)), ((0, 5), (0, 6))],
    ids=["identical", "covers more", "starts earlier", "ends earlier"],
)
def test_head_matching_is_one_to_one(winner, loser):
    key = [[(1, 5, 2), (10, 11, 10)]]
    response = [[(*loser, 2), (12, 13, 12)], [(*winner, 2), (10, 11, 10)]]
    result = head_score(key, response)
    assert result["muc"]["recall"] == 1
    assert result["mentions"]["precision"] == 0.5


def share(part, whole):
    return part / whole if whole else 0


def links(chains):
    return {frozenset(pair) for chain in chains for pair in combinations(chain, 2)}


def slow_recalls(key, response):
    """Each metric's recall, straight from its definition by mentions and pairs."""
    mentions = [mention for chain in key for mention in chain]
    home = {mention: frozenset(chain) for chain in response for mention in chain}
    own = {mention: set(chain) for chain in key for mention in chain}
    pieces = [len({home.get(mention, mention) for mention in chain}) for chain in key]
    padded = [*response, *[[]] * (len(key) - len(response))]
    alignments = [list(zip(key, order, strict=True)) for order in permutations(padded, len(key))]

    def b_cubed(twinless):
        credits = [len(own[m] & home.get(m, twinless(m))) / len(own[m]) for m in mentions]
        return share(sum(credits), len(mentions))

    def ceaf(similarity):
        return max(sum(similarity(set(k), set(r)) for k, r in pairs) for pairs in alignments)

    def resolved(chain):
        if len(chain) == 1:
            return chain in response
        return len(links([chain]) & links(response)) / len(links([chain]))

    return {
        "muc": share(len(mentions) - sum(pieces), len(mentions) - len(key)),
        "b_cubed": b_cubed(lambda mention: set()),
        "b_cubed_all": b_cubed(lambda mention: {mention}),
        "ceaf_m": share(ceaf(lambda k, r: len(k & r)), len(mentions)),
        "ceaf_e": share(ceaf(lambda k, r: 2 * len(k & r) / (len(k) + len(r))), len(key)),
        "lea": share(sum(len(chain) * resolved(chain) for chain in key), len(mentions)),
    }


@quick
@given(clusterings, clusterings)
def test_metrics_equal_their_slow_definitions(key, response):
    result = score(key, response, singletons="keep")
    for name, sides in (("recall", (key, response)), ("precision", (response, key))):
        expected = slow_recalls(*sides)
        assert {metric: result[metric][name] for metric in expected} == pytest.approx(expected)


@quick
@given(clusterings, clusterings)
def test_blanc_equals_its_slow_definition(key, response):
    def halves(chains):
        return links(chains), links([sum(chains, [])]) - links(chains)

    kept = [(k, r) for k, r in zip(halves(key), halves(response), strict=True) if k]
    expected = share(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in kept), len(kept))
    assert score(key, response, singletons="keep")["blanc"]["f1"] == pytest.approx(expected)
