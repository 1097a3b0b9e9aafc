from types import SimpleNamespace

import pytest

from coref_transforms import annotation_record
from coref_transforms.formats import read_documents
from tests.commands import write_corpus


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, resolver):
    """An input file, and the records that the API gives for it, which every run must equal."""
    path = write_corpus(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", 150)
    found = map(annotation_record, resolver.resolve_many(read_documents(str(path))))
    arguments = ("annotate", path, "--resolved-text", "--shard-words", 400)
    return SimpleNamespace(
        path=path, arguments=arguments, records=sorted(found, key=lambda each: each["id"])
    )
