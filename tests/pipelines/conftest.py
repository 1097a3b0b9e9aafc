from types import SimpleNamespace

import pytest

from coref_transforms import annotation_record
from coref_transforms.formats import read_documents
from pipelines.cli import run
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


@pytest.fixture
def command(capsys):
    """The command line in this process, which spares the imports. It gives what was printed."""

    def command(*arguments, status=0):
        found = run(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.err + printed.out

    return command
