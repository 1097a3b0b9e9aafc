"""Beam's own options, and running on the cluster that they name."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from coref_transforms.runs.folder import OutputFolder
from coref_transforms.runs.planning import Shard
from coref_transforms.runs.summary import Summary
from coref_transforms.runs.work import Job
from pipelines.console import Progress
from pipelines.launching import launch
from pipelines.startup import import_beam
from schemas.errors import CorefbeamError, UsageError
from schemas.weights import Weights

_POLL_SECONDS = 2.0


def parse_beam_options(flags: Sequence[str]) -> Any:
    """Beam would ignore a mistyped flag."""
    import_beam()
    from apache_beam.options.pipeline_options import PipelineOptions

    if any("dask" in flag.lower() for flag in flags):
        try:
            import apache_beam.runners.dask.dask_runner  # noqa: F401 - it defines Dask's options
        except ImportError as error:
            raise UsageError("Dask is missing: install corefbeam with its `dask` extra") from error
    parser: Any = argparse.ArgumentParser(
        allow_abbrev=False, add_help=False, conflict_handler="resolve"
    )
    parser.add_value_provider_argument = parser.add_argument
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    _, unknown = parser.parse_known_args(flags)
    if unknown:
        raise UsageError(f"unknown argument {unknown[0]!r}. See `corefbeam COMMAND --help`")
    return PipelineOptions(list(flags))


def run_remotely(
    shards: list[Shard], job: Job, weights: Weights, options: Any, progress: Progress
) -> Summary:
    from apache_beam.options.pipeline_options import PortableOptions, StandardOptions

    runner: Any = options.view_as(StandardOptions).runner
    if "dask" in runner.lower():
        from apache_beam.runners.dask.dask_runner import DaskOptions, DaskRunner

        runner, dask = DaskRunner(), options.view_as(DaskOptions)
        if not dask.npartitions and not dask.partition_size:
            dask.partition_size = 1  # or up to 128 shards would share one worker
    elif "job_server_timeout" not in options.get_all_options(drop_default=True):
        options.view_as(PortableOptions).job_server_timeout = 30 * 86_400  # it also ends the job
    folder = OutputFolder(job.output)

    def watch() -> None:
        with suppress(CorefbeamError):  # a failed listing may cost the progress, but not the job
            finished = folder.finished_names()
            progress.reach(sum(shard.words for shard in shards if shard.name in finished))

    groups = [[shard] for shard in shards]
    return launch(groups, job, weights, runner, options, watch, _POLL_SECONDS)
