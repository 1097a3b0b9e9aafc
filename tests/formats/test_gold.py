"""Gold chains from annotation tools."""

import json

import pytest

from coref_transforms.formats import read_inputs
from tests.formats.samples import tar_of, write_files, zip_of

TEXT = "Zoë built a kite.\nShe flew it."
CHAINS = [["Zoë", "She"], ["a kite", "it"]]
SPANS = {"T1": (0, 3), "T2": (10, 16), "T3": (18, 21), "T4": (27, 29)}
STANDOFF = "".join(f"{name}\tThing {a} {b}\t{TEXT[a:b]}\n" for name, (a, b) in SPANS.items())
STANDOFF += "R1\tCoreference Arg1:T3 Arg2:T1\t\n*\tCoref T2 T4\n#1\tAnnotatorNotes T1\tsure\n"


def chains(document):
    ranges = sorted(document.gold.ranges(document.tokens))
    return [[document.text[start:end] for start, end in chain] for chain in ranges]


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zip_of), ("a.tar", tar_of)])
@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n")])
def test_brat_is_read_from_an_archive(read, name, pack, text):
    (document,) = read(name, pack({"kite.txt": text, "kite.ann": STANDOFF}))
    assert (document.id, chains(document), document.warnings) == ("kite", CHAINS, [])


@pytest.mark.parametrize("places", [[""], ["*.ann"], ["kite.ann"], ["kite.txt", "kite.ann"]])
def test_brat_is_read_from_a_folder_or_by_its_annotation_file(tmp_path, places):
    write_files(tmp_path, {"kite.txt": TEXT, "kite.ann": STANDOFF})
    (document,) = read_inputs([tmp_path / place for place in places])
    assert (document.id, chains(document)) == ("kite", CHAINS)
    assert document.origin["standoff"].endswith("kite.ann")


def test_other_relations_make_no_chains(read):
    standoff = STANDOFF + "R2\tBridging Arg1:T2 Arg2:T1\n"
    (document,) = read("a.zip", zip_of({"a.txt": TEXT, "a.ann": standoff}))
    assert (chains(document), document.warnings) == (CHAINS, ["other_relation_ignored"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("What?", "no line of brat"),
        ("T5\tX 90 95\tx", "no range"),
        ("*\tCoref T1 T9", "no mention"),
    ],
)
def test_a_broken_standoff_is_rejected(read, line, cause):
    (rejection,) = read("a.zip", zip_of({"a.txt": TEXT, "a.ann": STANDOFF + line}))
    assert rejection.source.endswith("a.ann") and cause in rejection.reason


@pytest.mark.parametrize("options", [{}, {"input_format": "text"}])
def test_a_standoff_is_never_prose(read, options):
    (rejection,) = read("a.ann", STANDOFF, **options)
    assert "brat" in rejection.reason and ".txt" in rejection.reason


def task(labels, links):
    regions = [
        {"id": name, "type": "labels", "value": {"start": a, "end": b, "labels": [label]}}
        for (name, (a, b)), label in zip(SPANS.items(), labels, strict=True)
    ]
    relations = [{"type": "relation", "from_id": a, "to_id": b} for a, b in links]
    annotations = [{"result": regions + relations}, {"result": [], "was_cancelled": True}]
    return {"id": 7, "data": {"text": TEXT, "genre": "story"}, "annotations": annotations}


@pytest.mark.parametrize(
    "export",
    [task(["Thing"] * 4, [("T3", "T1"), ("T4", "T2")]), task(["Cluster 1", "Cluster 2"] * 2, [])],
)
def test_label_studio_joins_by_relations_or_numbered_labels(read, export):
    for options in ({}, {"text_field": "data.text"}):
        (document,) = read("a.json", json.dumps([export]), **options)
        assert (document.id, chains(document)) == ("7", CHAINS)
        assert document.metadata == {"genre": "story"}


def test_preco_counts_within_sentences_and_marks_paragraphs(read):
    sentences = [["Zoë", "built", "a", "kite", "."], [" "], ["She", "flew", "it", "."]]
    clusters = [[[0, 0, 1], [2, 0, 1]], [[0, 2, 4], [2, 2, 3]]]
    record = {"id": "dev_1", "sentences": sentences, "mention_clusters": clusters}
    (document,) = read("a.jsonl", json.dumps(record))
    assert (document.text, chains(document)) == (TEXT.replace("\n", "\n\n"), CHAINS)
    record["mention_clusters"] = [[[0, 2, 9]]]
    assert "[sentence, start, end]" in read("a.jsonl", json.dumps(record))[0].reason


WEBANNO = "#FORMAT=WebAnno TSV 3.3\n\n\n#Text=Zoë sang.\n1-1\t0-3\tZoë\t*->1-1\n"
ANAPHORA = "# global.columns = ID FORM IDENTITY\n1\tZoë\t(EntityID=1|MarkableID=m1)\n"


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.tsv", WEBANNO, "WebAnno TSV"),
        ("a", WEBANNO, "WebAnno TSV"),
        ("a.conllu", ANAPHORA, "Universal Anaphora"),
        ("a.CONLLUA", ANAPHORA, "Universal Anaphora"),
    ],
)
def test_other_annotation_formats_are_named(read, name, content, format):
    assert format in read(name, content)[0].reason
