"""The `link` command: who is who across archives."""

from __future__ import annotations

import dataclasses
import json
from argparse import Namespace
from typing import Any

from coref_transforms.linking.in_process import link_in_process
from coref_transforms.linking.job import LinkFolder, LinkJob, Task
from coref_transforms.linking.planning import plan
from coref_transforms.linking.steps import SET_ASIDE
from coref_transforms.runs import tasks as runs
from coref_transforms.runs.folder import REPORT, WORK
from pipelines.console import Progress, plural, say
from pipelines.runners import Execution, execution_from
from schemas.errors import CorefbeamError

_WORDS_A_WORKER = 500_000  # fewer do not repay the start of a process


def run(arguments: Namespace) -> int:
    execution = execution_from(arguments)
    options = arguments.aliases, arguments.earlier, arguments.overwrite
    job, tasks = plan(arguments.archives, arguments.output, *options)
    _warn(job.report)
    with LinkFolder(job.output).locked():
        report = _link(job, tasks, execution)
    counts = report["counts"]
    kept = f" ({counts['ids_kept']:,} with their earlier ids)" * bool(report["earlier"])
    say(
        f"{plural(counts['documents'], 'document')}, {plural(counts['mentions'], 'mention')}, "
        f"{counts['entities']:,} {'entity' if counts['entities'] == 1 else 'entities'}{kept}: "
        f"{LinkFolder(job.output).name}"
    )
    return 0


def _link(job: LinkJob, tasks: list[Task], execution: Execution) -> dict[str, Any]:
    folder = LinkFolder(job.output)

    def build(pipeline: Any, _: object) -> None:
        from coref_transforms.beam.linking import LinkTasks

        _ = pipeline | "LinkEntities" >> LinkTasks(job, tasks, is_locked=True)

    def words_done() -> int:
        done = folder.sizes(WORK)
        return sum(task.words for task in tasks if job.work_file(SET_ASIDE, task.number) in done)

    sizes = [runs.Task(str(task.number), task.words) for task in tasks]
    execution = dataclasses.replace(execution, label="Linking", words_a_worker=_WORDS_A_WORKER)
    if not execution.beam_options and execution.local_workers(sizes) == 1:
        # Loading Beam takes as long as linking half a million words.
        with Progress(execution.label, sum(task.words for task in tasks)) as progress:
            return link_in_process(job, tasks, progress.add)
    execution.run(build, sizes, words_done=words_done)
    if folder.ids() != job.ids or not (report := folder.read(REPORT)):
        raise CorefbeamError("the runner ended without finishing the job. Repeat the command")
    return json.loads(report)


def _warn(report: dict[str, Any]) -> None:
    for archive in report["unfinished_archives"]:
        say(f"{archive} has no report.json, so its run may not have finished.")
    if repeats := report["repeated_ids"]["documents"]:
        say(
            f"{plural(repeats, 'document')} with the id of another, such as "
            f"{report['repeated_ids']['examples'][0]!r}: each is linked and counted, but the "
            "column `document` cannot tell them apart."
        )
