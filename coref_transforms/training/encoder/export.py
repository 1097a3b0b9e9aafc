"""Writing a trained network as an encoder folder: int8 ONNX graphs, a tokenizer, a description."""

from __future__ import annotations

import copy
import io
import json
import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from coref_transforms.analysis import encoder as files
from coref_transforms.analysis.pairs import PAIR_FEATURES
from coref_transforms.analysis.tokenizing import spacy_rules
from coref_transforms.analysis.windows import UNKNOWN_START
from coref_transforms.training.encoder.network import Network

_OPSET = 17


class _ByteEmbedding(nn.Module):
    """A table in 8 bits, with a scale for each row. It is half of a small model's size."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.scales = table.detach().abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.rows = (table.detach() / self.scales).round().to(torch.int8)

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scales[ids]


class _WordGraph(nn.Module):
    """From one window to its WordLabels."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.body, self.heads = (
            copy.deepcopy(network.body).cpu(),
            copy.deepcopy(network.heads).cpu(),
        )
        embeddings = self.body.transformer.get_input_embeddings()
        if type(embeddings) is nn.Embedding:
            self.body.transformer.set_input_embeddings(_ByteEmbedding(embeddings.weight))

    def forward(
        self, subwords: Tensor, hints: Tensor, positions: Tensor, known: Tensor, scheme: Tensor
    ) -> tuple[Tensor, ...]:
        words = self.body(subwords[None], hints[None]).index_select(1, positions)
        scores = self.heads(words, known[None], scheme)
        heads = scores.arcs.argmax(2)
        edges = scores.edges[0].softmax(2)
        edge_scores = edges.amax(2)
        return (
            torch.where(known == UNKNOWN_START, (scores.starts[0] > 0).long(), known) > 0,
            scores.tags[0].argmax(1).int(),
            heads[0].int(),
            self.heads.relations(scores, heads)[0].argmax(1).int(),
            scores.types[0].argmax(1).int(),
            scores.mentions[0].index_select(1, scheme)[:, 0].sigmoid(),
            edges.argmax(2).int().transpose(0, 1),
            edge_scores[0] * edge_scores[1],
            scores.links[0],
        )


def export_encoder(network: Network, folder: Path, description: Mapping[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    subwords, positions = torch.full((9,), 5), torch.arange(1, 8)
    hints, scheme = torch.zeros(9, 3, dtype=torch.long), torch.tensor([0])
    inputs = subwords, hints, positions, torch.full((7,), UNKNOWN_START), scheme
    graph = _WordGraph(network).eval()
    with torch.no_grad():
        vectors = graph(*inputs)[-1]
    words = _to_onnx(graph, inputs, files.WORD_INPUTS, files.WordLabels._fields)
    rows = torch.arange(4)
    links = _to_onnx(
        copy.deepcopy(network.scorer).cpu().eval(),
        (vectors, rows, rows, rows[:, None].repeat(1, PAIR_FEATURES)),
        files.LINK_INPUTS,
        ["scores"],
    )
    _quantise(words, folder / files.WORDS_FILE)
    _quantise(links, folder / files.LINKS_FILE)
    network.tokenizer.save(str(folder / files.TOKENIZER_FILE), pretty=False)
    (folder / files.WORD_RULES_FILE).write_text(json.dumps(spacy_rules()))
    shape = network.shape
    settings = {
        **description,
        "window": shape.exported_window or shape.window,
        "overlap": shape.overlap,
        "subwords_per_word": shape.subwords_per_word,
        "antecedents": shape.exported_antecedents,
        "link_vector": vectors.shape[1],
    }
    (folder / files.DESCRIPTION_FILE).write_text(json.dumps(settings, indent=1) + "\n")


def _to_onnx(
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
            opset_version=_OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # it would name the source files' places
    return model


def _quantise(model: onnx.ModelProto, path: Path) -> None:
    logging.disable(logging.WARNING)
    try:
        # Weights get 7 bits. With 8, sums overflow on processors that lack VNNI.
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    finally:
        logging.disable(logging.NOTSET)
