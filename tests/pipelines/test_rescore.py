import shutil

import pytest

from tests.commands import FIXTURES, corefbeam, parts, records, report


@pytest.fixture(scope="module")
def archive(tmp_path_factory, repository):
    folder = tmp_path_factory.mktemp("archive")
    corefbeam(
        "annotate",
        repository / "examples" / "gold.jsonl",
        repository / "examples" / "documents",
        "-o",
        folder,
    )
    return folder


def spans(annotation):
    return [[(each.start, each.end) for each in chain.mentions] for chain in annotation.chains]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("option", "analyses"), [("--decoder=ilp", False), ("--scheme=gum", True)])
def test_it_equals_a_fresh_run_and_leaves_the_archive_alone(
    command, archive, repository, tmp_path, option, analyses
):
    before = contents(archive)
    told = command("rescore", archive, "-o", tmp_path / "again", option)
    assert ("analysed again" in told) == analyses
    inputs = repository / "examples" / "gold.jsonl", repository / "examples" / "documents"
    command("annotate", *inputs, "-o", tmp_path / "fresh", option)
    assert records(tmp_path / "again") == records(tmp_path / "fresh")
    assert contents(archive) == before


def test_drift_and_loss_set_the_exit_status(command, archive, tmp_path):
    arguments = ("rescore", archive, "-o", tmp_path, "--min-confidence", 1)
    command(*arguments, "--max-drift", 0.001, status=4)
    found = report(tmp_path)
    drift = found["drift"]
    assert drift["documents_changed"] == len(drift["most_changed"]) > 0 and drift["agreement"] < 1
    assert drift["metrics_before"] == report(archive)["metrics"] != found["metrics"]
    command(*arguments, "--max-loss", 0.001, status=4)
    command(*arguments, "--max-drift", 1, "--max-loss", 1)
    assert report(tmp_path)["run"]["shards_processed"] == 0


def test_a_damaged_archive_and_the_archive_itself_are_refused(command, archive, tmp_path):
    assert "never changed" in command("rescore", archive, "-o", archive / "sub", status=2)
    copy = shutil.copytree(archive, tmp_path / "copy")
    parts(copy)[0].write_bytes(b"PAR1")
    assert parts(copy)[0].name in command("rescore", copy, "-o", tmp_path / "out", status=1)


def test_an_unfinished_archive_is_pointed_out(command, archive, tmp_path):
    copy = shutil.copytree(archive, tmp_path / "copy")
    (copy / "report.json").unlink()
    assert "may not have finished" in command("rescore", copy, "-o", tmp_path / "out")


def test_an_archive_and_weights_of_version_1_open_and_decode(command, tmp_path):
    """The fixtures are never remade. A new format version adds its own beside them.

    Their stored analysis is decoded, so it does not matter which encoder is bundled.
    """
    from coref_transforms.archive import read_output
    from coref_transforms.models import load_model, weights_from_json
    from coref_transforms.resolution import Settings, build_annotation, find_mentions

    weights = weights_from_json((FIXTURES / "weights-v1.json").read_bytes(), "the fixture")
    model = load_model().with_weights(weights)
    annotations = list(read_output(FIXTURES / "archive-v1"))
    assert [each.id for each in annotations] == ["kite", "ferry", "soup"]
    assert annotations[0].document.gold.chains[0] == [(0, 1), (5, 6), (12, 13)]
    for stored in annotations:
        mentions = find_mentions(stored.document, stored.analysis, model, Settings())
        again = build_annotation(stored.document, stored.analysis, mentions, model, Settings())
        assert spans(again) == spans(stored) != []
    command("rescore", FIXTURES / "archive-v1", "-o", tmp_path)
    assert report(tmp_path)["documents"]["written"] == 3
