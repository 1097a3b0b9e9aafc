import pytest

from coref_transforms.resolution import Settings
from coref_transforms.runs.reading import Cutter, Reading
from coref_transforms.runs.summary import Scoring
from pipelines.jobs import make_job
from schemas.document import Document


@pytest.fixture
def job(tmp_path, resolver):
    return make_job(str(tmp_path / "out"), "jsonl", resolver.model, Settings(), Scoring())


@pytest.fixture
def batch():
    """Three documents, as they were read."""
    cutter = Cutter("0", 1000, Reading())
    for name in "abc":
        assert not list(cutter.add(Document(name, "Ann lost her key.")))
    return cutter.cut()
