import json
import os
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from tests.commands import COMMAND, corefbeam, parts, records, report, write_corpus


@pytest.mark.parametrize(("workers", "format"), [(1, "parquet"), (2, "jsonl")])
def test_the_pipeline_gives_the_apis_records_with_any_workers(corpus, tmp_path, workers, format):
    result = corefbeam(*corpus.arguments, "-o", tmp_path, "--workers", workers, "--format", format)
    assert records(tmp_path) == corpus.records
    told = [line for line in result.stderr.splitlines() if not line.startswith("Resolving: ")]
    assert result.stdout == "" and len(told) <= 4
    found = report(tmp_path)
    assert found["documents"] == {"input": 150, "written": 150, "rejected": 0}
    assert found["counts"]["chains"] == sum(len(each["chains"]) for each in corpus.records)
    assert found["run"]["local_workers"] == workers and "analyse" in found["seconds_by_step"]
    if format == "parquet":
        assert pq.read_table(tmp_path / "documents").num_rows == 150


def test_bad_records_are_rejected_and_the_run_goes_on(tmp_path):
    lines = ['{"id": 1, "text": "Ann lost her key."}', "{oops", '{"id": 1, "text": ""}']
    lines.append(
        '{"text": "Der Hund lief gestern über die große Straße, weil er eine Katze gesehen hatte."}'
    )
    result = corefbeam("annotate", "-", "-o", tmp_path, input="\n".join(lines), status=3)
    assert "line 2" in result.stderr
    found = report(tmp_path)
    assert found["documents"] == {"input": 4, "written": 3, "rejected": 1}
    assert found["repeated_ids"] == {"count": 1, "examples": ["1"]}
    assert found["warnings"]["not_english"] == 1
    (rejected,) = (tmp_path / "rejected").iterdir()
    assert json.loads(rejected.read_text())["content"] == "{oops"
    corefbeam("annotate", "-", "-o", tmp_path, "--max-rejected", 1, input="\n".join(lines))


def test_a_rerun_does_only_the_difference(command, tmp_path):
    inputs, output = tmp_path / "in", tmp_path / "in" / "out"
    inputs.mkdir()
    kept, changed, removed = (write_corpus(inputs / f"{n}.jsonl", 40, 100 * n) for n in (1, 2, 3))
    arguments = ("annotate", inputs, "--shard-words", 300, "-o")
    command(*arguments, output)
    mine = output / "documents" / "notes.txt"
    mine.write_text("mine")
    command(*arguments, output)
    assert report(output)["run"]["shards_processed"] == 0

    changed.write_text("".join(changed.read_text().splitlines(keepends=True)[1:]))
    removed.unlink()
    write_corpus(inputs / "4.jsonl", 3, 400)
    parts(output)[1].write_bytes(b"damaged")
    command(*arguments, output)
    run = report(output)["run"]
    assert 0 < run["words_processed"] < report(output)["counts"]["words"] / 4
    command(*arguments, tmp_path / "fresh")
    assert records(output) == records(tmp_path / "fresh") and len(records(output)) == 82
    assert report(output)["counts"] == report(tmp_path / "fresh")["counts"]
    assert mine.read_text() == "mine"


def test_other_settings_need_overwrite_and_foreign_folders_are_refused(command, examples, tmp_path):
    arguments = ("annotate", examples / "bakery.txt", "-o", tmp_path)
    command(*arguments)
    assert "decoder 'easy-first' (now 'ilp')" in command(*arguments, "--decoder", "ilp", status=1)
    command(*arguments, "--format", "conllu", "--overwrite")
    assert [part.suffix for part in parts(tmp_path)] == [".conllu"]

    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "report.json").write_text("theirs")
    command(*arguments[:3], tmp_path / "theirs", "--overwrite", status=1)
    assert {path.name: path.read_text() for path in (tmp_path / "theirs").iterdir()} == {
        "report.json": "theirs"
    }


@pytest.mark.parametrize("place", [".", "*", "documents"])
def test_output_is_never_written_into_an_input(command, tmp_path, place):
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents" / "a.txt").write_text("Ann lost her key.")
    told = command("annotate", tmp_path / place, "-o", tmp_path, status=2)
    assert "a folder of its own" in told
    assert [path.name for path in tmp_path.rglob("*")] == ["documents", "a.txt"]


def test_a_run_with_nothing_new_loads_neither_the_encoder_nor_beam(examples, tmp_path):
    arguments = ("annotate", examples / "bakery.txt", "-o", tmp_path)
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    first, second = (corefbeam(*arguments, env=environment).stderr for _ in range(2))
    assert all(name in first and name not in second for name in ("onnxruntime", "apache_beam"))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--workers", "0"], 2, "at least 1"),
        (["--formt", "jsonl"], 2, "--formt"),
        (["--window", "verb=3"], 2, "pronoun"),
        (["--encoding", "runes"], 2, "runes"),
        (["--model", "nowhere"], 1, "no model"),
    ],
)
def test_a_wrong_call_is_explained(examples, tmp_path, arguments, status, message):
    assert (
        message in corefbeam("annotate", examples, "-o", tmp_path, *arguments, status=status).stderr
    )
    assert not parts(tmp_path)


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "annotate" in result.stdout and "numpy" not in result.stderr


def test_an_input_that_has_vanished_does_not_empty_the_output(command, tmp_path):
    inputs, output = tmp_path / "in", tmp_path / "out"
    inputs.mkdir()
    source = write_corpus(inputs / "a.jsonl", 2)
    command("annotate", inputs, "-o", output)
    source.unlink()
    assert "--overwrite" in command("annotate", inputs, "-o", output, status=1)
    assert len(records(output)) == report(output)["documents"]["written"] == 2
    command("annotate", inputs, "-o", output, "--overwrite")
    assert report(output)["documents"]["input"] == 0
