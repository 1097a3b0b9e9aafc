"""An int8 graph as a float one, for a GPU: ONNX Runtime runs int8 products on the CPU only."""

from __future__ import annotations

import onnx
from onnx.helper import make_node


def as_float_graph(graph: bytes) -> bytes:
    """Each quantised product becomes a float one, by the same weights scaled back."""
    model = onnx.load_from_string(graph)
    makers = {name: node for node in model.graph.node for name in node.output}
    nodes = []
    for node in model.graph.node:
        cast = makers.get(node.input[0]) if node.op_type == "Mul" else None
        product = makers.get(cast.input[0]) if cast and cast.op_type == "Cast" else None
        if product is None or product.op_type != "MatMulInteger":
            nodes.append(node)
            continue
        values, scales = makers[product.input[0]].input[0], makers[node.input[1]].input[1]
        whole, weights = f"{node.output[0]}_cast", f"{node.output[0]}_float"
        nodes += [
            make_node("Cast", [product.input[1]], [whole], to=onnx.TensorProto.FLOAT),
            make_node("Mul", [whole, scales], [weights]),
            make_node("MatMul", [values, weights], node.output),
        ]
    needed, kept = {output.name for output in model.graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    del model.graph.node[:]
    model.graph.node.extend(reversed(kept))
    return model.SerializeToString()
