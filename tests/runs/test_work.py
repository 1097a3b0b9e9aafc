import dataclasses
import os
import shutil

import pytest

from coref_transforms.models import BUNDLED_MODEL, load_model
from coref_transforms.resolution import Settings
from coref_transforms.runs import work
from coref_transforms.runs.folder import OutputFolder
from coref_transforms.runs.heartbeat import FOLDER_VARIABLE, read_beats
from coref_transforms.runs.planning import plan_documents
from coref_transforms.runs.summary import Scoring
from pipelines.jobs import make_job
from schemas.document import Document
from schemas.errors import CorefbeamError


@pytest.fixture
def job(tmp_path, resolver):
    return make_job(str(tmp_path / "out"), "jsonl", resolver.model, Settings(), Scoring())


@pytest.fixture
def batch(job, resolver):
    """Three documents, ready to decode."""
    documents = [Document(name, "Ann lost her key.") for name in "abc"]
    (shard,) = plan_documents(documents, OutputFolder(job.output), ()).shards
    analysed = work.analyse(work.read(shard, job), job, resolver.model)
    return work.detect(analysed, job, resolver.model)


def test_a_workers_damaged_lexicon_fails_the_run_and_not_its_documents(batch, job, tmp_path):
    model = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    next((model / "lexicons").iterdir()).write_bytes(b"other")
    with pytest.raises(CorefbeamError, match="damaged: lexicons/"):
        work.decode(batch, job, load_model(model))


def test_a_second_death_while_writing_names_its_document(
    batch, job, resolver, tmp_path, monkeypatch
):
    def die(annotations, *_):
        if any(each.id == "b" for each in annotations):
            raise SystemExit

    (beats := tmp_path / "beats").mkdir()
    monkeypatch.setenv(FOLDER_VARIABLE, str(beats))
    monkeypatch.setattr(work, "encode_part", die)
    batch = work.decode(batch, job, resolver.model)
    for is_suspect, number in ((False, -1), (True, 1)):
        batch.shard = dataclasses.replace(batch.shard, is_suspect=is_suspect)
        with pytest.raises(SystemExit):
            work.write(batch, job)
        assert read_beats(beats)[os.getpid()][:2] == (batch.shard.name, number)
