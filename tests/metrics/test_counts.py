import json
import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.metrics import (
    Counts,
    count_document,
    format_groups,
    format_scores,
    group_of,
    scores,
    total_by_group,
)
from tests.metrics.strategies import clusterings


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(clusterings, clusterings), max_size=8), st.randoms())
def test_totals_do_not_depend_on_order_or_grouping(documents, random):
    parts = [count_document(key, response) for key, response in documents]
    whole = sum(parts, Counts())
    parts += [Counts(), Counts()]
    while len(parts) > 1:
        random.shuffle(parts)
        stored = json.dumps((parts.pop() + parts.pop()).to_json())
        parts.append(Counts.from_json(json.loads(stored)))
    assert parts == [whole]
    assert scores(parts[0]) == scores(whole)
    assert whole.documents == len(documents)


def test_counts_are_pooled_rather_than_scores_averaged():
    total = count_document(["abcd"], ["abcd"]) + count_document(["ab"], [])
    assert scores(total)["muc"]["recall"] == 3 / 4


def test_counts_survive_the_trip_between_workers():
    counts = count_document(["abc"], ["ab"])
    assert pickle.loads(pickle.dumps(counts)) == counts


def test_no_documents_score_zero():
    assert scores(Counts())["conll"] == {"f1": 0}


def test_groups_are_named_by_any_value():
    metadata = {"genre": "news", "year": 0, "from": {"site": "a"}, "tags": ["é"], "x.y": "z"}
    fields = ["genre", "year", "from.site", "tags", "x.y", "absent", "genre.more"]
    names = [group_of(metadata, field) for field in fields]
    assert names == ["news", "0", "a", '["é"]', "z", "(none)", "(none)"]


def test_groups_are_totalled_and_their_names_stay_text():
    right, wrong = count_document(["ab"], ["ab"]), count_document(["ab"], [])
    groups = total_by_group([("b", right), ("a\x1b[2J", wrong), ("b", right)])
    _, first, second = format_groups("genre", groups).splitlines()
    assert first.split() == [r"'a\x1b[2J'", "1", *["0.00"] * 6]
    assert second.split() == ["b", "2", *["100.00"] * 6]


def test_the_table_gives_per_cent():
    rows = [
        line.split() for line in format_scores(scores(count_document(["abc"], ["ab"]))).split("\n")
    ]
    assert ["MUC", "50.00", "100.00", "66.67"] in rows
    assert rows[-1] == ["CoNLL", "69.40"]
