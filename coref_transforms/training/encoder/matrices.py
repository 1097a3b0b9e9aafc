"""Moving the matrices that come from the base encoder out of a graph, so that they need not ship.

models/assembly.py makes them again from the base and the adapters.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from safetensors import safe_open
from safetensors.numpy import save
from torch import nn
from transformers.utils import cached_file

from coref_transforms.analysis.encoder import ASSEMBLY_FILE, MATRICES_FILE
from coref_transforms.models.assembly import assemble
from coref_transforms.models.description import file_checksum
from coref_transforms.training.encoder.adapters import Adapted, merged_weight
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.quantising import Quantised

_BASE_FILE = "model.safetensors"


def move_matrices_out(
    model: onnx.ModelProto, quantised: Sequence[Quantised], network: Network, folder: Path
) -> dict[str, Any]:
    """Write the matrices and how to make them. Return which base file that takes."""
    base_file = Path(cached_file(network.shape.base, _BASE_FILE) or "")
    with safe_open(base_file, "np") as base:
        base_names = list(base.keys())
    by_content = {each.matrix.tobytes(): each for each in quantised}
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    entries, factors, offset = [], {}, 0
    for path, module in network.body.transformer.named_modules():
        if not isinstance(module, Adapted | nn.Linear | nn.Embedding):
            continue
        is_adapted, is_table = isinstance(module, Adapted), isinstance(module, nn.Embedding)
        matrix = (merged_weight(module) if is_adapted else module.weight).detach().cpu().numpy()
        found = by_content.get((matrix if is_table else matrix.T).tobytes())
        name = next((each for each in base_names if f".{each}".endswith(f".{path}.weight")), None)
        if found is None or name is None or module.weight.requires_grad:
            continue
        adapter = f"body.transformer.{path}" if is_adapted else None
        entries.append({"name": name, "adapter": adapter, "transposed": not is_table})
        factors[f"{name}.rows"], factors[f"{name}.columns"] = found.rows, found.columns
        _point_outward(stored[found.name], offset, matrix.size)
        offset += matrix.size
    factors = {name: np.ascontiguousarray(array, np.float32) for name, array in factors.items()}
    (folder / ASSEMBLY_FILE).write_bytes(save(factors, {"matrices": json.dumps(entries)}))
    with (folder / MATRICES_FILE).open("wb") as file:
        file.writelines(assemble(folder, base_file))
    # The hub's cache keeps a file in a folder that is named after its revision.
    revision = None if Path(network.shape.base).is_dir() else base_file.parent.name
    return {"name": _BASE_FILE, "revision": revision, "sha256": file_checksum(base_file)}


def _point_outward(tensor: onnx.TensorProto, offset: int, length: int) -> None:
    onnx.external_data_helper.set_external_data(tensor, MATRICES_FILE, offset, length)
    tensor.ClearField("raw_data")
