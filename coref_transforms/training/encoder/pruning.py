"""Making a BERT-like encoder faster by removing the heads and neurons that matter least."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from coref_transforms.training.encoder.layers import bert_layers, is_bert

Kept = list[tuple[list[int], list[int]]]
"""For each layer, its remaining heads and its remaining neurons."""

_NEURON_GROUP = 32  # int8 kernels are fastest on multiples of this
# What a head and a neuron cost in a layer, by its role for light subwords.
_COSTS = {"updated": (1.0, 1.0), "read": (0.7, 0.55), "absent": (0.5, 0.55)}


def choose_kept(
    transformer: Any,
    losses: Iterable[Callable[[], Tensor]],
    heads: float,
    neurons: float,
    roles: Sequence[str] = (),
) -> Kept:
    """Keep these shares, ranking each unit by the loss that it saves for the time that it takes."""
    layers = _layers(transformer)
    gates, hooks = [], []
    for layer in layers:
        size = layer.attention.self.attention_head_size
        for dense, group in ((layer.attention.output.dense, size), (layer.output.dense, 1)):
            gate = dense.weight.new_ones(dense.in_features // group).requires_grad_()
            gates.append(gate)
            hooks.append(dense.register_forward_pre_hook(_gating(gate, group)))
    importances = [torch.zeros_like(gate) for gate in gates]
    for loss in losses:
        for total, gradient in zip(importances, torch.autograd.grad(loss(), gates), strict=True):
            total += gradient.abs()
    for hook in hooks:
        hook.remove()
    costs = [cost for role in roles or ["updated"] * len(layers) for cost in _COSTS[role]]
    # Layers compete for the total, but gradients differ in scale by layer, so that is damped.
    merits = [
        each / each.mean().sqrt() / cost for each, cost in zip(importances, costs, strict=True)
    ]
    kept_heads = _best(merits[::2], heads, 1)
    return list(zip(kept_heads, _best(merits[1::2], neurons, _NEURON_GROUP), strict=True))


def prune(transformer: Any, kept: Kept) -> None:
    for layer, (heads, neurons) in zip(_layers(transformer), kept, strict=True):
        attention = layer.attention.self
        size = attention.attention_head_size
        rows = [head * size + offset for head in heads for offset in range(size)]
        for dense in (attention.query, attention.key, attention.value):
            _keep_outputs(dense, rows)
        _keep_inputs(layer.attention.output.dense, rows)
        attention.num_attention_heads, attention.all_head_size = len(heads), len(rows)
        _keep_outputs(layer.intermediate.dense, neurons)
        _keep_inputs(layer.output.dense, neurons)


def prune_to_fit(transformer: Any, state: dict[str, Tensor], prefix: str) -> None:
    """Give the layers the sizes that they have in `state`, so that it can be loaded."""
    if not is_bert(transformer) or f"{prefix}.encoder.layer.0.output.dense.weight" not in state:
        return
    kept = []
    for number, layer in enumerate(_layers(transformer)):
        rows, neurons = (
            len(state[f"{prefix}.encoder.layer.{number}.{name}.bias"])
            for name in ("attention.self.query", "intermediate.dense")
        )
        heads = rows // layer.attention.self.attention_head_size
        kept.append((list(range(heads)), list(range(neurons))))
    prune(transformer, kept)


def _layers(transformer: Any) -> Any:
    return bert_layers(transformer, "`heads_kept` and `neurons_kept`")


def _gating(gate: Tensor, group: int) -> Callable[..., Tensor]:
    return lambda _, inputs: inputs[0] * gate.repeat_interleave(group)


def _best(merits: list[Tensor], share: float, multiple: int) -> list[list[int]]:
    cut = torch.cat(merits).quantile(1 - share)
    counts = [max(2, round(int((each >= cut).sum()) / multiple)) * multiple for each in merits]
    ranked = [each.argsort(descending=True).tolist() for each in merits]
    return [sorted(units[:count]) for units, count in zip(ranked, counts, strict=True)]


def _keep_outputs(dense: nn.Linear, rows: list[int]) -> None:
    dense.weight = nn.Parameter(dense.weight.detach()[rows])
    dense.bias = nn.Parameter(dense.bias.detach()[rows])
    dense.out_features = len(rows)


def _keep_inputs(dense: nn.Linear, columns: list[int]) -> None:
    dense.weight = nn.Parameter(dense.weight.detach()[:, columns].contiguous())
    dense.in_features = len(columns)
