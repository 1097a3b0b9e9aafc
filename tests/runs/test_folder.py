"""Claiming, writing and finishing a folder, without Beam."""

import contextlib
import dataclasses
import itertools
import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.archive import Stamp
from coref_transforms.runs import work
from coref_transforms.runs.batches import Records
from coref_transforms.runs.claiming import claim
from coref_transforms.runs.finishing import finish
from coref_transforms.runs.folder import MANIFESTS, OutputFolder
from coref_transforms.runs.job import Job
from coref_transforms.runs.reading import Cutter, Reading
from coref_transforms.runs.report import folder_warnings
from schemas.document import Document
from schemas.errors import CorefbeamError


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def result(resolver):
    return resolver.resolve("Ann lost her key.")


@pytest.fixture(scope="module")
def start(result):
    def start(folder, ids, model="one", onnxruntime="1", **flags):
        """Do all but the last step. Return the job, its receipts, and the ids that it resolved."""
        job = Job(str(folder), "jsonl", Stamp(model={"checksum": model}), **flags)
        claim(job)
        cutter = Cutter("0", 90, Reading(resume=job.output, token=job.token))
        documents = [Document(name, result.text) for name in ids]
        receipts, done = [], ""
        for batch in [*(each for own in documents for each in cutter.add(own)), cutter.cut()]:
            found = [dataclasses.replace(result, document=each) for each in batch.records.values]
            records = Records.of_annotations(found)
            batch = dataclasses.replace(batch, records=records, onnxruntime=onnxruntime)
            receipts.append(work.write(batch, job)[0])
            done += "".join(each.id for each in found)
        return job, receipts, done

    return start


@pytest.fixture(scope="module")
def run(start):
    def run(*arguments, **options):
        job, receipts, done = start(*arguments, **options)
        return finish(receipts, job), done

    return run


def shown(folder):
    lines = (line for part in folder.glob("documents/*") for line in part.read_text().splitlines())
    return Counter(json.loads(line)["id"] for line in lines)


@contextlib.contextmanager
def killed_after(changes):
    """The process dies just before one more file would be written, moved or removed."""
    count = itertools.count()

    def fatal(method):
        def change(*arguments):
            if next(count) >= changes:
                raise Killed
            return method(*arguments)

        return change

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed):
        for name in ("write", "move", "remove"):
            patch.setattr(OutputFolder, name, fatal(getattr(OutputFolder, name)))
        yield


@settings(max_examples=50)
@given(
    st.lists(
        st.tuples(st.text("abcdefg", min_size=1, max_size=8), st.booleans(), st.integers(0, 30)),
        min_size=2,
        max_size=4,
    )
)
def test_any_history_of_inputs_and_kills_ends_with_the_right_records(
    run, tmp_path_factory, history
):
    folder, wanted = tmp_path_factory.mktemp("history"), Counter()
    for ids, append, changes in history:
        with killed_after(changes):
            run(folder, ids, append=append)
        stored = set(shown(folder)) | set(wanted)
        report, done = run(folder, ids, append=append)
        wanted = wanted | Counter(ids) if append else Counter(ids)
        assert shown(folder) == wanted and not stored & set(done)
        assert report["documents"]["written"] == wanted.total()


def test_a_small_edit_after_a_large_mistake_does_not_make_it_final(run, tmp_path):
    for ids in ("abcdef", "xy", "xz"):
        run(tmp_path, ids)
    report, done = run(tmp_path, "abcdef")
    assert done == "" and report["run"]["records_restored"] == 6


def test_what_is_out_of_sight_does_not_grow_without_bound(run, tmp_path):
    for ids in ("ab", "cd", "ef", "gh"):
        run(tmp_path, ids)
    assert sum(part.length for part in OutputFolder(tmp_path).contents().parts) == 4


def test_overwrite_resumes_its_own_run_and_discards_a_finished_one(start, run, tmp_path):
    start(tmp_path, "ab", overwrite=True)
    assert run(tmp_path, "abc", overwrite=True)[1] == "c"
    assert run(tmp_path, "abc", overwrite=True)[1] == "abc"


def test_a_job_that_outlived_its_driver_cannot_write_into_the_next_run(
    start, batch, resolver, tmp_path
):
    job, receipts, _ = start(tmp_path, "ab")
    start(tmp_path, "x", model="two", overwrite=True)
    with pytest.raises(CorefbeamError, match="another run has taken over"):
        work.write(work.resolve(batch, resolver.model, resolver.settings), job)
    with pytest.raises(CorefbeamError, match="another run has taken over"):
        finish(receipts, job)
    assert shown(tmp_path) == Counter("x")


def test_a_runner_may_repeat_the_last_step(start, tmp_path):
    job, receipts, _ = start(tmp_path, "abcd")
    assert finish(receipts, job)["run"] == finish(receipts, job)["run"]


def test_a_manifest_that_cannot_be_fetched_is_an_error_and_not_a_smaller_total(
    run, tmp_path, monkeypatch
):
    def fail(path):
        raise PermissionError

    run(tmp_path, "ab")
    folder = OutputFolder(tmp_path)
    monkeypatch.setattr(folder.filesystem, "cat_file", fail)
    with pytest.raises(CorefbeamError, match="cannot read"):
        folder.contents()


@pytest.mark.parametrize("content", [b"", b"[]", b'{"entries": []}', b'{"entries": ""}'])
def test_a_part_with_a_damaged_manifest_is_done_again(run, tmp_path, content):
    run(tmp_path, "ab")
    (manifest,) = (tmp_path / MANIFESTS).iterdir()
    manifest.write_bytes(content)
    assert run(tmp_path, "ab")[1] == "ab" and shown(tmp_path) == Counter("ab")


def test_a_mix_of_onnx_runtime_versions_is_pointed_out(run, tmp_path):
    assert not folder_warnings(run(tmp_path, "ab", onnxruntime="1.20.0")[0])
    (warning,) = folder_warnings(run(tmp_path, "abc", onnxruntime="1.22.1")[0])
    assert "2 by 1.20.0, 1 by 1.22.1" in warning
