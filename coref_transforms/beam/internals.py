"""All that touches Beam's private parts. setup.py bounds Beam's version for this module's sake."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, TypeVar

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import PipelineOptions

T = TypeVar("T")


class Unpack(beam.ParDo):
    """The last step of a transform that works on batches: it gives their documents one by one.

    A BatchTransform takes the batches from before this step, which does nothing if no other
    transform is left to read it. Beam's batched DoFns do much the same, but they take batches
    apart between stages, and a batch must reach the writer whole for the work to be resumed.
    """

    is_bypassed = False

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        self._singles = super().expand(batches)
        return self._singles

    def to_runner_api_parameter(self, *context: Any, **options: Any) -> Any:
        # Only now, as the pipeline is submitted, are all its steps known.
        if self.is_bypassed and not _is_read(self._singles):
            return beam.FlatMap(_nothing).to_runner_api_parameter(*context, **options)
        return super().to_runner_api_parameter(*context, **options)


class BatchTransform(beam.PTransform):
    """A transform that is given batches, where its input was unpacked from them."""

    def _extract_input_pvalues(self, pvalueish: Any) -> Any:
        step: Any = getattr(pvalueish, "producer", None)
        if step and isinstance(step.transform, Unpack):
            step.transform.is_bypassed = True
            pvalueish = step.inputs[0]
        return super()._extract_input_pvalues(pvalueish)


def _nothing(_: Any) -> list[Any]:
    return []


def _is_read(collection: beam.PCollection) -> bool:
    steps = [collection.pipeline.transforms_stack[0]]
    for step in steps:
        if collection in (*step.inputs, *(each.pvalue for each in step.side_inputs)):
            return True
        steps += step.parts
    return False


def upstream(collection: beam.PCollection, kind: type[T]) -> list[T]:
    """The transforms of a kind whose output flows into a collection."""
    found: dict[int, T] = {}
    waiting, visited = [collection.producer], set()
    while waiting:
        step = waiting.pop()
        if step is None or id(step) in visited:
            continue
        visited.add(id(step))
        waiting += [each.producer for each in step.inputs]
        while step is not None:
            if isinstance(step.transform, kind):
                found[id(step.transform)] = step.transform
            step = step.parent
    return list(found.values())


def unknown_flags(flags: Sequence[str]) -> list[str]:
    """Those that no group of Beam's options takes. Beam itself would drop them in silence."""
    parser: Any = argparse.ArgumentParser(
        allow_abbrev=False, add_help=False, conflict_handler="resolve"
    )
    parser.add_value_provider_argument = parser.add_argument
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    return parser.parse_known_args(flags)[1]


def job_id(result: Any) -> str | None:
    """Dataflow's result tells it. A job server's only holds it."""
    return result.job_id() if hasattr(result, "job_id") else getattr(result, "_job_id", None)


def on_loopback(make_server: Any) -> Any:
    """`grpc.server`, for code that would listen on every interface."""

    def make(*arguments: Any, **options: Any) -> Any:
        server = make_server(*arguments, **options)
        add_port = server.add_insecure_port
        server.add_insecure_port = lambda address: add_port(address.replace("[::]", "127.0.0.1"))
        return server

    return make


@contextmanager
def runner_with_workers(start: Callable[[str, str], None]) -> Iterator[Any]:
    """Beam's Python engine, on loopback, calling `start` with each worker's address and id.

    It has no option for the interface, and hangs for ever when a process that it started dies.
    """
    from apache_beam.portability import python_urns
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner, worker_handlers
    from apache_beam.transforms.environments import SubprocessSDKEnvironment

    class Handler(worker_handlers.GrpcWorkerHandler):
        def __init__(self, _: bytes, *arguments: Any) -> None:
            super().__init__(*arguments)

        def host_from_worker(self) -> str:
            return "127.0.0.1"

        def start_worker(self) -> None:
            start(self.control_address, self.worker_id)

        def stop_worker(self) -> None:
            """The caller ends them all together."""

    module: Any = worker_handlers
    handlers, urn = module.WorkerHandler._registered_environments, python_urns.SUBPROCESS_SDK
    usual = handlers[urn]
    handlers[urn] = Handler, bytes
    module.grpc = SimpleNamespace(**vars(grpc) | {"server": on_loopback(grpc.server)})
    try:
        yield FnApiRunner(SubprocessSDKEnvironment.from_command_string("worker"))
    finally:
        handlers[urn], module.grpc = usual, grpc


def serve_as_worker(worker: str, control: str | None, provision: str | None = None) -> None:
    """Work for a runner until it is done. One that names no `control` address tells it there."""
    from apache_beam.portability.api import beam_provision_api_pb2, beam_provision_api_pb2_grpc
    from apache_beam.runners.worker import sdk_worker_main
    from google.protobuf import json_format

    os.environ["WORKER_ID"] = worker
    if provision:
        with grpc.insecure_channel(provision) as channel:
            info = (
                beam_provision_api_pb2_grpc.ProvisionServiceStub(channel)
                .GetProvisionInfo(
                    beam_provision_api_pb2.GetProvisionInfoRequest(),
                    metadata=[("worker_id", worker)],
                )
                .info
            )
        control = info.control_endpoint.url or control
        os.environ["PIPELINE_OPTIONS"] = json_format.MessageToJson(info.pipeline_options)
        os.environ["RUNNER_CAPABILITIES"] = " ".join(info.runner_capabilities)
        if info.logging_endpoint.url:
            os.environ["LOGGING_API_SERVICE_DESCRIPTOR"] = f'url: "{info.logging_endpoint.url}"'
    os.environ["CONTROL_API_SERVICE_DESCRIPTOR"] = f'url: "{control}"'
    sdk_worker_main.main([])
