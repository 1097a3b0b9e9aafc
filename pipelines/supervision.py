"""Running shards on this machine, and starting again whenever a worker dies."""

from __future__ import annotations

import dataclasses
import os
import threading
from collections import Counter
from pathlib import Path

from coref_transforms.runs.folder import OutputFolder
from coref_transforms.runs.heartbeat import FOLDER_VARIABLE, read_beats
from coref_transforms.runs.planning import Shard
from coref_transforms.runs.summary import Summary
from coref_transforms.runs.work import Job
from pipelines.console import Progress, say
from pipelines.launching import launch, temporary_folder
from pipelines.startup import import_beam
from schemas.errors import CorefbeamError
from schemas.weights import Weights

_STRIKES = 3
_POLL_SECONDS = 0.1


class _WorkerDied(Exception):
    def __init__(self, culprits: list[tuple[str, int]], log: str) -> None:
        self.culprits, self.log = culprits, log


def run_locally(
    shards: list[Shard], job: Job, weights: Weights, processes: int, progress: Progress
) -> Summary:
    """With no `processes`, the work is done in this one, and a death ends the run."""
    strikes: Counter[tuple[str, int]] = Counter()
    total, left = Summary(), shards
    while left:
        progress.reach(sum(shard.words for shard in shards) - sum(shard.words for shard in left))
        try:
            return total + _attempt(left, job, weights, processes, progress)
        except _WorkerDied as death:
            finished, done = OutputFolder(job.output).finished({shard.name for shard in left})
            total += done
            left = _after_death(death, strikes, left, finished)
    return total


def _after_death(
    death: _WorkerDied, strikes: Counter[tuple[str, int]], shards: list[Shard], finished: set[str]
) -> list[Shard]:
    """What is left to do. A document that was in hand at three deaths is given up."""
    strikes.update(death.culprits)
    if any(number < 0 and count >= _STRIKES for (_, number), count in strikes.items()):
        raise CorefbeamError(
            f"workers keep dying outside any document ({death.log or 'killed'}). If memory is "
            "short, lower --workers or --shard-words; then repeat the command"
        )
    say("A worker died. Its unfinished work is started again.")
    suspects = {name for name, _ in strikes}
    deadly = [culprit for culprit, count in strikes.items() if count >= _STRIKES]
    return [
        dataclasses.replace(
            shard,
            is_suspect=shard.name in suspects,
            deadly=frozenset(n for name, n in deadly if name == shard.name),
        )
        for shard in shards
        if shard.name not in finished
    ]


def _attempt(
    shards: list[Shard], job: Job, weights: Weights, processes: int, progress: Progress
) -> Summary:
    import_beam()
    from pipelines.local_runner import LocalWorkers

    # When a worker dies, Beam's own threads fail one by one. `watch` reports it once.
    threading.excepthook = lambda _: None
    before = progress.done
    groups = _balance(shards, max(1, processes))
    with temporary_folder() as scratch:
        beats, log = Path(scratch, "beats"), Path(scratch, "log")
        beats.mkdir()
        os.environ[FOLDER_VARIABLE] = str(beats)
        workers = LocalWorkers(processes and len(groups), log)

        def watch() -> None:
            dead = workers.dead()  # first, so that the beats of the dead are their last
            found = read_beats(beats)
            if dead:
                culprits = [found[pid][:2] if pid in found else ("", -1) for pid in dead]
                last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise _WorkerDied(culprits, last_line)
            progress.reach(before + sum(beat.words for beat in found.values()))

        try:
            with workers.runner() as (runner, options):
                return launch(groups, job, weights, runner, options, watch, _POLL_SECONDS)
        finally:
            workers.stop()
            del os.environ[FOLDER_VARIABLE]


def _balance(shards: list[Shard], count: int) -> list[list[Shard]]:
    """The local runner deals work once and never moves it, so each worker gets an equal share."""
    groups: list[list[Shard]] = [[] for _ in range(min(count, len(shards)))]
    loads = [0] * len(groups)
    for shard in sorted(shards, key=lambda shard: -shard.words):
        lightest = loads.index(min(loads))
        groups[lightest].append(shard)
        loads[lightest] += shard.words + 1
    return groups
