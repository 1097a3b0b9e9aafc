"""Finished work is never lost by accident."""

import json
import shutil

import pyarrow.parquet as pq
import pytest

from coref_transforms.storage import retries
from tests.commands import FIXTURES, parts, records, report, write_corpus
from tests.storage.servers import web_server


@pytest.fixture
def files(tmp_path):
    (tmp_path / "in").mkdir()
    return [write_corpus(tmp_path / "in" / f"{n}.jsonl", 5 - n, 10 * n) for n in (1, 2)]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.001)


def words_processed(folder):
    return report(folder)["run"]["words_processed"]


def test_records_that_left_are_told_of_and_come_back_without_work(command, files, out):
    command("annotate", files[0], "-o", out)
    first = records(out)
    told = command("annotate", files[1], "-o", out)
    assert "4 records left" in told and "--append" in told
    assert len(records(out)) == len(pq.read_table(list(out.rglob("*.parquet")))) == 3
    assert "Brought back 4 records" in command("annotate", files[0], "-o", out)
    assert records(out) == first and words_processed(out) == 0


def test_append_keeps_earlier_records_and_adds_nothing_twice(command, files, out):
    arguments = ("-o", out, "--format", "jsonl", "--append")
    for file in (files[1], files[0], files[0]):
        command("annotate", file, *arguments)
    assert words_processed(out) == 0 and report(out)["documents"]["written"] == 7
    merged = [json.loads(line)["id"] for line in command("merge", out).splitlines()]
    assert merged == ["d20", "d21", "d22", "d10", "d11", "d12", "d13"]


def test_a_moved_copied_or_linked_input_costs_nothing(command, files, out, tmp_path):
    command("annotate", tmp_path / "in", "-o", out)
    before = parts(out)
    moved = (tmp_path / "in").rename(tmp_path / "moved")
    (tmp_path / "link").symlink_to(moved)
    for place in (moved, shutil.copytree(moved, tmp_path / "copy"), tmp_path / "link"):
        assert "left" not in command("annotate", place, "-o", out)
        assert words_processed(out) == 0 and parts(out) == before


def test_a_failing_server_is_retried_costs_no_record_and_shows_no_secret(command, files, out):
    with web_server(files[0].read_bytes()) as server:
        arguments = ("annotate", f"{server.url}/a.jsonl?Signature=SECRET", "-o", out)
        server.faults = [429, 503]
        told = command(*arguments)
        before = records(out)
        assert {each["source"] for each in before} == {f"{server.url}/a.jsonl"}
        server.status = 503
        told += command(*arguments, status=1)
    assert "HTTP 503" in told and "Nothing was removed" in told and "SECRET" not in told
    assert records(out) == before and len(before) == 4
    assert not any(b"SECRET" in path.read_bytes() for path in out.rglob("*") if path.is_file())


def test_a_file_that_cannot_be_opened_keeps_its_records(command, files, out, tmp_path):
    command("annotate", tmp_path / "in", "-o", out)
    files[0].unlink()
    files[0].symlink_to(tmp_path / "a disk that is away")
    write_corpus(tmp_path / "in" / "3.jsonl", 1, 30)
    assert "cannot read" in command("annotate", tmp_path / "in", "-o", out, status=1)
    assert len(records(out)) == 8


def test_verify_redoes_a_part_that_is_damaged_but_keeps_its_size(command, files, out):
    arguments = ("annotate", *files, "-o", out, "--shard-words", 100)
    command(*arguments)
    before, part = records(out), parts(out)[0]
    data = bytearray(part.read_bytes())
    data[40] ^= 1
    part.write_bytes(data)
    assert "cannot be trusted" in command(*arguments, "--verify")
    assert records(out) == before and 0 < words_processed(out) < report(out)["counts"]["words"]


@pytest.mark.parametrize("limit", ["--max-drift", "--max-loss"])
def test_a_check_of_an_unfinished_archive_fails(command, files, out, tmp_path, limit):
    command("annotate", files[0], "-o", out)
    (out / "report.json").unlink()
    assert "whole archive" in command("rescore", out, "-o", tmp_path / "new", limit, 1, status=1)


@pytest.mark.parametrize("format", ["parquet", "jsonl", "conllu"])
def test_a_folder_of_the_first_release_resumes_and_rescores(command, out, tmp_path, format):
    """The fixtures hold the first four of these documents, and are never remade."""
    shutil.copytree(FIXTURES / "folders-v1" / format, out)
    corpus = write_corpus(tmp_path / "corpus.jsonl", 5)
    assert "Upgrading" in command("annotate", corpus, "-o", out, "--format", format)
    last = json.loads(corpus.read_text().splitlines()[-1])
    assert words_processed(out) == len(last["text"].split())
    assert report(out)["documents"]["written"] == 5 and not report(out)["run"]["records_removed"]
    if format == "parquet":
        assert pq.read_table(out / "documents").num_rows == 5
        command("rescore", out, "-o", tmp_path / "again")
        assert len(records(tmp_path / "again")) == 5


def test_the_first_release_knew_no_markup_and_its_markdown_stays(command, out, tmp_path):
    """That release's folder for this file."""
    shutil.copytree(FIXTURES / "folders-v1" / "markdown", out)
    (tmp_path / "notes.md").write_text("# Notes\n\n**Nora Vance** flew to Leeds. She liked it.\n")
    for more in ([], ["--append"]):
        command("annotate", tmp_path / "notes.md", "-o", out, *more)
        assert report(out)["documents"]["written"] == 1
        assert not words_processed(out) and not report(out)["run"]["records_removed"]
