"""Turning a float graph's products with constant matrices into int8 ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.helper import make_node

from coref_transforms.analysis.encoder import open_graph

OPSET = 17
_LARGEST_WEIGHT = 63  # 7 bits. With 8, sums overflow on processors that lack VNNI
_OUTLIER = 6.0  # a channel this many times the median one leaves the others too few levels
_SMOOTHING = 0.6  # the share of a channel's excess that moves from the values into the weights


class Quantised(NamedTuple):
    """The int8 initializer `name` is `matrix`, with its rows and columns multiplied by these."""

    name: str
    matrix: np.ndarray
    rows: np.ndarray
    columns: np.ndarray


def quantise(
    model: onnx.ModelProto, samples: Sequence[Mapping[str, np.ndarray]] = ()
) -> list[Quantised]:
    """Values are scaled at run time, by their range. Weights have a scale for each column.

    Channels that are huge on the `samples` are first evened out (Xiao et al., 2023).
    """
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    matrices = {
        node.output[0]: _matrix(node, stored[node.input[1]])
        for node in graph.node
        if node.op_type in ("MatMul", "Gemm") and len(_dimensions(stored, node.input[1])) == 2
    }
    widths = {n.input[0]: len(matrices[n.output[0]]) for n in graph.node if n.output[0] in matrices}
    peaks = _channel_peaks(model, list(widths), samples)
    evening = {name: _evening(peaks.get(name), width) for name, width in widths.items()}

    nodes: list[onnx.NodeProto] = []
    constants: dict[str, np.ndarray] = {}
    done, scaled = [], set()
    for node in graph.node:
        values, output = [*node.input, ""][0], node.output[0]
        if output not in matrices:
            nodes.append(node)
            continue
        if values not in scaled:
            scaled.add(values)
            nodes += _scale_values(values, evening[values], constants)
        matrix = matrices[output] * evening[values][:, None]
        scales = np.abs(matrix).max(0).clip(min=1e-8) / _LARGEST_WEIGHT
        constants[f"{output}_weights"] = np.rint(matrix / scales).astype(np.int8)
        constants[f"{output}_scales"] = scales
        nodes += _multiply(node)
        done.append(Quantised(f"{output}_weights", matrices[output], evening[values], 1 / scales))

    used = {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in stored.items() if name in used]
    kept += [numpy_helper.from_array(array, name) for name, array in constants.items()]
    model.graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    return done


def _dimensions(stored: Mapping[str, onnx.TensorProto], name: str) -> Sequence[int]:
    return stored[name].dims if name in stored else ()


def _matrix(node: onnx.NodeProto, tensor: onnx.TensorProto) -> np.ndarray:
    """As (inputs, outputs)."""
    is_transposed = any(each.name == "transB" and each.i for each in node.attribute)
    return numpy_helper.to_array(tensor).T if is_transposed else numpy_helper.to_array(tensor)


def _channel_peaks(
    model: onnx.ModelProto, names: list[str], samples: Sequence[Mapping[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    if not samples:
        return {}
    outputs = len(model.graph.output)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = open_graph(model.SerializeToString())
    del model.graph.output[outputs:]
    peaks: dict[str, np.ndarray] = {}
    for sample in samples:
        for name, values in zip(names, session.run(names, sample), strict=True):
            own = np.abs(values).reshape(-1, values.shape[-1]).max(0, initial=0)
            peaks[name] = np.maximum(own, peaks.get(name, 0))
    return peaks


def _evening(peaks: np.ndarray | None, width: int) -> np.ndarray:
    """What each channel of the values is divided by, and its row of the weights multiplied by."""
    if peaks is None or peaks.max() <= _OUTLIER * np.median(peaks):
        return np.ones(width, np.float32)
    return np.maximum(peaks / np.median(peaks).clip(min=1e-3), 1) ** _SMOOTHING


def _scale_values(
    values: str, evening: np.ndarray, constants: dict[str, np.ndarray]
) -> Iterator[onnx.NodeProto]:
    outputs = [f"{values}_{part}" for part in ("bytes", "scale", "zero")]
    if (evening != 1).any():
        constants[f"{values}_evening"] = 1 / evening
        yield make_node("Mul", [values, f"{values}_evening"], [values := f"{values}_even"])
    yield make_node("DynamicQuantizeLinear", [values], outputs)


def _multiply(node: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
    """The pattern that ONNX Runtime fuses into one kernel, and that `as_float_graph` undoes."""
    values, output = node.input[0], node.output[0]
    whole, real, scale = (f"{output}_{part}" for part in ("whole", "real", "factor"))
    product = f"{output}_product" if node.input[2:] else output
    yield make_node(
        "MatMulInteger", [f"{values}_bytes", f"{output}_weights", f"{values}_zero"], [whole]
    )
    yield make_node("Cast", [whole], [real], to=onnx.TensorProto.FLOAT)
    yield make_node("Mul", [f"{values}_scale", f"{output}_scales"], [scale])
    yield make_node("Mul", [real, scale], [product])
    if node.input[2:]:
        yield make_node("Add", [product, node.input[2]], [output])
