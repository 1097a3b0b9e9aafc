"""An encoder's large int8 matrices, made from its base encoder and its low-rank adapters.

The result is the same to the bit on every machine, so a model can give its checksum without
holding it.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors import safe_open

from coref_transforms.analysis.encoder import ASSEMBLY_FILE, TRAINED_FILE


def assemble(encoder_folder: Path, base_file: Path) -> Iterator[bytes]:
    """The matrices, in the order in which the graph expects them in their file."""
    with (
        safe_open(encoder_folder / ASSEMBLY_FILE, "np") as factors,
        safe_open(encoder_folder / TRAINED_FILE, "np") as trained,
        safe_open(base_file, "np") as base,
    ):
        for entry in json.loads(factors.metadata()["matrices"]):
            name, adapter = entry["name"], entry["adapter"]
            matrix = base.get_tensor(name).astype(np.float32)
            if adapter:
                # Sums of float16 products are exact in float64, in whatever order they are added.
                up, down = (trained.get_tensor(f"{adapter}.{side}") for side in ("up", "down"))
                matrix += (up.astype(np.float64) @ down.astype(np.float64)).astype(np.float32)
            matrix = matrix.T if entry["transposed"] else matrix
            matrix *= factors.get_tensor(f"{name}.rows")[:, None]
            matrix *= factors.get_tensor(f"{name}.columns")
            yield np.rint(matrix, out=matrix).astype(np.int8).tobytes()
