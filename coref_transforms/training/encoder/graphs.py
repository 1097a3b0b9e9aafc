"""A network's parts as float ONNX graphs."""

from __future__ import annotations

import copy
import io
import warnings
from collections.abc import Sequence

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from coref_transforms.analysis.encoder import LEAST_MENTION, word_inputs
from coref_transforms.analysis.windows import STRETCH, UNKNOWN_START, make_windows
from coref_transforms.training.encoder.adapters import merge_adapters
from coref_transforms.training.encoder.heads import EdgePointers, Places
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.quantising import OPSET

_SAMPLED_WINDOWS = 12


class ByteEmbedding(nn.Module):
    """A table in 8 bits, with a scale for each row. It is half of a small model's size."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.scales = table.detach().abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.rows = nn.Buffer((table.detach() / self.scales).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scales[ids]


class WordGraph(nn.Module):
    """From one window to its WordLabels."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.body, self.heads = (
            copy.deepcopy(network.body).cpu(),
            copy.deepcopy(network.heads).cpu(),
        )
        self.longest = int(max(network.shape.window, network.shape.exported_window) * STRETCH)
        merge_adapters(self.body)
        embeddings = self.body.transformer.get_input_embeddings()
        if type(embeddings) is nn.Embedding:
            self.body.transformer.set_input_embeddings(ByteEmbedding(embeddings.weight))

    def forward(
        self, subwords: Tensor, hints: Tensor, positions: Tensor, known: Tensor, scheme: Tensor
    ) -> tuple[Tensor, ...]:
        words = self.body(subwords[None], hints[None]).index_select(1, positions)
        # With a fixed size, ONNX Runtime works these tables out once, as it loads the graph.
        count, (cosines, sines, arcs, edges) = positions.shape[0], self.heads.places(self.longest)
        places = Places(cosines[:count], sines[:count], arcs[:count, :count], edges)
        scores = self.heads(words, known[None], places)
        heads = scores.arcs.argmax(2)
        mentions = scores.mentions[0].index_select(1, scheme)[:, 0].sigmoid()
        # One word at least, since some kernels fail on nothing.
        likely = (mentions >= mentions.max().clamp(max=LEAST_MENTION)).nonzero()[:, 0]
        pointers = EdgePointers(*(each[0] for each in scores.pointers))
        logits = self.heads.edges(pointers, places, likely, scheme)[:, 0]
        edge_scores, edges = logits.softmax(2).max(2)
        return (
            torch.where(known == UNKNOWN_START, (scores.starts[0] > 0).long(), known) > 0,
            scores.tags[0].argmax(1).int(),
            heads[0].int(),
            self.heads.relations(scores, heads)[0].argmax(1).int(),
            scores.types[0].argmax(1).int(),
            mentions,
            known.new_zeros(count, 2).index_put((likely,), edges.T).int(),
            torch.zeros_like(mentions).index_put((likely,), edge_scores[0] * edge_scores[1]),
            scores.links[0],
        )


def sample_inputs(network: Network, passages: Sequence[Passage]) -> list[dict[str, np.ndarray]]:
    """A few real windows, which show what values are too large for int8."""
    chosen = passages[:: max(1, len(passages) // _SAMPLED_WINDOWS)]
    size = network.shape.window
    return [word_inputs(make_windows(each.layout, network.subwords, size)[0], 0) for each in chosen]


def to_onnx(
    module: nn.Module, inputs: tuple[Tensor, ...], names: Sequence[str], outputs: Sequence[str]
) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # about tracing, which the export's test covers
        torch.onnx.export(
            module,
            inputs,
            buffer,  # type: ignore[arg-type]
            input_names=list(names),
            output_names=[f"output_{name}" for name in outputs],
            dynamic_axes={name: {0: f"{name}_length"} for name in names},
            opset_version=OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # it would name the source files' places
    return model
