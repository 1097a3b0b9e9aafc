from itertools import count

import pytest

from coref_transforms.linking import planning
from tests.linking.handmade import link, write_archive


@pytest.fixture
def linked(tmp_path):
    """Link marked texts. Each call writes a new archive, and links it into the same folder."""
    numbers = count()

    def linked(*documents, **options):
        archive = write_archive(tmp_path / f"archive-{next(numbers)}", documents)
        return link([archive], tmp_path / "linked", **options)

    return linked


@pytest.fixture
def finely_divided(monkeypatch):
    """A few documents take as many tasks and buckets as a large corpus."""
    monkeypatch.setattr(planning, "_TASK_TOKENS", 1)
    monkeypatch.setattr(planning, "_BUCKET_TOKENS", 25)
