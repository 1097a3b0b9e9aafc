"""Running BERT's layers so that light subwords, such as "the" and commas, can sit some of them out.

Light subwords are nearly half of a text. They matter to their neighbours, but seldom anchor a
mention, so they need little depth of their own.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from coref_transforms.analysis.windows import CONTINUES, LOWER, SYMBOL, Subwords
from schemas.errors import CorefbeamError

_LIGHT_WORDS = """
    , . ; : ! ? - – — " ' ( ) [ ] / * … the a an n't not
    of to in for on with as at by from about into over after before between through during under
    against around than up out off down since until without like
    is are was were be been being am has have had do does did
    will would can could may might should must shall
    but if because while when where so though although however who which how why
    also very just only even still too more most
""".split()


def bert_layers(transformer: Any, settings: str) -> Any:
    if not is_bert(transformer):
        raise CorefbeamError(
            f"only BERT and RoBERTa allow {settings}, not {transformer.config.model_type}. "
            "Correct the recipe"
        )
    return transformer.encoder.layer


def is_bert(transformer: Any) -> bool:
    config = transformer.config
    is_absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    return config.model_type in ("bert", "roberta") and is_absolute


def light_table(subwords: Subwords, size: int) -> Tensor:
    """For each subword of the vocabulary, whether it starts a light word."""
    table = torch.zeros(size, dtype=torch.bool)
    table[[subwords.encode(space + word)[0] for word in _LIGHT_WORDS for space in ("", " ")]] = True
    return table


def find_light(table: Tensor, subwords: Tensor, hints: Tensor) -> Tensor:
    """Capitals keep "Will" and "May" heavy. Only a word's first subword is ever labelled."""
    shapes = hints[:, 0]
    return (table[subwords] & ((shapes == LOWER) | (shapes == SYMBOL))) | (shapes == CONTINUES)


def run_layers(
    layers: Sequence[Any],
    roles: Sequence[str],
    hidden: Tensor,
    is_light: Tensor,
    lengths: list[int] | None = None,
) -> Tensor:
    """`hidden` has a row for each subword: of one window, or of windows of these `lengths`."""
    rows = (~is_light).nonzero()[:, 0]
    heavy_lengths = lengths and [int((~part).sum()) for part in is_light.split(lengths)]
    heavy: Tensor | None = None  # where set, these rows are newer than those of `hidden`
    for layer, role in zip(layers, roles, strict=True):
        if heavy is not None and role != "absent":
            hidden = hidden.index_put((rows,), heavy)
        if role == "updated":
            hidden, heavy = _run_layer(layer, hidden, hidden, lengths, lengths), None
            continue
        if heavy is None:
            heavy = hidden.index_select(0, rows)
        context = (hidden, lengths) if role == "read" else (heavy, heavy_lengths)
        heavy = _run_layer(layer, heavy, context[0], heavy_lengths, context[1])
    return hidden if heavy is None else hidden.index_put((rows,), heavy)


def run_plainly(layers: Sequence[Any], hidden: Tensor) -> Tensor:
    """One window, with every subword updated."""
    lengths = None if torch.jit.is_tracing() else [len(hidden)]
    for layer in layers:
        hidden = _run_layer(layer, hidden, hidden, lengths, lengths)
    return hidden


def _run_layer(
    layer: Any,
    hidden: Tensor,
    context: Tensor,
    lengths: list[int] | None,
    context_lengths: list[int] | None,
) -> Tensor:
    attention = layer.attention.self
    heads = attention.num_attention_heads
    if lengths and context_lengths:
        windows = zip(
            attention.query(hidden).split(lengths),
            attention.key(context).split(context_lengths),
            attention.value(context).split(context_lengths),
            strict=True,
        )
        attended = torch.cat([_attend(*window, heads) for window in windows])
    else:
        inputs = (hidden, attention.query), (context, attention.key), (context, attention.value)
        parts = ((rows @ dense.weight.T)[None] for rows, dense in inputs)
        bias = torch.cat([dense.bias for _, dense in inputs])
        attended = _FusedAttention.apply(*parts, bias, heads).reshape(-1, attention.all_head_size)
    hidden = layer.attention.output(attended, hidden)
    return layer.output(layer.intermediate(hidden), hidden)


def _attend(query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
    """Plain products: on a CPU, PyTorch's fused attention takes twice as long in bfloat16."""
    query, key, value = (
        part.unflatten(1, (heads, -1)).transpose(0, 1).contiguous() for part in (query, key, value)
    )
    weights = (query * query.shape[2] ** -0.5 @ key.transpose(1, 2)).softmax(2)
    return (weights @ value).transpose(0, 1).flatten(1)


class _FusedAttention(torch.autograd.Function):
    """Exports as ONNX Runtime's own attention, which is one node and adds the biases too."""

    @staticmethod
    def forward(
        _: Any, query: Tensor, key: Tensor, value: Tensor, bias: Tensor, heads: int
    ) -> Tensor:
        parts = zip((query, key, value), bias.chunk(3), strict=True)
        query, key, value = (part[0] + own for part, own in parts)
        return _attend(query, key, value, heads)[None]

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, bias: Any, heads: int) -> Any:
        name = "com.microsoft::MultiHeadAttention"
        return graph.op(name, query, key, value, bias, num_heads_i=heads).setType(query.type())
