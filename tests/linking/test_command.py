"""`link`, `show --entity` and the queries of the manual, as a user runs them."""

import json
import re
import shutil

import apache_beam as beam
import duckdb
import pandas as pd
import pytest
from apache_beam.testing.util import assert_that, equal_to

from coref_transforms import LinkEntities
from coref_transforms.archive import read_output
from coref_transforms.linking import results
from coref_transforms.linking.job import LinkFolder
from pipelines.cli import run
from tests.commands import FIXTURES, report
from tests.linking.handmade import Result, link, write_archive
from tests.pipelines.conftest import command  # noqa: F401
from tests.pipelines.test_engines import engine  # noqa: F401

# ruff: noqa: F811

NEWS = {
    "2024-01-05": "🐈 Maria Voskuil, the chief executive of Thistle Motors, resigned on Monday. "
    "She thanked Thomas Marlowe for his help. The weather was fine.",
    "2024-01-20": "Thistle Motors Inc. has hired Thomas Marlowe. "
    "Marlowe will replace Maria Voskuil.",
    "2024-03-02": "Maria Voskuil has moved to Canada.",
}
MARKED = [
    f"Then {{{name}|person|0}} met {{{firm}|organization}} in {{Pellwick|place}} , {{she||0}} said"
    for name in ("Mara Voskuil", "Voskuil", "Ines Marlowe")
    for firm in ("Thistle Motors", "Thistle", "Harbour Safety Board", "HSB")
]


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    """A folder in which the manual's commands have made `out` and `linked`."""
    folder = tmp_path_factory.mktemp("news")
    lines = (json.dumps({"id": f"n{day}", "date": day, "text": text}) for day, text in NEWS.items())
    (folder / "news.jsonl").write_text("\n".join(lines))
    assert run(["annotate", str(folder / "news.jsonl"), "-o", str(folder / "out")]) == 0
    assert run(["link", str(folder / "out"), "-o", str(folder / "linked")]) == 0
    return folder


@pytest.fixture
def archive(tmp_path):
    return write_archive(tmp_path / "archive", MARKED, a_part=3)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_manuals_queries_give_the_right_rows(news, repository, monkeypatch):
    page = (repository / "docs" / "linking.md").read_text(encoding="utf-8")
    monkeypatch.chdir(news)
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    sentences, company, months = (
        database.sql(query.replace("Barack Obama", "Maria Voskuil")).fetchall()
        for query in re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
    )
    assert [text.removeprefix("🐈 ") for _, _, text in sentences if text != "🐈"] == [
        "Maria Voskuil, the chief executive of Thistle Motors, resigned on Monday.",
        "She thanked Thomas Marlowe for his help.",
        "Marlowe will replace Maria Voskuil.",
        "Maria Voskuil has moved to Canada.",
    ]
    assert [(name.removesuffix(" Inc."), documents) for name, _, documents in company] == [
        ("Thistle Motors", 2),
        ("Thomas Marlowe", 2),
        ("Canada", 1),
    ]
    maria = Result(news / "linked").named("Maria Voskuil")[0]
    assert months == [("2024-01", maria.mentions - 1), ("2024-03", 1)]


def test_pandas_reads_the_folders_and_the_report_counts_their_rows(news):
    entities, mentions = (pd.read_parquet(news / "linked" / f) for f in ("entities", "mentions"))
    maria = entities.set_index("name").loc["Maria Voskuil"]
    assert (maria["type"], maria["documents"]) == ("person", 3)
    assert list(maria["descriptions"]) == ["the chief executive of Thistle Motors"]
    assert set(mentions["entity"]) == set(entities["id"])
    counts = report(news / "linked")["counts"]
    assert (counts["entities"], counts["mentions"]) == (len(entities), len(mentions))


def test_show_finds_an_entitys_passages_after_both_folders_moved(news, tmp_path, command):
    moved = shutil.copytree(news, tmp_path / "moved")
    shown = command("show", moved / "linked", "--entity", "voskuil")
    assert shown.startswith("== Maria Voskuil, person")
    assert "-- n2024-03-02\n   [Maria Voskuil] has moved to Canada." in shown
    assert "[She] thanked" in shown and "weather" not in shown
    assert "== Thomas Marlowe" in command("show", moved / "linked")
    assert "no entity called 'Bo'" in command("show", moved / "linked", "--entity", "Bo", status=1)
    assert "corefbeam link" in command("show", moved / "out", "--entity", "Voskuil", status=1)


def test_show_prints_no_control_codes(tmp_path, command):
    archive = write_archive(tmp_path / "a", {"\x1b[2J": "Then {Ann Lee|person} wrote \x1b[31m ."})
    link([archive], tmp_path / "out")
    shown = command("show", tmp_path / "out", "--entity", "Ann Lee")
    assert "[Ann Lee] wrote" in shown and "\x1b" not in shown


