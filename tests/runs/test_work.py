import dataclasses
import shutil

import pytest

from coref_transforms.models import BUNDLED_MODEL, load_model
from coref_transforms.resolution import Settings
from coref_transforms.runs import work
from coref_transforms.runs.heartbeat import FOLDER_VARIABLE, NOTHING, read_beats
from schemas.errors import CorefbeamError


def test_a_workers_damaged_lexicon_fails_the_run_and_not_its_documents(batch, tmp_path):
    model = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    next((model / "lexicons").iterdir()).write_bytes(b"other")
    with pytest.raises(CorefbeamError, match="damaged: lexicons/"):
        work.resolve(batch, load_model(model), Settings())


def test_a_second_death_while_writing_names_its_document(
    batch, job, resolver, tmp_path, monkeypatch
):
    def die(annotations, *_):
        if any(each.id == "b" for each in annotations):
            raise SystemExit

    (beats := tmp_path / "beats").mkdir()
    monkeypatch.setenv(FOLDER_VARIABLE, str(beats))
    monkeypatch.setattr(work, "encode_part", die)
    batch = work.resolve(batch, resolver.model, Settings())
    job = dataclasses.replace(job, format="parquet")
    for is_suspect, key in ((False, NOTHING), (True, batch.entries[1][: len(NOTHING)])):
        with pytest.raises(SystemExit):
            work.write(dataclasses.replace(batch, is_suspect=is_suspect), job)
        assert read_beats(beats)["driver"].in_hand == key
