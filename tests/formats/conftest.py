import pytest

from coref_transforms.formats import ReadOptions, read_documents
from tests.formats.samples import as_bytes


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(as_bytes(content))
        return list(read_documents(str(tmp_path / name), ReadOptions(**options)))

    return read
