"""Beam's own options, and running on the cluster that they name."""

from __future__ import annotations

import difflib
import shutil
import sysconfig
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from coref_transforms.runs.reading import Supervision
from pipelines.console import say
from pipelines.launching import Build, launch, make_pipeline
from pipelines.runners import LOCAL_RUNNERS
from pipelines.startup import import_beam
from schemas.errors import CorefbeamError, UsageError

_WORKER = "corefbeam-worker"
_POLL_SECONDS = 2.0
_LONGEST_JOB_SECONDS = 30 * 86_400
_IDLE_WORKER_MILLISECONDS = 10_000  # or Spark would start new workers for every stage


def parse_beam_options(flags: Sequence[str], own_flags: Sequence[str] = ()) -> Any:
    """Beam would ignore a mistyped flag. But a job server has flags that only it knows."""
    import_beam()
    from apache_beam.options.pipeline_options import PipelineOptions

    from coref_transforms.beam.internals import unknown_flags

    if any("dask" in flag.lower() for flag in flags):
        try:
            import apache_beam.runners.dask.dask_runner  # noqa: F401 - it defines Dask's options
        except ImportError as error:
            raise UsageError("Dask is missing: install corefbeam with its `dask` extra") from error
    options = PipelineOptions(list(flags))
    runner = (options.get_all_options()["runner"] or "").lower()
    unknown = unknown_flags(flags)
    if runner not in LOCAL_RUNNERS and "dask" not in runner:
        names = [flag.partition("=")[0] for flag in unknown if flag.startswith("-")]
        unknown = [name for name in names if difflib.get_close_matches(name, own_flags, 1, 0.85)]
    if unknown:
        raise UsageError(f"unknown argument {unknown[0]!r}. See `corefbeam COMMAND --help`")
    return options


def run_remotely(
    build: Build, options: Any, workers: int | None, show_progress: Callable[[], None]
) -> None:
    from apache_beam.options.pipeline_options import FlinkRunnerOptions, PortableOptions

    from coref_transforms.beam.internals import job_id

    given = options.get_all_options(drop_default=True)
    runner: Any = given["runner"]
    if "dask" in runner.lower():
        from apache_beam.runners.dask.dask_runner import DaskOptions, DaskRunner

        runner, dask = DaskRunner(), options.view_as(DaskOptions)
        if not dask.npartitions and not dask.partition_size:
            dask.partition_size = 1  # or up to 128 shares would go to one worker
    portable = options.view_as(PortableOptions)
    if "job_server_timeout" not in given:
        portable.job_server_timeout = _LONGEST_JOB_SECONDS  # it also ends the job
    if "environment_cache_millis" not in given:
        portable.environment_cache_millis = _IDLE_WORKER_MILLISECONDS
    if workers and "parallelism" not in given:
        options.view_as(FlinkRunnerOptions).parallelism = workers
    if workers and "sdk_worker_parallelism" not in given:
        portable.sdk_worker_parallelism = workers
    has_command = "environment_config" in given or "environment_options" in given
    if given.get("environment_type") == "PROCESS" and not has_command:
        portable.environment_options = [f"process_command={_worker_command()}"]

    def watch() -> None:
        with suppress(CorefbeamError):  # a failed listing may cost the progress, but not the job
            show_progress()

    def tell(result: Any) -> None:
        name = job_id(result)
        place = job_url(given, name, result)
        say(f"The job{f' {name}' * bool(name)} is running{f': {place}' * bool(place)}")

    pipeline = make_pipeline(runner, options)
    build(pipeline, Supervision())
    launch(pipeline, watch, _POLL_SECONDS, tell)


def _worker_command() -> str:
    """That of this installation, which a cluster's machines must have in the same place."""
    return shutil.which(_WORKER, path=sysconfig.get_path("scripts")) or _WORKER


def job_url(options: dict[str, Any], job: str | None, result: Any) -> str | None:
    """Where to watch it, as closely as the runner's options tell."""
    if "dataflow" in options["runner"].lower():
        path = f"{options.get('region')}/{job}?project={options.get('project')}"
        return f"https://console.cloud.google.com/dataflow/jobs/{path}"
    if (master := options.get("flink_master", "[auto]")) not in ("[auto]", "[local]"):
        return master if "://" in master else f"http://{master}"
    if dashboard := getattr(getattr(result, "client", None), "dashboard_link", None):
        return dashboard
    return options.get("spark_master_url") or options.get("job_endpoint")
