"""Low-rank adapters (Hu et al., 2021): a small trained change to each frozen weight matrix."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

from coref_transforms.training.encoder.bfloat16 import on_padded_rows
from coref_transforms.training.encoder.int8_products import multiply_frozen, pays_in_int8


class Adapted(nn.Module):
    """A linear layer whose weight is a frozen `weight` plus `up @ down`."""

    def __init__(self, dense: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = dense.weight.requires_grad_(False), dense.bias
        bound = dense.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, dense.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(dense.out_features, rank))
        self._lowered: Tensor | None = None

    def forward(self, values: Tensor) -> Tensor:
        if self.training and pays_in_int8(self.weight):
            rows = values.flatten(0, -2)
            output = _FrozenProduct.apply(rows, self).addmm_(rows @ self.down.T, self.up.T)
            output = output if self.bias is None else output.add_(self.bias)
            return output.unflatten(0, values.shape[:-1])
        kind = values.device.type
        dtype = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else values.dtype
        if self._lowered is None or self._lowered.dtype != dtype:
            self._lowered = self.weight.detach().to(dtype)
        bias = None if self.bias is None else self.bias.to(dtype)
        weights = self._lowered, self.up.to(dtype), self.down.to(dtype), bias
        if dtype == torch.bfloat16 and values.is_cpu:
            return on_padded_rows(lambda rows: _Product.apply(rows, *weights), values)
        output = _Product.apply(values.flatten(0, -2).to(dtype), *weights)
        return output.unflatten(0, values.shape[:-1])


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: Adapted) -> Tensor:
        context.layer = layer
        return multiply_frozen(layer, rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return multiply_frozen(context.layer, gradient, backward=True), None


class _Product(torch.autograd.Function):
    """Adds the change to the weight once a step, which is cheaper than adding it to each row."""

    @staticmethod
    def forward(
        context: Any, rows: Tensor, weight: Tensor, up: Tensor, down: Tensor, bias: Tensor | None
    ) -> Tensor:
        merged = torch.addmm(weight, up, down)
        context.save_for_backward(rows, merged, up, down)
        return nn.functional.linear(rows, merged, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, merged, up, down = context.saved_tensors
        needs_rows, *_, needs_bias = context.needs_input_grad
        return (
            gradient @ merged if needs_rows else None,
            None,
            gradient.T @ (rows @ down.T),
            (gradient @ up).T @ rows,
            gradient.sum(0) if needs_bias else None,
        )


def merged_weight(adapted: Any) -> Tensor:
    """With the adapter rounded as it is stored."""
    return adapted.weight + adapted.up.half().float() @ adapted.down.half().float()


def merge_adapters(layers: nn.Module) -> None:
    for module in list(layers.modules()):
        for name, child in module.named_children():
            if isinstance(child, Adapted):
                outputs, inputs = child.weight.shape
                dense = nn.Linear(inputs, outputs, device="meta")
                dense.weight, dense.bias = nn.Parameter(merged_weight(child)), child.bias
                setattr(module, name, dense)


def add_adapters(layers: nn.Module, rank: int) -> None:
    for module in list(layers.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, Adapted(child, rank))
