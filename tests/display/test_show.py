import dataclasses

import pytest

from coref_transforms.archive import encode_part
from coref_transforms.runs.summary import Scoring
from pipelines.cli import run
from pipelines.jobs import make_job
from tests.display.samples import data_of


@pytest.fixture
def show(capsys):
    def show(*arguments, status=0):
        assert run(["show", *map(str, arguments)]) == status
        return capsys.readouterr()

    return show


def store(annotation, resolver, folder, format="parquet"):
    stamp = make_job(str(folder), format, resolver.model, resolver.settings, Scoring()).stamp
    path = folder / f"part-0.{format}"
    path.write_bytes(encode_part([annotation], format, stamp))
    return path


def test_showing_only_some_documents_says_so(examples, show):
    result = show(examples, "--limit", 1)
    assert result.out.count("== ") == 1 and "only the first 1 document." in result.err
    assert show(examples, "--id", "airships").out.startswith("== airships")


def test_what_is_left_out_is_told_briefly(tmp_path, show):
    (tmp_path / "a.jsonl").write_text('{"id": "a", "text": ""}\n' + '{"text": null}\n' * 500)
    (tmp_path / "b.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    notes = show(tmp_path, "--id", "a", "--id", "z", status=3).err
    assert "the id 'z'" in notes and "500 records" in notes and "Skipped 1 file" in notes
    assert len(notes.splitlines()) < 20


def test_the_page_never_replaces_a_document(tmp_path, show):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("Mine.")
    assert "is no page" in show("--html", *sorted(tmp_path.iterdir()), status=2).err
    assert (tmp_path / "a.txt").read_text() == "Mine."
    for _ in range(2):
        assert "Wrote" in show(tmp_path / "a.txt", "--html", tmp_path / "page").err


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_a_single_part_shows_its_own_chains(resolver, tmp_path, show, format):
    annotation = dataclasses.replace(resolver.resolve("Nora sang. She left."), chains=[])
    assert "No chains." in show(store(annotation, resolver, tmp_path, format)).out


def test_stored_chains_get_no_reasons_but_their_own(resolver, tmp_path, show):
    annotation, page = resolver.resolve("Nora made a kite. She flew it."), tmp_path / "page.html"
    store(annotation, resolver, tmp_path)
    assert "Reasons" not in show(tmp_path, "--html", page).err
    assert data_of(page)["reasons"]
    nora, kite = (chain.mentions for chain in annotation.chains)
    nora[1], kite[1] = kite[1], nora[1]
    store(annotation, resolver, tmp_path)
    assert "Reasons" in show(tmp_path, "--html", page).err
    assert not data_of(page)["reasons"]


def test_gold_chains_give_wrong_and_missed_links(tmp_path, show):
    (tmp_path / "a.jsonl").write_text(
        '{"sentences": [["Nora", "made", "a", "kite", "."], ["She", "smiled", "."]], '
        '"clusters": [[[2, 3], [5, 5]]]}'
    )
    show(tmp_path / "a.jsonl", "--html", tmp_path / "page.html")
    (document,) = data_of(tmp_path / "page.html")["documents"]
    assert document["links"]["pronoun"] == {"right": 0, "wrong": 1, "missed": 1}


def test_raw_input_is_shown_rewritten_on_request(tmp_path, show):
    (tmp_path / "a.txt").write_text("Nora made a kite. She smiled.")
    printed = show(tmp_path / "a.txt", "--resolved-text", "--chunk-words", 4).out
    assert "-- resolved\nNora made a kite. Nora smiled." in printed
    assert "-- chunk 2\nNora smiled." in printed


def test_the_page_adds_the_rewrites_that_an_archive_lacks(resolver, tmp_path, show):
    annotation, page = resolver.resolve("Nora made a kite. She smiled."), tmp_path / "page.html"
    store(dataclasses.replace(annotation, resolved_text=None, edits=[]), resolver, tmp_path)
    show(tmp_path, "--html", page, "--chunk-words", 4)
    (document,) = data_of(page)["documents"]
    assert [edit[2] for edit in document["edits"]] == ["Nora"] and len(document["chunks"]) == 2
