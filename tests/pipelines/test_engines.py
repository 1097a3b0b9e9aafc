"""Flink, Spark and Prism give a local run's records, though a worker is killed on the way."""

import os
import subprocess
from contextlib import suppress

import psutil
import pytest

from tests.commands import (
    PATIENCE,
    free_port,
    is_listening,
    parts,
    records,
    report,
    start,
    wait_for,
)


@pytest.fixture(params=["flink", "spark", "prism"])
def engine(request, repository, tmp_path):
    if request.param not in os.environ.get("COREFBEAM_TEST_ENGINES", "").split():
        pytest.skip(f"COREFBEAM_TEST_ENGINES does not name {request.param}, a large download")
    script, port = repository / "scripts" / "engines" / f"{request.param}.sh", free_port()
    subprocess.run([script, "install"], check=True)
    with (tmp_path / "engine.log").open("w") as log:
        server = psutil.Popen(
            [script, str(port)], stdout=log, stderr=log, env=os.environ | {"CORES": "2"}
        )
    try:
        wait_for(lambda: is_listening(port) or server.poll() is not None)
        server.port = port
        server.workers = 1 if request.param == "prism" else 2  # Prism's are threads of one process
        server.ends_failed_jobs = request.param != "prism"  # it may wait for a dead worker for ever
        yield server
    finally:
        for process in [*(server.children() if server.poll() is None else ()), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


def test_a_job_that_lost_a_worker_is_finished_by_the_same_command(engine, corpus, tmp_path):
    out = tmp_path / "out"
    arguments = (*corpus.arguments, "-o", out, "--workers", 2, "--runner", "PortableRunner")
    arguments += ("--job_endpoint", f"127.0.0.1:{engine.port}", "--environment_type", "PROCESS")
    run = start(*arguments)
    wait_for(lambda: len(parts(out)) >= 2 or run.poll() is not None)
    workers = engine.children()
    listening = {each.laddr.ip for each in engine.net_connections() if each.status == "LISTEN"}
    for worker in workers:  # so that the job cannot end meanwhile
        worker.suspend()
    assert len(workers) == engine.workers and not (out / "report.json").exists()
    assert listening == {"127.0.0.1"}
    workers[0].kill()
    for worker in workers[1:]:
        worker.resume()
    if not engine.ends_failed_jobs:
        run.kill()
    told = run.communicate(timeout=PATIENCE)[1]
    assert f"is running: 127.0.0.1:{engine.port}" in told and "Traceback" not in told
    if engine.ends_failed_jobs:
        assert run.returncode == 1 and "Repeat the command" in told, told

    run = start(*arguments)
    told = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == 0, told
    assert records(out) == corpus.records
    assert 0 < report(out)["run"]["words_processed"] < report(out)["counts"]["words"]
