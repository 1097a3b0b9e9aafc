import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_transforms import load
from coref_transforms.archive import annotation_record
from coref_transforms.formats import read_documents
from coref_transforms.formats.fields import parse_fields
from coref_transforms.formats.records import DEFAULT_OPTIONS, BadInput
from coref_transforms.metrics import count_annotation, scores
from pipelines.cli import run

TEXT = "Nora met the Bolivians. She liked Bolivia."


def record(*chains, text=TEXT):
    mentions = [[{"start": start, "end": end} for start, end in chain] for chain in chains]
    return {"id": "a", "text": text, "chains": [{"mentions": each} for each in mentions]}


def parse(record):
    return parse_fields(record, "0", DEFAULT_OPTIONS)


def test_offsets_become_spans_of_our_words_and_types_are_kept():
    given = record([(23, 27), (0, 5)])  # with the spaces that a mouse catches
    given["chains"][0]["type"] = "person"
    document = parse(given)
    assert document.tokens.words[:2] == ["Nora", "met"] and not document.tokens.sentence_starts
    assert document.gold.chains == [[(0, 1), (5, 6)]]
    assert document.gold.types == {(0, 1): "person", (5, 6): "person"}
    assert (document.metadata, document.warnings) == ({}, [])


def test_the_result_is_that_of_the_raw_text():
    resolver = load()
    assert resolver.resolve(record([(0, 4)])).chains == resolver.resolve(TEXT).chains


def test_a_mention_inside_a_word_is_counted_and_scored_as_missed():
    annotation = load().resolve(record([(0, 4), (24, 27)], [(13, 20), (34, 41)]))
    assert annotation.document.gold.unfitted == [(1, 13, 20)]
    assert annotation.warnings == ["mention_splits_a_word"]
    assert scores(count_annotation(annotation))["muc"]["recall"] == 0.5


@given(st.text("ab .-'\n🐈", min_size=1), st.data())
def test_no_mention_is_lost_or_moved(text, data):
    edges = st.sampled_from([at for at, each in enumerate(f"x{text}") if not each.isspace()])
    ranges = st.tuples(edges, edges).map(lambda pair: (min(pair), max(pair) + 1))
    chains = data.draw(st.lists(st.sets(ranges, min_size=1).map(sorted)))
    document = parse(record(*chains, text=f"x{text}"))
    assert sorted(document.gold.ranges(document.tokens)) == sorted(chains)


@pytest.mark.parametrize(
    ("start", "end", "cause"),
    [(0, 99, "no range"), (4, 4, "no range"), (4, 5, "white space"), ("0", 4, "no offsets")],
)
def test_impossible_offsets_are_refused(start, end, cause):
    with pytest.raises(BadInput, match=cause):
        parse(record([(start, end)]))


def test_another_field_called_chains_stays_metadata():
    document = parse({"text": TEXT, "chains": ["Aldi"]})
    assert (document.gold, document.metadata) == (None, {"chains": ["Aldi"]})


def test_a_corrected_record_is_read_by_its_offsets(tmp_path, capsys):
    ours = annotation_record(load().resolve(TEXT))
    ours["chains"] = ours["chains"][:1]
    ours["chains"][0]["mentions"][0].update(start=9, end=22)  # its token fields are now stale
    ours["chains"].append(record([(13, 20), (34, 41)])["chains"][0])
    (tmp_path / "out" / "documents").mkdir(parents=True)
    (tmp_path / "out" / "documents" / "part-1.jsonl").write_text(json.dumps(ours))
    (document,) = read_documents(str(tmp_path / "out"))
    wanted = [[(9, 22), (24, 27)], [(13, 20), (34, 41)]]
    assert document.gold.ranges(document.tokens) == wanted
    assert (2, 4) not in document.gold.heads

    (tmp_path / "key.jsonl").write_text(json.dumps(record(*wanted)))
    assert run(["score", str(tmp_path / "key.jsonl"), str(tmp_path / "out"), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["conll"]["f1"] == 1
    assert "mention splits a word, 1 time" in printed.err and "text differs" in printed.err
