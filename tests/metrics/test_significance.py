from itertools import product

import pytest

from coref_transforms.metrics import METRICS, Counts, count_document, permutation_test, scores

KEY = ["abcd", "efg"]
RESPONSES = [KEY, ["ab", "cd", "efg"], ["abcdefg"], ["ax", "ef"], [], ["abce", "dfg"]]
COUNTS = [count_document(KEY, response) for response in RESPONSES]


def f1(documents, metric):
    return scores(sum(documents, Counts()))[metric]["f1"]


@pytest.mark.parametrize("metric", METRICS)
def test_few_documents_get_the_exact_p_value(metric):
    first = [COUNTS[i] for i in (0, 0, 1, 2, 5)]
    second = [COUNTS[i] for i in (3, 1, 4, 0, 5)]
    observed = f1(second, metric) - f1(first, metric)
    as_great = 0
    for swaps in product([0, 1], repeat=len(first)):
        pairs = [
            (b, a) if swap else (a, b) for a, b, swap in zip(first, second, swaps, strict=True)
        ]
        one, other = zip(*pairs, strict=True)
        as_great += abs(f1(one, metric) - f1(other, metric)) >= abs(observed) - 1e-12

    test = permutation_test(first, second, metric)

    assert (test.exact, test.p_value, test.difference) == (True, as_great / 32, observed)


def test_equal_systems_do_not_differ():
    test = permutation_test(COUNTS * 10, COUNTS * 10)
    assert (test.difference, test.p_value) == (0, 1)


def test_a_steady_gain_is_significant_but_never_impossible():
    test = permutation_test([COUNTS[1]] * 40, [COUNTS[0]] * 40, trials=999)
    assert (test.exact, test.p_value) == (False, 0.001)
    assert test.difference > 0


def test_a_sample_is_repeatable_and_near_the_exact_value():
    first, second = COUNTS * 2, [COUNTS[1], COUNTS[2]] * 6
    sampled = permutation_test(first, second, trials=1000)
    exact = permutation_test(first, second)
    assert exact.exact and not sampled.exact
    assert sampled == permutation_test(first, second, trials=1000)
    assert sampled.p_value == pytest.approx(exact.p_value, abs=0.05)


def test_the_systems_need_the_same_documents():
    with pytest.raises(ValueError, match="same documents"):
        permutation_test(COUNTS, COUNTS[1:])
