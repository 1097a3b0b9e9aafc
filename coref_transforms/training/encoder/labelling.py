"""Giving passages a teacher's labels, once, and keeping them on disk."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from coref_transforms.analysis.encoder import WORD_INPUTS, open_graph
from coref_transforms.training.encoder.graphs import WordGraph, sample_inputs, to_onnx
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.predictions import predict
from coref_transforms.training.encoder.quantising import quantise
from coref_transforms.training.encoder.workers import Workers

_REPORT_EVERY = 500  # passages
_WORDS_THAT_REPAY_INT8 = 100_000
_BODY_INPUTS = WORD_INPUTS[:2]


def label_passages(
    teacher: Network,
    passages: Sequence[Passage],
    folder: Path,
    say: Callable[[str], None],
    processes: int = 1,
) -> None:
    """Give each passage its prediction. Those that `folder` already holds are not made again."""
    folder.mkdir(parents=True, exist_ok=True)
    missing: dict[Path, Passage] = {}
    for passage in passages:
        words = " ".join(passage.layout.words).encode(errors="replace")
        passage.prediction_file = folder / f"{hashlib.sha256(words).hexdigest()[:32]}.npz"
        if not passage.prediction_file.exists():
            missing.setdefault(passage.prediction_file, passage)
    steps, workers = list(missing.items()), Workers(processes)

    def label() -> None:
        for number in workers.take_until(len(steps)):
            if number and number % _REPORT_EVERY == 0:
                say(f"the teacher has labelled {number} of {len(steps)} passages")
            path, passage = steps[number]
            predict(teacher, passage).save(path)

    if steps:
        with _reading_fast(teacher, list(missing.values())), workers.helping(label):
            label()


@contextmanager
def _reading_fast(teacher: Network, passages: Sequence[Passage]) -> Iterator[None]:
    """On a CPU, the transformer is faster as the int8 graph that users get."""
    words = sum(len(passage.layout) for passage in passages)
    if words < _WORDS_THAT_REPAY_INT8 or not teacher.heads.rates.is_cpu:
        yield
        return
    samples = [{n: each[n] for n in _BODY_INPUTS} for each in sample_inputs(teacher, passages)]
    example = tuple(map(torch.from_numpy, samples[0].values()))
    graph = to_onnx(_OneWindow(WordGraph(teacher).body).eval(), example, _BODY_INPUTS, ["vectors"])
    quantise(graph, samples)
    session = open_graph(graph.SerializeToString(), torch.get_num_threads())

    def forward(subwords: Tensor, hints: Tensor, mask: Tensor) -> Tensor:
        windows = (
            {"subwords": ids[real].numpy(), "hints": own[real].numpy()}
            for ids, own, real in zip(subwords, hints, mask > 0, strict=True)
        )
        vectors = [torch.from_numpy(session.run(None, window)[0]) for window in windows]
        return pad_sequence(vectors, batch_first=True)

    teacher.body.forward = forward  # type: ignore[assignment, method-assign]
    try:
        yield
    finally:
        del teacher.body.forward


class _OneWindow(torch.nn.Module):
    def __init__(self, body: torch.nn.Module) -> None:
        super().__init__()
        self.body = body

    def forward(self, subwords: Tensor, hints: Tensor) -> Tensor:
        return self.body(subwords[None], hints[None])[0]