def test_an_archive_of_format_version_1_is_linked_and_left_as_it_was(tmp_path, command):
    old = shutil.copytree(FIXTURES / "archive-v1", tmp_path / "old")
    before = contents(old)
    command("link", old, "-o", tmp_path / "out")
    assert contents(old) == before
    result, texts = Result(tmp_path / "out"), {each.id: each.text for each in read_output(old)}
    assert all(texts[m.document][m.start : m.end] == m.text for m in result.mentions)
    assert {"she", "he"} & {m.text.lower() for m in result.mentions}
    name = max(result.entities.values(), key=lambda entity: entity.mentions).name
    assert "]" in command("show", tmp_path / "out", "--entity", name)


def test_the_command_takes_an_aliases_file_and_tells_of_kept_ids(archive, tmp_path, command):
    (tmp_path / "known.csv").write_text("id,name,aliases\nQ7,Mara Thistle,Mara Voskuil\n")
    command("link", archive, "-o", tmp_path / "out")
    entities = len(Result(tmp_path / "out").entities)
    told = command("link", archive, "-o", tmp_path / "out", "--aliases", tmp_path / "known.csv")
    assert f"({entities - 1} with their earlier ids)" in told
    assert Result(tmp_path / "out").entities["Q7"].name == "Mara Thistle"


def test_repeated_ids_are_told_and_an_archive_given_twice_counts_once(archive, tmp_path, command):
    assert "12 documents," in command("link", archive, f"{archive}/", "-o", tmp_path / "out")
    other = write_archive(tmp_path / "other", MARKED[:1])
    told = command("link", archive, other, "-o", tmp_path / "out")
    assert "1 document with the id of another, such as '0'" in told


def test_bad_input_is_refused_before_anything_changes(archive, tmp_path, command):
    out, theirs = tmp_path / "out", tmp_path / "theirs"
    command("link", archive, "-o", out)
    theirs.mkdir()
    (theirs / "report.json").write_text("{}")
    damaged = shutil.copytree(archive, tmp_path / "damaged")
    next(damaged.glob("documents/*")).write_bytes(b"PAR1")
    before = contents(tmp_path)
    for arguments, status, message in (
        ((tmp_path / "missing", "-o", out), 1, "missing"),
        ((FIXTURES / "folders-v1" / "jsonl", "-o", out), 1, "--format parquet"),
        ((damaged, "-o", out), 1, "the part is damaged"),
        ((archive, "-o", archive), 2, "lies in an archive"),
        ((archive, "-o", theirs), 1, "Choose another folder"),
        ((archive, "-o", out, "--earlier", theirs), 1, "holds no ids"),
        ((archive, "-o", out, "--aliases", tmp_path / "none.csv"), 1, "none.csv"),
    ):
        assert message in command("link", *arguments, status=status)
    assert contents(tmp_path) == before


def test_a_run_that_dies_while_working_leaves_the_earlier_result(archive, tmp_path, monkeypatch):
    before = link([archive], tmp_path / "out")
    monkeypatch.setattr(results, "finish", die)
    with pytest.raises(Died):
        link([write_archive(tmp_path / "other", MARKED[:1])], tmp_path / "out")
    assert Result(tmp_path / "out") == before
    assert len(list((tmp_path / "out").rglob("*.parquet"))) == 2


def test_a_run_that_dies_while_publishing_looks_unfinished(archive, tmp_path, monkeypatch, command):
    before = link([archive], tmp_path / "out")
    with monkeypatch.context() as patch, pytest.raises(Died):
        patch.setattr(LinkFolder, "move", die)
        link([archive], tmp_path / "out")
    assert not (tmp_path / "out" / "report.json").exists()
    assert "not finished" in command("show", tmp_path / "out", "--entity", "HSB", status=1)
    assert link([archive], tmp_path / "out") == before


class Died(BaseException):
    pass


def die(*_):
    raise Died


def test_the_transform_gives_the_same_result_and_its_report(archive, tmp_path, finely_divided):
    expected = link([archive], tmp_path / "expected")
    with beam.Pipeline("FnApiRunner") as pipeline:
        reports = pipeline | LinkEntities(archive, tmp_path / "out")
        mentions = reports | beam.Map(lambda report: report["counts"]["mentions"])
        assert_that(mentions, equal_to([len(expected.mentions)]))
    assert Result(tmp_path / "out") == expected
    assert min(report(tmp_path / "out")["files"].values()) > 1


def test_two_workers_give_the_same_result(archive, tmp_path, finely_divided, command):
    command("link", archive, "-o", tmp_path / "out", "--workers", 2)
    assert Result(tmp_path / "out") == link([archive], tmp_path / "expected")


@pytest.mark.parametrize("engine", ["prism"], indirect=True)
def test_an_engine_gives_the_same_result(engine, archive, tmp_path, finely_divided, command):
    flags = ("--runner", "PortableRunner", "--job_endpoint", f"127.0.0.1:{engine.port}")
    command("link", archive, "-o", tmp_path / "out", *flags, "--environment_type", "PROCESS")
    assert Result(tmp_path / "out") == link([archive], tmp_path / "expected")
