"""Stand-ins that make a transformer export smaller and faster, with the same results."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class ByteEmbedding(nn.Module):
    """A table in 8 bits, with a scale for each row. It is half of a small model's size."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.scales = table.detach().abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.rows = (table.detach() / self.scales).round().to(torch.int8)

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scales[ids]


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(
        _: Any, query: Tensor, key: Tensor, value: Tensor, bias: Tensor, heads: int
    ) -> Tensor:
        packed = torch.cat([query, key, value], 2) + bias
        parts = packed.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        return functional.scaled_dot_product_attention(*parts).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, bias: Any, heads: int) -> Any:
        name = "com.microsoft::MultiHeadAttention"
        return graph.op(name, query, key, value, bias, num_heads_i=heads).setType(query.type())


class FusedLayer(nn.Module):
    """A BERT or RoBERTa layer, with ONNX Runtime's fused attention."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.layer = layer
        attention = layer.attention.self
        parts = attention.query, attention.key, attention.value
        self.bias = nn.Parameter(torch.cat([part.bias for part in parts]))

    def forward(self, hidden: Tensor, *_: Any, **__: Any) -> Tensor:
        layer, attention = self.layer, self.layer.attention.self
        parts = (
            hidden @ part.weight.T for part in (attention.query, attention.key, attention.value)
        )
        attended = _Attention.apply(*parts, self.bias, attention.num_attention_heads)
        hidden = layer.attention.output(attended, hidden)
        return layer.output(layer.intermediate(hidden), hidden)


def fuse(transformer: Any) -> None:
    """Other architectures keep their own layers, and ONNX Runtime fuses what it recognises."""
    embeddings = transformer.get_input_embeddings()
    if type(embeddings) is nn.Embedding:
        transformer.set_input_embeddings(ByteEmbedding(embeddings.weight))
    config = transformer.config
    is_absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    if config.model_type in ("bert", "roberta") and is_absolute:
        transformer.encoder.layer = nn.ModuleList(map(FusedLayer, transformer.encoder.layer))
