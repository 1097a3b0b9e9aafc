"""One CombineFn for everything that adds up: metric counts, and whole summaries."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import apache_beam as beam


class SumFn(beam.CombineFn):
    def __init__(self, zero: Callable[[], Any]) -> None:
        self._zero = zero

    def create_accumulator(self) -> Any:
        return self._zero()

    def add_input(self, total: Any, element: Any) -> Any:
        return total + element

    def merge_accumulators(self, totals: Iterable[Any]) -> Any:
        return sum(totals, self._zero())

    def extract_output(self, total: Any) -> Any:
        return total
