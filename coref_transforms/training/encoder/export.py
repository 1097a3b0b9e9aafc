"""Writing a trained network as an encoder folder: int8 ONNX graphs, a tokenizer, a description."""

from __future__ import annotations

import copy
import dataclasses
import io
import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from safetensors.torch import save
from torch import Tensor, nn

from coref_transforms.analysis import encoder as files
from coref_transforms.analysis.pairs import PAIR_FEATURES
from coref_transforms.analysis.tokenizing import spacy_rules
from coref_transforms.analysis.windows import UNKNOWN_START, make_windows
from coref_transforms.training.encoder.adapters import merge_adapters
from coref_transforms.training.encoder.loop import trained_state
from coref_transforms.training.encoder.matrices import move_matrices_out
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.quantising import OPSET, Quantised, quantise

_SAMPLED_WINDOWS = 12


class _ByteEmbedding(nn.Module):
    """A table in 8 bits, with a scale for each row. It is half of a small model's size."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.scales = table.detach().abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.rows = nn.Buffer((table.detach() / self.scales).round().to(torch.int8))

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
        merge_adapters(self.body)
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


def export_encoder(
    network: Network, folder: Path, description: Mapping[str, Any], samples: Sequence[Passage] = ()
) -> None:
    """`samples` show which values are too large for int8."""
    folder.mkdir(parents=True, exist_ok=True)
    shape = network.shape
    trained = {name: each.half().cpu() for name, each in trained_state(network).items()}
    # `save_file` would make it readable by its owner alone.
    data = save({name: each for name, each in trained.items() if "mimic" not in name})
    (folder / files.TRAINED_FILE).write_bytes(data)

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
    settings = {
        **description,
        "schemes": shape.schemes,
        "entity_types": shape.type_names,
        "base": shape.base,
        "window": shape.exported_window or shape.window,
        "overlap": shape.overlap,
        "subwords_per_word": shape.subwords_per_word,
        "antecedents": shape.exported_antecedents,
        "link_vector": vectors.shape[1],
        "shape": dataclasses.asdict(shape),
    }
    windows = [make_windows(each.layout, network.subwords, shape.window)[0] for each in samples]
    windows = windows[:: max(1, len(windows) // _SAMPLED_WINDOWS)]
    quantised = quantise(words, [files.word_inputs(window, 0) for window in windows])
    quantise(links)
    for name in (files.MATRICES_FILE, files.ASSEMBLY_FILE):
        (folder / name).unlink(missing_ok=True)
    if shape.adapter_rank:
        quantised += _quantised_table(words, network)
        settings["base_file"] = move_matrices_out(words, quantised, network, folder)
    (folder / files.WORDS_FILE).write_bytes(words.SerializeToString())
    (folder / files.LINKS_FILE).write_bytes(links.SerializeToString())
    network.tokenizer.save(str(folder / files.TOKENIZER_FILE), pretty=False)
    (folder / files.WORD_RULES_FILE).write_text(json.dumps(spacy_rules()))
    (folder / files.DESCRIPTION_FILE).write_text(json.dumps(settings, indent=1) + "\n")


def _quantised_table(words: onnx.ModelProto, network: Network) -> list[Quantised]:
    table = network.body.transformer.get_input_embeddings().weight.detach().cpu()
    rows = 1 / _ByteEmbedding(table).scales[:, 0].numpy()
    return [
        Quantised(tensor.name, table.numpy(), rows, np.ones(table.shape[1]))
        for tensor in words.graph.initializer
        if tensor.data_type == onnx.TensorProto.INT8 and tuple(tensor.dims) == table.shape
    ]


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
            opset_version=OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # it would name the source files' places
    return model
