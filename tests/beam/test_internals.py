"""What rests on Beam's private parts. These must pass before setup.py allows a newer Beam."""

import ast
import os
import subprocess
import sys

import apache_beam as beam
import psutil
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.util import assert_that, equal_to

from coref_transforms.beam import internals

WORKER = [sys.executable, "-m", "pipelines.worker"]
PRIVATE = ("apache_beam.runners", "apache_beam.portability", "apache_beam.internal", "unittest")
PUBLIC = ("apache_beam.runners.dask.dask_runner",)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_no_other_module_imports_them(repository):
    paths = [*repository.glob("coref_transforms/**/*.py"), *repository.glob("pipelines/*.py")]
    private = {
        path.name
        for path in paths
        if any(name.startswith(PRIVATE) and name not in PUBLIC for name in imports(path))
    }
    assert private == {"internals.py"}


def test_flags_that_beam_would_drop_are_found():
    flags = ["--runner", "FlinkRunner", "--parallelism=2", "--paralelism=2"]
    assert internals.unknown_flags(flags) == ["--paralelism=2"]


def test_a_batch_transform_bypasses_the_unpacking_that_others_see():
    class Split(beam.DoFn):
        def process(self, word):
            yield from word

    class Whole(internals.BatchTransform):
        def expand(self, words):
            return words | beam.Map(str.upper)

    with beam.Pipeline("FnApiRunner") as pipeline:
        letters = pipeline | (source := beam.Create(["ab"])) | internals.Unpack(Split())
        assert_that(letters, equal_to(["a", "b"]), "Letters")
        assert_that(words := letters | Whole(), equal_to(["AB"]), "Words")
        assert internals.upstream(words, beam.Create) == [source]


def test_the_local_engine_uses_our_workers_and_listens_on_loopback():
    workers, addresses = [], set()

    def start(address, name):
        own = psutil.Process().net_connections()
        addresses.update(each.laddr.ip for each in own if each.status == "LISTEN")
        workers.append(subprocess.Popen([*WORKER, f"--id={name}", f"--control_endpoint={address}"]))

    def check(pid):
        assert os.getppid() == pid

    try:
        with internals.runner_with_workers(start) as runner:  # noqa: SIM117
            with beam.Pipeline(runner, PipelineOptions([])) as pipeline:
                _ = pipeline | beam.Create([os.getpid()]) | beam.Map(check)
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
    assert len(workers) == 1 and addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1"}
