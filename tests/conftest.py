"""Fixtures and settings that all tests share."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

REPOSITORY = Path(__file__).resolve().parent.parent

# No test may contact a host beyond loopback. Worker processes inherit these.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def examples():
    """The folder of example documents."""
    return REPOSITORY / "examples" / "documents"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public corpora, which is no part of the repository."""
    folder = REPOSITORY.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the public corpora are not in {folder}")
    return folder


@pytest.fixture(scope="session")
def resolver():
    from coref_transforms import load

    return load(resolved_text=True)
