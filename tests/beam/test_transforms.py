"""The public transforms in a user's pipeline."""

import subprocess
import sys

import apache_beam as beam
import pytest
from apache_beam.metrics import MetricsFilter
from apache_beam.testing.util import assert_that, equal_to

from coref_transforms import (
    Annotation,
    CorefbeamError,
    ReadDocuments,
    ResolveCoreference,
    ScoreCoreference,
    WriteAnnotations,
)
from pipelines.cli import run
from tests.commands import records, report, write_corpus

TEXT = "Nora made a kite. She flew it."


@pytest.fixture
def pipeline():
    return beam.Pipeline("FnApiRunner")


@pytest.fixture
def file(tmp_path):
    return write_corpus(tmp_path / "a.jsonl", 6)


def counters(pipeline):
    found = pipeline.run().metrics().query(MetricsFilter().with_namespace("corefbeam"))["counters"]
    totals = {}
    for each in found:
        totals[each.key.metric.name] = totals.get(each.key.metric.name, 0) + each.committed
    return totals


def test_a_users_pipeline_writes_the_command_lines_folder(pipeline, file, tmp_path, capsys):
    mine, theirs = tmp_path / "mine", tmp_path / "theirs"
    _ = pipeline | ReadDocuments(file) | ResolveCoreference() | WriteAnnotations(mine)
    found = counters(pipeline)
    assert found["documents_read"] == found["documents_resolved"] == found["records_written"] == 6
    assert run(["annotate", str(file), "-o", str(theirs)]) == 0
    assert records(mine) == records(theirs)
    assert run(["rescore", str(mine), "-o", str(tmp_path / "again"), "--max-drift", "0"]) == 0
    assert run(["show", str(mine)]) == 0 and "d5" in capsys.readouterr().out
    assert run(["annotate", str(file), "-o", str(mine)]) == 0
    assert report(mine)["run"]["words_processed"] == 0


def test_a_users_pipeline_resumes_when_asked(file, tmp_path):
    for count, resolved in ((6, 6), (8, 2)):
        pipeline, out = beam.Pipeline("FnApiRunner"), tmp_path / "out"
        documents = pipeline | ReadDocuments(write_corpus(file, count), resume=out)
        _ = documents | ResolveCoreference() | WriteAnnotations(out)
        assert counters(pipeline)["documents_resolved"] == resolved
        assert len(records(out)) == count


def test_a_users_steps_may_stand_between_ours_and_may_run_twice(file, tmp_path):
    for _ in range(2):
        with beam.Pipeline("FnApiRunner") as pipeline:
            _ = (
                pipeline
                | ReadDocuments(file)
                | "NoFirst" >> beam.Filter(lambda document: document.id != "d0")
                | ResolveCoreference()
                | "NoLast" >> beam.Filter(lambda annotation: annotation.id != "d5")
                | WriteAnnotations(tmp_path / "out", "jsonl", append=True)
            )
        assert [each["id"] for each in records(tmp_path / "out")] == ["d1", "d2", "d3", "d4"]


def test_any_other_transform_sees_single_documents_and_annotations(pipeline, file, tmp_path):
    documents = pipeline | ReadDocuments(file)
    results = documents | ResolveCoreference()
    written = results | WriteAnnotations(tmp_path / "out")
    kinds = (documents,) | beam.Flatten() | beam.Map(lambda each: type(each).__name__)
    assert_that(kinds, equal_to(["Document"] * 6), "Flattened")
    counts = written | beam.Map(
        lambda found, own: (found["documents"]["written"], [type(each) for each in own]),
        beam.pvalue.AsList(results),
    )
    assert_that(counts, equal_to([(6, [Annotation] * 6)]), "Beside")
    pipeline.run()


def test_keyed_texts_and_rows_are_resolved_and_annotations_compare(pipeline, resolver):
    elements = [("k", TEXT), beam.Row(id="r", text=TEXT, year=1)]
    wanted = [{"id": "k", "text": TEXT}, {"id": "r", "text": TEXT, "year": 1}]
    results = pipeline | beam.Create(elements) | ResolveCoreference(resolver)
    assert_that(results, equal_to(list(resolver.resolve_many(wanted))))
    pipeline.run()


def test_scoring_gives_the_reports_metrics(pipeline, repository, tmp_path):
    results = pipeline | ReadDocuments(repository / "examples/gold.jsonl") | ResolveCoreference()
    written = beam.pvalue.AsSingleton(results | WriteAnnotations(tmp_path))
    same = results | ScoreCoreference() | beam.Map(lambda own, it: own == it["metrics"], written)
    assert_that(same, equal_to([True]))
    pipeline.run()


def test_the_weights_meet_tasks_so_that_no_stage_holds_documents(pipeline, file, tmp_path):
    _ = pipeline | ReadDocuments(file) | ResolveCoreference() | WriteAnnotations(tmp_path / "out")
    steps = pipeline.to_runner_api().components.transforms.values()
    joins = [each.unique_name for each in steps if len(each.inputs) > 1 and not each.subtransforms]
    assert joins == ["ResolveCoreference/Read"]


def test_a_large_files_pieces_pass_one_reshuffle_since_flink_drops_a_second(pipeline, file):
    _ = pipeline | ReadDocuments(write_corpus(file, 30), shard_words=100)
    steps = pipeline.to_runner_api().components.transforms.values()
    shuffles = [each.unique_name for each in steps if "reshuffle" in each.spec.urn]
    assert shuffles == ["ReadDocuments/Spread"]


def test_wiring_that_would_lose_records_is_refused(pipeline, file, tmp_path):
    out = tmp_path / "out"
    documents = pipeline | ReadDocuments(file, resume=out)
    with pytest.raises(CorefbeamError, match="put ResolveCoreference before"):
        _ = documents | "Raw" >> WriteAnnotations(out)
    with pytest.raises(CorefbeamError, match="no step between"):
        _ = documents | beam.Filter(bool) | ResolveCoreference() | WriteAnnotations(out)


@pytest.mark.parametrize("name", ["schemas", "pipelines"])
def test_a_users_module_of_the_same_name_as_ours_is_named_or_harmless(tmp_path, name):
    (tmp_path / f"{name}.py").write_text("")
    (tmp_path / "job.py").write_text("from coref_transforms import ResolveCoreference")
    result = subprocess.run([sys.executable, tmp_path / "job.py"], capture_output=True, text=True)
    if name == "schemas":
        assert "schemas.py hides corefbeam's own package" in result.stderr
    else:
        assert result.returncode == 0, result.stderr
