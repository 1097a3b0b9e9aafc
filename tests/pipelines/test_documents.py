"""Folders as people keep them, through the command line."""

import json
import os
import subprocess

import pytest
import udapi

from coref_transforms.archive import read_output
from tests.commands import COMMAND, corefbeam, parts, report
from tests.formats.samples import fixture, story_files, write_files


def test_a_folder_of_every_format_gives_one_archive_and_accounts_for_each_file(command, tmp_path):
    stories = story_files()
    broken = {f"cut/{name}": stories[name][:3000] for name in ("story.pdf", "story.docx")}
    broken |= {"scan.pdf": fixture("scan.pdf"), "locked.pdf": fixture("encrypted.pdf")}
    strays = {"LICENSE": "MIT", "_SUCCESS": "", "old.doc": "", "a.csv": "id,text\n", "a.mbox": ""}
    folder, output = write_files(tmp_path / "in", stories | broken | strays), tmp_path / "out"
    command("annotate", folder, "-o", output, "--workers", 1, status=3)

    def names(sources):
        return sorted(each.removeprefix(f"{folder}/").partition("!")[0] for each in sources)

    found, annotations = report(output), list(read_output(output))
    assert names(each.document.source for each in annotations) == sorted(stories)
    assert names(each["source"] for each in found["files_with_rejections"]) == sorted(broken)
    assert names(each["source"] for each in found["skipped_files"]) == sorted(strays)
    assert found["files_read"] == len(stories | broken)
    first, *others = (
        [[mention.text.split() for mention in chain.mentions] for chain in each.chains]
        for each in annotations
    )
    assert len(first) > 5 and all(chains == first for chains in others)
    origins = {names([each.document.source])[0]: each.document.origin for each in annotations}
    assert origins["story.warc.gz"]["url"] == "https://example.org/0"
    assert origins["story.tar.gz"].keys() == {"member", "pages"}


def test_conllu_in_several_parts_merges_into_the_inputs_order(command, tmp_path):
    texts = {f"d{9 - n}": f"Nora lost her key on day {n}." * (n != 4) for n in range(9)}
    lines = "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())
    folder, output = write_files(tmp_path / "in", {"a.jsonl": lines}), tmp_path / "out"
    options = "--format", "conllu", "--shard-words", 20, "--workers", 1
    command("annotate", folder, "-o", output, *options)
    merged = udapi.Document()
    merged.from_conllu_string(corefbeam("merge", output).stdout)
    assert len(parts(output)) > 1
    assert [tree.newdoc for tree in merged.trees if tree.newdoc] == list(texts)


def test_evaluate_and_score_print_the_readers_warnings(command, tmp_path):
    standoff = "T1\tPER 0 3\tZoë\nT2\tPER 9 12\ther\n*\tCoreference T1 T2\n"
    key = write_files(tmp_path, {"a.txt": "Zoë lost her key.".encode("cp1252"), "a.ann": standoff})
    for arguments in (("evaluate", key, "--workers", 1), ("score", key, key)):
        assert "assumed encoding windows-1252" in command(*arguments)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="the system has no /dev/full")
def test_showing_to_a_full_disk_is_explained(examples):
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [*COMMAND, "show", examples, "--limit", "1"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert result.returncode == 1 and "No space left" in result.stderr
    assert "Traceback" not in result.stderr and "Exception" not in result.stderr
