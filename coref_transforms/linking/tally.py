"""Counts that merge in any order to the same result, and whose size follows their distinct keys."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

_MOST_DETAILS = 48


@dataclass
class Tally:
    """How often each key came, and how often with each of a sample of its details.

    The sample is the first details in a fixed order. So one that is in the final sample was in
    every earlier one since it came, and its count is exact.
    """

    counts: Counter[Any] = field(default_factory=Counter)
    details: dict[Any, dict[str, int]] = field(default_factory=dict)

    def note(self, key: Any, detail: str, count: int = 1) -> None:
        own = self.details.setdefault(key, {})
        own[detail] = own.get(detail, 0) + count
        if len(own) > 2 * _MOST_DETAILS:
            self.details[key] = self.sample(key)

    def sample(self, key: Any) -> dict[str, int]:
        own = self.details.get(key, {})
        if len(own) <= _MOST_DETAILS:
            return own
        # Short details are likelier to recur. Within a length, the checksum favours no letter.
        order = sorted(own, key=lambda each: (len(each) // 40, crc32(each.encode()), each))
        return {detail: own[detail] for detail in order[:_MOST_DETAILS]}

    def merge(self, other: Tally) -> Tally:
        """Change this one only."""
        self.counts.update(other.counts)
        for key, details in other.details.items():
            if key in self.details:
                for detail, count in details.items():
                    self.note(key, detail, count)
            else:
                self.details[key] = dict(details)
        return self
