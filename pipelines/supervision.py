"""What Beam's local engine does not do: show progress, and go on when a worker dies."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from coref_transforms.runs.heartbeat import FOLDER_VARIABLE, NOTHING, read_beats
from coref_transforms.runs.reading import Supervision
from pipelines.console import Progress, say
from pipelines.launching import Build, launch, make_pipeline, temporary_folder
from pipelines.startup import import_beam
from schemas.errors import CorefbeamError

_MOST_DEATHS = 3
_POLL_SECONDS = 0.25
_PACKAGES = str(Path(__file__).parent.parent)
# In place of the working folder, whose files might hide our packages.
_START = "import sys; sys.path[0] = sys.argv.pop(1); from pipelines.worker import main; main()"


class _WorkerDied(Exception):
    def __init__(self, in_hand: list[bytes], log: str) -> None:
        self.in_hand, self.log = in_hand, log


def run_locally(build: Build, options: Any, processes: int, progress: Progress) -> None:
    """With no `processes`, the work is done in this one, no port is opened, and a death ends it.

    A document or file that was in hand at three deaths is given up.
    """
    deaths: Counter[bytes] = Counter()
    while True:
        crashing = frozenset(key for key, count in deaths.items() if count >= _MOST_DEATHS)
        supervision = Supervision(max(1, processes), bool(deaths), crashing)
        try:
            return _attempt(build, supervision, options, processes, progress)
        except _WorkerDied as death:
            deaths.update(death.in_hand)
            if deaths[NOTHING] >= _MOST_DEATHS:
                raise CorefbeamError(
                    f"workers keep dying outside any document ({death.log or 'killed'}). If memory "
                    "is short, lower --workers or --shard-words; then repeat the command"
                ) from None
            say("A worker died. Its unfinished work is started again.")


def _attempt(
    build: Build, supervision: Supervision, options: Any, processes: int, progress: Progress
) -> None:
    import_beam()
    from apache_beam.options.pipeline_options import PipelineOptions

    from coref_transforms.beam.internals import runner_with_workers

    if processes:  # When one dies, Beam's own threads fail one by one. `watch` reports it once.
        threading.excepthook = lambda _: None
    given = options.get_all_options(drop_default=True) if options else {}
    own = {"direct_num_workers": max(1, processes), "direct_running_mode": "in_memory"}
    with temporary_folder() as scratch:
        beats, log = Path(scratch, "beats"), Path(scratch, "log")
        beats.mkdir()
        workers: dict[str, subprocess.Popen[bytes]] = {}
        is_over = False

        def start(address: str, name: str) -> None:
            if not is_over:
                workers[name] = _start_worker(address, name, log)

        def watch() -> None:
            # First, so that the beats of the dead are their last.
            dead = [name for name, worker in list(workers.items()) if worker.poll()]
            found = read_beats(beats)
            if dead:
                in_hand = [found[name].in_hand if name in found else NOTHING for name in dead]
                last_line = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
                raise _WorkerDied(in_hand, last_line)
            progress.reach(sum(beat.words for beat in found.values()))

        os.environ[FOLDER_VARIABLE] = str(beats)
        # The runner named DirectRunner would first download a program.
        try:
            with runner_with_workers(start) if processes else nullcontext("FnApiRunner") as runner:
                pipeline = make_pipeline(runner, PipelineOptions([], **given | own))
                build(pipeline, supervision)
                launch(pipeline, watch, _POLL_SECONDS)
        finally:
            is_over = True
            for worker in list(workers.values()):
                worker.kill()
                worker.wait()
            del os.environ[FOLDER_VARIABLE]


def _start_worker(address: str, name: str, log: Path) -> subprocess.Popen[bytes]:
    arguments = [f"--id={name}", f"--control_endpoint={address}", f"--driver={os.getpid()}"]
    with log.open("ab") as file:
        return subprocess.Popen(
            [sys.executable, "-c", _START, _PACKAGES, *arguments],
            env=os.environ | {"no_grpc_proxy": "localhost,127.0.0.1"},
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
