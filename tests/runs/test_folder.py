from collections import Counter

import pytest

from coref_transforms.runs.folder import REPORT, OutputFolder
from coref_transforms.runs.summary import Summary
from schemas.errors import CorefbeamError

SHARD = "a" * 32
SUMMARY = Summary(Counter({"documents/written": 2}))


def finish(folder, run):
    folder.finish(run, SHARD, {f"documents/part-{SHARD}.jsonl": b"{}\n"}, SUMMARY)


@pytest.fixture
def folder(tmp_path):
    """A run was cut short here, after one shard."""
    folder = OutputFolder(str(tmp_path))
    folder.claim("first", {"model": "one"}, overwrite=True)
    finish(folder, "first")
    return folder


def test_overwrite_resumes_its_own_run_and_discards_a_finished_one(folder):
    assert folder.claim("second", {"model": "one"}, overwrite=True)
    assert folder.finished() == ({SHARD}, SUMMARY)
    folder.write(REPORT, b"{}")
    assert not folder.claim("third", {"model": "one"}, overwrite=True)
    assert folder.finished() == (set(), Summary())


def test_a_job_that_outlived_its_driver_cannot_write_into_the_next_run(folder):
    assert not folder.claim("second", {"model": "two"}, overwrite=True)
    with pytest.raises(CorefbeamError, match="another run has taken over"):
        finish(folder, "first")
    assert not folder.sizes("documents") and not folder.finished_names()


def test_a_proof_that_cannot_be_fetched_is_an_error_and_not_a_smaller_total(folder, monkeypatch):
    def fail(path):
        raise TimeoutError

    monkeypatch.setattr(folder.filesystem, "cat_file", fail)
    with pytest.raises(CorefbeamError, match="cannot read"):
        folder.finished()


@pytest.mark.parametrize("proof", [b"", b"[]", b'{"files": []}', b'{"files": {}}'])
def test_a_damaged_proof_proves_nothing(folder, proof):
    folder.write(f".corefbeam/done/{SHARD}", proof)
    assert folder.finished() == (set(), Summary())
