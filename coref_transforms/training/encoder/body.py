"""The pretrained transformer, which gives a vector for each subword."""

from __future__ import annotations

import hashlib
import os
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel

from coref_transforms.analysis.windows import HINTS, Subwords, Window
from coref_transforms.training.encoder import layers as bert
from coref_transforms.training.encoder.adapters import add_adapters
from coref_transforms.training.encoder.int8_products import reading_in_int8
from coref_transforms.training.encoder.recipe import Shape
from schemas.errors import CorefbeamError


class SlicedDropout(nn.Module):
    """Takes each mask from one long random one: on a CPU, drawing it afresh costs a third."""

    _masks: dict[tuple[float, torch.device, torch.dtype], Tensor] = {}

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.p:
            return values
        key, size = (self.p, values.device, values.dtype), values.numel()
        if key not in self._masks or len(self._masks[key]) < 2 * size:
            kept = torch.rand(4 * size, device=values.device) >= self.p
            self._masks[key] = (kept / (1 - self.p)).to(values.dtype)
        start = random.randrange(len(self._masks[key]) - size)
        return values * self._masks[key][start : start + size].view(values.shape)


def load_pretrained(kind: Any, base: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(base, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise CorefbeamError(
            f"cannot load the base encoder {base!r}: {error}. Name a Hugging Face encoder with "
            "safetensors weights, or a folder that holds one"
        ) from error


class Body(nn.Module):
    def __init__(self, shape: Shape, subwords: Subwords, cache: Path | None) -> None:
        super().__init__()
        config = load_pretrained(AutoConfig, shape.base)
        # Dropping attention weights rules out the fused kernel.
        for name in ("attention_probs_dropout_prob", "attention_dropout"):
            if hasattr(config, name):
                setattr(config, name, 0.0)
        self.transformer = load_pretrained(
            AutoModel, shape.base, config=config, use_safetensors=True, dtype=torch.float32
        )
        for module in list(self.transformer.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Dropout) and child.p:
                    setattr(module, name, SlicedDropout(shape.dropout))
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        self.width: int = config.hidden_size
        self._padding: int = config.pad_token_id or 0
        self._frozen = shape.frozen_layers
        self._cache = cache
        self._cache_key = f"{shape.base} below {shape.frozen_layers}".encode()

        embeddings = self.transformer.get_input_embeddings().requires_grad_(False)
        if shape.layers:
            owner, name = self._layer_list(config.num_hidden_layers)
            setattr(owner, name, getattr(owner, name)[: shape.layers])
        if self._frozen or shape.adapter_rank:
            self._layers = self._layer_list(shape.layers or config.num_hidden_layers)
            self.transformer.requires_grad_(False)
            trained = getattr(*self._layers)[self._frozen :].requires_grad_(True)
            if shape.adapter_rank:
                add_adapters(trained, shape.adapter_rank)
        self.hints = nn.Embedding(HINTS, self.width if self._frozen else embeddings.embedding_dim)
        nn.init.zeros_(self.hints.weight)
        self.light: Tensor
        self.register_buffer("light", bert.light_table(subwords, config.vocab_size), False)
        self._is_bert = bert.is_bert(self.transformer)
        self.set_light_roles(shape.light_subwords)

    def set_light_roles(self, roles: Sequence[str]) -> None:
        count = len(bert.bert_layers(self.transformer, "`light_subwords`")) if roles else 0
        if roles and (self._frozen or len(roles) != count):
            raise CorefbeamError(
                f"`light_subwords` needs a role for each of the {count} layers, and none frozen. "
                "Correct the recipe"
            )
        self._roles = roles

    def _layer_list(self, length: int) -> tuple[nn.Module, str]:
        for module in self.transformer.modules():
            for name, child in module.named_children():
                if isinstance(child, nn.ModuleList) and len(child) == length:
                    return module, name
        raise CorefbeamError(
            "this encoder has no plain list of layers. Remove `layers` and `frozen_layers` from "
            "the recipe"
        )

    def forward(self, subwords: Tensor, hints: Tensor, mask: Tensor | None = None) -> Tensor:
        """From (windows, subwords) to (windows, subwords, width). One window needs no mask."""
        hinted = self.hints(hints).sum(2)
        if not self._frozen:
            # Word embeddings are small, so hints at full size would learn too fast beside them.
            embedded = self.transformer.get_input_embeddings()(subwords) + 0.3 * hinted
            if self._is_bert:
                hidden = self.transformer.embeddings(inputs_embeds=embedded)
                return self._run_bert(hidden, subwords, hints, mask)
            return self.transformer(inputs_embeds=embedded, attention_mask=mask)[0]
        lower = self._frozen_output(subwords, mask) + hinted
        if self._is_bert:
            return self._run_bert(lower, subwords, hints, mask)
        with self._only(slice(self._frozen, None)) as layers:
            hook = layers[0].register_forward_pre_hook(lambda _, inputs: (lower, *inputs[1:]))
            try:
                return self.transformer(input_ids=subwords, attention_mask=mask)[0]
            finally:
                hook.remove()

    def _run_bert(
        self, hidden: Tensor, subwords: Tensor, hints: Tensor, mask: Tensor | None
    ) -> Tensor:
        """The trained layers, over windows laid end to end, so that padding costs nothing."""
        layers = self.transformer.encoder.layer[self._frozen :]
        roles = self._roles or ["updated"] * len(layers)
        if mask is None:
            is_light = bert.find_light(self.light, subwords[0], hints[0])
            return bert.run_layers(layers, roles, hidden.reshape(-1, self.width), is_light)[None]
        real, lengths = mask > 0, mask.sum(1).tolist()
        is_light = bert.find_light(self.light, subwords[real], hints[real])
        hidden = bert.run_layers(layers, roles, hidden[real], is_light, lengths)
        return pad_sequence(list(hidden.split(lengths)), batch_first=True)

    def read(self, windows: Sequence[Window]) -> Tensor:
        """Each word's vector, as (windows, words, width)."""
        subwords = self.padded([window.subwords for window in windows], self._padding)
        mask = self.padded([np.ones_like(window.subwords) for window in windows])
        vectors = self(subwords, self.padded([window.hints for window in windows]), mask)
        positions = self.padded([window.positions for window in windows])
        return vectors.gather(1, positions[..., None].expand(-1, -1, self.width)).float()

    def padded(self, arrays: Sequence[np.ndarray], value: int = 0) -> Tensor:
        tensors = [torch.from_numpy(np.ascontiguousarray(array)) for array in arrays]
        batch = pad_sequence(tensors, batch_first=True, padding_value=value)
        return batch.to(self.hints.weight.device)

    @contextmanager
    def _only(self, chosen: slice) -> Iterator[Any]:
        owner, name = self._layers
        whole = getattr(owner, name)
        setattr(owner, name, whole[chosen])
        try:
            yield getattr(owner, name)
        finally:
            setattr(owner, name, whole)

    @torch.no_grad()
    def _frozen_output(self, subwords: Tensor, mask: Tensor | None) -> Tensor:
        if mask is None:
            return self._run_frozen(subwords)
        rows = [self._kept(row[keep > 0]) for row, keep in zip(subwords, mask, strict=True)]
        return pad_sequence(rows, batch_first=True)

    def _run_frozen(self, subwords: Tensor) -> Tensor:
        """The last frozen layer's own output, without the final norm that some encoders have."""
        outputs: list[Any] = []
        self.transformer.eval()
        with self._only(slice(self._frozen)) as layers:
            if self._is_bert:
                hidden = self.transformer.embeddings(input_ids=subwords).reshape(-1, self.width)
                outputs.append(bert.run_plainly(layers, hidden)[None])
            else:
                hook = layers[-1].register_forward_hook(lambda *call: outputs.append(call[-1]))
                self.transformer(input_ids=subwords)
                hook.remove()
        self.transformer.train(self.training)
        return outputs[0][0] if isinstance(outputs[0], tuple) else outputs[0]

    def _kept(self, subwords: Tensor) -> Tensor:
        if self._cache is None:
            return self._run_frozen(subwords[None])[0]
        name = hashlib.sha256(self._cache_key + subwords.cpu().numpy().tobytes()).hexdigest()
        path = self._cache / f"{name[:32]}.npy"
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_suffix(f".{os.getpid()}.npy")
            with reading_in_int8(getattr(*self._layers)[: self._frozen]):
                np.save(unfinished, self._run_frozen(subwords[None])[0].half().cpu().numpy())
            unfinished.replace(path)
        return torch.from_numpy(np.load(path)).to(subwords.device).float()
