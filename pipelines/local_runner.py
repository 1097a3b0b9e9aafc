"""Beam's Python engine with worker processes that we start and watch, on loopback only.

Beam's own set-up listens on every interface, and hangs for ever when a worker dies. The runner
named DirectRunner would first download a program.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import grpc
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability import python_urns
from apache_beam.runners.portability.fn_api_runner import FnApiRunner, worker_handlers
from apache_beam.transforms.environments import SubprocessSDKEnvironment

_PACKAGES = str(Path(__file__).parent.parent)
_START = "import sys; sys.path[0] = sys.argv[1]; from pipelines.worker import main; main()"


class LocalWorkers:
    def __init__(self, count: int, log: Path) -> None:
        self.count, self._log = count, log
        self.processes: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def dead(self) -> list[int]:
        """The ids of the processes that failed."""
        return [process.pid for process in self.processes if process.poll()]

    def stop(self) -> None:
        self._stopped = True
        for process in self.processes:
            process.kill()
            process.wait()

    def start(self, control_address: str, worker_id: str) -> None:
        if self._stopped:
            return
        environment = os.environ | {
            "CONTROL_API_SERVICE_DESCRIPTOR": f'url: "{control_address}"',
            "WORKER_ID": worker_id,
            "no_grpc_proxy": "localhost,127.0.0.1",
        }
        with self._log.open("ab") as log:
            self.processes.append(
                subprocess.Popen(
                    [sys.executable, "-c", _START, _PACKAGES],
                    env=environment,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                )
            )

    @contextmanager
    def runner(self) -> Iterator[tuple[FnApiRunner, PipelineOptions]]:
        """With no workers, the pipeline runs in this process and opens no port."""
        options = PipelineOptions([], direct_num_workers=max(1, self.count))
        if not self.count:
            yield FnApiRunner(), options
            return
        start = self.start

        class Handler(worker_handlers.GrpcWorkerHandler):
            def __init__(self, _: bytes, *arguments: Any) -> None:
                super().__init__(*arguments)

            def host_from_worker(self) -> str:
                return "127.0.0.1"

            def start_worker(self) -> None:
                start(self.control_address, self.worker_id)

            def stop_worker(self) -> None:
                """The driver ends them all together."""

        handlers = worker_handlers.WorkerHandler._registered_environments
        with (
            mock.patch.dict(handlers, {python_urns.SUBPROCESS_SDK: (Handler, bytes)}),
            mock.patch.object(grpc, "server", on_loopback(grpc.server)),
        ):
            yield FnApiRunner(SubprocessSDKEnvironment.from_command_string("worker")), options


def on_loopback(make_server: Any) -> Any:
    def make(*arguments: Any, **options: Any) -> Any:
        server = make_server(*arguments, **options)
        add_port = server.add_insecure_port
        server.add_insecure_port = lambda address: add_port(address.replace("[::]", "127.0.0.1"))
        return server

    return make
