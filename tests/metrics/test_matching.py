"""Head and partial matching, against the CorefUD scorer's rules written as one dense assignment."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from coref_transforms.metrics import matching, scores
from coref_transforms.metrics.comparison import count_labellings
from coref_transforms.metrics.labelling import Labelling
from coref_transforms.metrics.matching import match_by_head, match_partly

HEADS = st.lists(st.lists(st.integers(0, 6), min_size=3, max_size=3).map(sorted), max_size=9).map(
    lambda mentions: {(first, last + 1): head for first, head, last in mentions}
)


@given(HEADS, HEADS, st.booleans(), st.booleans())
def test_the_pairs_are_those_of_the_best_assignment(key, response, is_partial, is_whole_table):
    def gain(one, other):
        words, others = set(range(*one)), set(range(*other))
        fits = key[one] in others and others <= words if is_partial else key[one] == response[other]
        return fits * len(words & others) / len(words)

    with patch.object(matching, "_MOST_CELLS", 100 * is_whole_table):
        if is_partial:
            twins = match_partly([list(key)], [list(response)], key)
        else:
            twins = match_by_head([list(key)], [list(response)], key, response)
    same = {span for span in key.keys() & response.keys() if gain(span, span)}
    keys, responses = sorted(key.keys() - same), sorted(response.keys() - same)
    gains = np.array([[gain(a, b) for b in responses] for a in keys], float)
    gains = gains.reshape(len(keys), len(responses))
    best = len(same) + gains[linear_sum_assignment(gains, maximize=True)].sum()
    assert all(twins[span] == span for span in same) and len(set(twins.values())) == len(twins)
    assert sum(gain(one, other) for other, one in twins.items()) == pytest.approx(best)
    if is_whole_table:
        pairs = zip(*linear_sum_assignment(-gains), strict=True)
        assert all(twins[responses[b]] == keys[a] for a, b in pairs if gains[a, b])


def labelling(words, span, head):
    """The mention corefers with the last word."""
    text, last = " ".join(words), (len(words) - 1, len(words))
    offsets = np.array([(text.index(word), text.index(word) + len(word)) for word in words])
    return Labelling(
        "a", text, words, offsets, [[span, last]], {} if head is None else {span: head}
    )


WORDS = ["the", "old", "man", "ahead", "who"]


@pytest.mark.parametrize(
    ("span", "head", "matches"),
    [
        ((0, 3), 2, "exact head partial"),
        ((0, 3), None, "exact head partial"),
        ((0, 3), 0, "exact partial"),
        ((1, 3), 2, "head partial"),
        ((1, 3), 1, "partial"),
        ((1, 4), 2, "head"),
        ((0, 2), 1, ""),
    ],
)
@pytest.mark.parametrize("words", [WORDS, [*WORDS[:4], "w", "ho"]], ids=["tokens", "characters"])
def test_what_each_match_accepts(span, head, matches, words):
    key, response = labelling(WORDS, (0, 3), 2), labelling(WORDS, span, head)
    if words != WORDS:
        response.words, response.chains[0][1] = words, (4, 6)
        response.heads[4, 6] = 4
        response.offsets = np.array([*response.offsets[:4], (18, 19), (19, 21)])
    for match in ("exact", "head", "partial"):
        found = scores(count_labellings(key, response, match=match))
        assert found["muc"]["f1"] == (match in matches), match
