"""Products with frozen matrices in int8, which doubles their speed on a CPU without bfloat16."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from weakref import WeakKeyDictionary

import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from coref_transforms.analysis.encoder import open_graph
from coref_transforms.training.encoder.quantising import OPSET, quantise

_NARROWEST = 512  # below this, scaling the rows costs what int8 saves
_FLOAT_CHANNELS = 16  # the largest would leave the rest too few levels (Dettmers et al., 2022)


class Int8Product:
    """Close to `rows @ matrix`."""

    def __init__(self, matrix: Tensor) -> None:
        self._matrix = matrix
        graph = helper.make_graph(
            [helper.make_node("MatMul", ["rows", "matrix"], ["product"])],
            "product",
            [helper.make_tensor_value_info("rows", TensorProto.FLOAT, ["count", len(matrix)])],
            [helper.make_tensor_value_info("product", TensorProto.FLOAT, None)],
            [numpy_helper.from_array(matrix.numpy(), "matrix")],
        )
        model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])
        quantise(model)
        self._session = open_graph(model.SerializeToString(), torch.get_num_threads())

    def __call__(self, rows: Tensor) -> Tensor:
        sizes = rows.abs()
        largest = sizes.amax(0).topk(_FLOAT_CHANNELS).indices
        scales = sizes.index_fill_(1, largest, 0).amax(1, keepdim=True).clamp(min=1e-20)
        scaled = torch.div(rows, scales, out=sizes).index_fill_(1, largest, 0)
        product = torch.from_numpy(self._session.run(None, {"rows": scaled.numpy()})[0])
        return product.mul_(scales).addmm_(rows[:, largest], self._matrix[largest])


# Kept beside the layers, which must stay easy to copy.
_products: WeakKeyDictionary[nn.Module, dict[bool, Int8Product]] = WeakKeyDictionary()


def pays_in_int8(weight: Tensor) -> bool:
    is_plain_cpu = weight.is_cpu and not torch.is_autocast_enabled("cpu")
    return is_plain_cpu and min(weight.shape) >= _NARROWEST


def multiply_frozen(layer: nn.Module, rows: Tensor, backward: bool = False) -> Tensor:
    """By the layer's weight, without its bias."""
    own = _products.setdefault(layer, {})
    if backward not in own:
        weight = layer.get_parameter("weight").detach()
        own[backward] = Int8Product(weight if backward else weight.T)
    return own[backward](rows)


@contextmanager
def reading_in_int8(frozen: nn.Module) -> Iterator[None]:
    """For layers that need no gradients."""
    linear = [each for each in frozen.modules() if isinstance(each, nn.Linear)]
    chosen = [dense for dense in linear if pays_in_int8(dense.weight)]
    for dense in chosen:
        dense.forward = partial(_read, dense)  # type: ignore[method-assign]
    try:
        yield
    finally:
        for dense in chosen:
            del dense.forward


def _read(dense: nn.Linear, values: Tensor) -> Tensor:
    output = multiply_frozen(dense, values.flatten(0, -2)).unflatten(0, values.shape[:-1])
    return output if dense.bias is None else output.add_(dense.bias)
