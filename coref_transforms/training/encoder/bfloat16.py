"""Computing in bfloat16, where the hardware makes that faster."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

_ROWS = 256


@contextmanager
def in_bfloat16(device: torch.device, wanted: bool = True) -> Iterator[None]:
    """Only with hardware for it: without, bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        is_fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_fast = torch.cpu._is_avx512_bf16_supported()
    enabled = wanted and is_fast
    with (
        torch.autocast(device.type, torch.bfloat16, enabled=enabled),
        _FewShapes() if enabled and device.type == "cpu" else nullcontext(),
    ):
        yield


class _FewShapes(TorchFunctionMode):
    """A CPU compiles a kernel for each new shape of product, which takes longer than five products.

    So a layer's rows are padded to a round number, and attention, whose shapes are too many,
    is left in float32.
    """

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if function is functional.linear and torch.is_autocast_enabled("cpu"):
            return on_padded_rows(lambda rows: function(rows, *args[1:], **kwargs), args[0])
        if function is Tensor.matmul and args[1].dim() > 2:
            with torch.autocast("cpu", enabled=False):
                return args[0].float() @ args[1].float()
        return function(*args, **kwargs)


def on_padded_rows(layer: Callable[[Tensor], Tensor], values: Tensor) -> Tensor:
    rows = values.flatten(0, -2).bfloat16()
    padded = functional.pad(rows, (0, 0, 0, -len(rows) % _ROWS))
    return layer(padded)[: len(rows)].unflatten(0, values.shape[:-1])
