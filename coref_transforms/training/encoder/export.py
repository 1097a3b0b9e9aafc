"""Writing a trained network as an encoder folder: int8 ONNX graphs, a tokenizer, a description."""

from __future__ import annotations

import copy
import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from safetensors.torch import save

from coref_transforms.analysis import encoder as files
from coref_transforms.analysis.pairs import PAIR_FEATURES
from coref_transforms.analysis.tokenizing import spacy_rules
from coref_transforms.analysis.windows import UNKNOWN_START
from coref_transforms.training.encoder.graphs import (
    ByteEmbedding,
    WordGraph,
    sample_inputs,
    to_onnx,
)
from coref_transforms.training.encoder.loop import trained_state
from coref_transforms.training.encoder.matrices import move_matrices_out
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.quantising import Quantised, quantise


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
    graph = WordGraph(network).eval()
    with torch.no_grad():
        vectors = graph(*inputs)[-1]
    words = to_onnx(graph, inputs, files.WORD_INPUTS, files.WordLabels._fields)
    rows = torch.arange(4)
    links = to_onnx(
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
    quantised = quantise(words, sample_inputs(network, samples))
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
    rows = 1 / ByteEmbedding(table).scales[:, 0].numpy()
    return [
        Quantised(tensor.name, table.numpy(), rows, np.ones(table.shape[1]))
        for tensor in words.graph.initializer
        if tensor.data_type == onnx.TensorProto.INT8 and tuple(tensor.dims) == table.shape
    ]
