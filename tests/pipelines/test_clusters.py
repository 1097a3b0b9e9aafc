"""The same records from S3, from Dask and through the portable API. All servers are on loopback."""

import os
import subprocess
import sys
import uuid

import fsspec
import pytest
from apache_beam.options.pipeline_options import PipelineOptions

from coref_transforms.models import BUNDLED_MODEL
from pipelines import remote_runs
from schemas.errors import CorefbeamError
from tests.commands import (
    PATIENCE,
    corefbeam,
    free_port,
    is_listening,
    parts,
    records,
    report,
    start,
    wait_for,
)

# Beam's job service, which would otherwise listen on every interface.
JOB_SERVICE = """
import sys, grpc
from coref_transforms.beam.internals import on_loopback
from apache_beam.runners.portability import local_job_service_main
grpc.server = on_loopback(grpc.server)
local_job_service_main.run(sys.argv[1:])
"""


@pytest.fixture
def serve(tmp_path):
    started = []

    def serve(*arguments):
        with (tmp_path / f"server-{len(started)}.log").open("w") as log:
            started.append(
                subprocess.Popen(
                    [sys.executable, *map(str, arguments)], stdout=log, stderr=log, cwd=tmp_path
                )
            )
        return started[-1]

    yield serve
    for process in started:
        process.kill()
        process.wait()


def without_source(found):
    return [each | {"source": ""} for each in found]


def test_input_output_and_model_on_s3(corpus, tmp_path):
    endpoint = os.environ.get("COREFBEAM_TEST_S3")
    if not endpoint:
        pytest.skip("COREFBEAM_TEST_S3 names no S3 server; .ci/run starts one")
    wait_for(lambda: is_listening(int(endpoint.rpartition(":")[2])))
    store = fsspec.filesystem("s3", endpoint_url=endpoint, key="test", secret="test")
    bucket = f"test-{uuid.uuid4().hex}"
    store.mkdir(bucket)
    store.put_file(str(corpus.path), f"{bucket}/in/corpus.jsonl")
    store.put(f"{BUNDLED_MODEL}/", f"{bucket}/model/", recursive=True)
    environment = os.environ | {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "XDG_CACHE_HOME": str(tmp_path),
    }
    common = ("--model", f"s3://{bucket}/model", "--resolved-text")
    arguments = ("annotate", f"s3://{bucket}/in", "-o", f"s3://{bucket}/out", *common)
    arguments += ("--shard-words", 400, "--workers", 2)
    run = start(*arguments, env=environment)
    wait_for(
        lambda: store.invalidate_cache() or store.find(f"{bucket}/out/documents") or run.poll()
    )
    run.kill()
    run.wait()
    corefbeam(*arguments, env=environment)
    assert "already done" in corefbeam(*arguments, env=environment).stderr
    corefbeam("rescore", f"s3://{bucket}/out", "-o", tmp_path / "again", *common, env=environment)
    assert without_source(records(tmp_path / "again")) == without_source(corpus.records)
    assert report(tmp_path / "again")["drift"]["documents_changed"] == 0


def test_dask_finishes_when_a_worker_is_killed(corpus, tmp_path, serve):
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    port, output = free_port(), tmp_path / "out"
    address = f"tcp://127.0.0.1:{port}"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    serve("-m", "dask", "scheduler", "--port", port, *local)
    workers = [
        serve("-m", "dask", "worker", address, "--nthreads", 1, "--no-nanny", *local) for _ in "ab"
    ]
    with distributed.Client(address, timeout=PATIENCE) as client:
        client.wait_for_workers(2, timeout=PATIENCE)
        run = start(
            *corpus.arguments,
            "-o",
            output,
            "--runner",
            "DaskRunner",
            "--dask_client_address",
            address,
        )
        wait_for(lambda: len(parts(output)) >= 3 or run.poll() is not None)
        assert not (output / "report.json").exists()
        workers[0].kill()
        assert run.wait(PATIENCE) == 0, run.stderr.read()
    assert records(output) == corpus.records
    assert report(output)["documents"]["written"] == 150


def test_a_failed_listing_does_not_end_a_clusters_job(monkeypatch):
    calls = []

    def show_progress():
        calls.append("progress")
        raise CorefbeamError("cannot list")

    monkeypatch.setattr(remote_runs, "launch", lambda _, watch, *__: (watch(), calls.append("end")))
    options = PipelineOptions([], runner="PortableRunner")
    remote_runs.run_remotely(lambda *_: None, options, None, show_progress)
    assert calls == ["progress", "end"]


def test_the_portable_job_service_runs_it(corpus, tmp_path, serve):
    port = free_port()
    serve("-c", JOB_SERVICE, "--port", port)
    wait_for(lambda: is_listening(port))
    corefbeam(
        *corpus.arguments,
        *(
            "-o",
            tmp_path / "out",
            "--runner",
            "PortableRunner",
            "--job_endpoint",
            f"127.0.0.1:{port}",
        ),
        *("--environment_type", "beam:env:embedded_python:v1"),
    )
    assert records(tmp_path / "out") == corpus.records
    assert report(tmp_path / "out")["documents"]["written"] == 150
