"""Runs that are killed, interrupted, crowded out or short of disk."""

import os
import resource
import signal
import subprocess
import tempfile

import psutil
import pytest

from pipelines.launching import temporary_folder
from schemas.errors import CorefbeamError
from tests.commands import COMMAND, corefbeam, parts, records, report, start, wait_for

# Python runs this in every process that it starts, workers included.
DEADLY = """
import os, sys

class Trap:
    def find_spec(self, name, *_):
        if name == "coref_transforms.runs.work":
            from coref_transforms.resolution import steps
            analyse = steps.begin_analysis

            def trapped(document, *others):
                if document.id == "d7":
                    os._exit(9)
                if document.id == "d8":
                    raise MemoryError
                return analyse(document, *others)

            steps.begin_analysis = trapped

sys.meta_path.insert(0, Trap())
"""


@pytest.mark.parametrize(
    ("how", "workers", "status"), [(signal.SIGKILL, 2, -9), (signal.SIGINT, 1, 130)]
)
def test_a_stopped_run_resumes(corpus, tmp_path, how, workers, status):
    arguments = (*corpus.arguments, "-o", tmp_path, "--workers", workers)
    run = start(
        *arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    )
    wait_for(lambda: len(parts(tmp_path)) >= 3 or run.poll())
    children = psutil.Process(run.pid).children()
    run.send_signal(how)
    assert run.wait() == status and "Traceback" not in run.stderr.read()
    wait_for(lambda: not any(map(is_alive, children)))
    assert not (tmp_path / "report.json").exists()

    corefbeam(*arguments)
    assert records(tmp_path) == corpus.records
    found = report(tmp_path)
    assert found["documents"]["written"] == 150
    assert found["run"]["shards_processed"] < found["run"]["shards"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_run_keeps_to_loopback_shuts_out_a_second_and_survives_a_dead_worker(corpus, tmp_path):
    arguments = (*corpus.arguments, "-o", tmp_path, "--workers", 2)
    run = start(*arguments)
    wait_for(lambda: parts(tmp_path) or run.poll())
    driver = psutil.Process(run.pid)
    workers = driver.children()
    workers[0].suspend()  # so that the run cannot end meanwhile
    addresses = {
        each.laddr.ip for process in (driver, *workers) for each in process.net_connections()
    }
    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert "another run" in corefbeam(*arguments, status=1).stderr
    workers[0].kill()
    assert "A worker died" in run.communicate()[1] and run.returncode == 0
    assert records(tmp_path) == corpus.records
    assert report(tmp_path)["documents"]["written"] == 150


def test_a_document_that_kills_its_worker_is_rejected(corpus, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(DEADLY)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    arguments = (*corpus.arguments, "-o", tmp_path / "out", "--workers", 1)
    corefbeam(*arguments, env=environment, status=9)  # a lone worker is the run's own process
    corefbeam(*arguments, env=environment, status=3)
    assert records(tmp_path / "out") == [
        each for each in corpus.records if each["id"] not in ("d7", "d8")
    ]
    rejected = "".join(path.read_text() for path in (tmp_path / "out" / "rejected").iterdir())
    assert "worker died" in rejected and "out of memory" in rejected and '"line 8"' in rejected


def test_a_closed_log_changes_neither_the_run_nor_its_status(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "annotate", "-", "--input-format", "jsonl", "-o", tmp_path]
    assert subprocess.run(command, input=b"{oops", stderr=writer).returncode == 3
    os.close(writer)
    assert report(tmp_path)["documents"]["rejected"] == 1


def test_a_temporary_folder_that_cannot_be_made_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(CorefbeamError, match="set TMPDIR"):
        temporary_folder()


def test_a_full_disk_fails_clearly_and_loses_nothing(corpus, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    arguments = (*corpus.arguments, "-o", tmp_path, "--workers", 1)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    result = corefbeam(*arguments, preexec_fn=limit_files, env=environment, status=1)
    assert "cannot write" in result.stderr and "free space" in result.stderr
    assert not parts(tmp_path)
    corefbeam(*arguments)
    assert records(tmp_path) == corpus.records
