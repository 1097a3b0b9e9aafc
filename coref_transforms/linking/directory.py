"""The entity of each profile: for a job's mentions, and for the next job to keep the ids."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from coref_transforms.archive.columns import columns_to_batch, numbers
from coref_transforms.linking.job import Ids, LinkFolder
from coref_transforms.linking.tables import read_table

DIRECTORY_SCHEMA = pa.schema(
    pa.field(name, kind, nullable=False)
    for name, kind in (
        ("signature", pa.int64()),
        ("entity", pa.string()),
        ("confidence", pa.float32()),
        ("owns_id", pa.int32()),  # 1 in one block only, which alone may claim the id next time
    )
)
_ROWS = pa.schema([pa.field("row", pa.int64(), nullable=False)])
_FIX = "Restore it, or give up the ids with --overwrite"


class Directory:
    """It takes about 50 bytes a profile."""

    def __init__(self, ids: Ids) -> None:
        folder = LinkFolder(ids.folder)
        batches = list(
            folder.each(lambda name: read_table(folder, name, DIRECTORY_SCHEMA, _FIX), ids.names())
        )
        signatures, self.confidences, self.owns_id = (
            np.concatenate([numbers(batch[name]) for batch in batches])
            for name in ("signature", "confidence", "owns_id")
        )
        self._entities = pa.concat_arrays([b["entity"].cast(pa.large_string()) for b in batches])
        self._order = np.argsort(signatures)
        self._sorted = signatures[self._order]

    def rows(self, signatures: Any) -> np.ndarray:
        """-1 for a signature that it lacks."""
        signatures = np.asarray(signatures, np.int64)
        if not len(self._sorted):
            return np.full(len(signatures), -1)
        places = np.searchsorted(self._sorted, signatures).clip(max=len(self._sorted) - 1)
        return np.where(self._sorted[places] == signatures, self._order[places], -1)

    def entities(self, rows: np.ndarray) -> pa.Array:
        return self._entities.take(columns_to_batch([rows], _ROWS)[0]).cast(pa.string())

    def owned_ids(self, signatures: Sequence[int]) -> list[str | None]:
        rows = self.rows(signatures)
        owned = np.flatnonzero(rows >= 0)
        owned = owned[self.owns_id[rows[owned]] > 0]
        found = dict(zip(owned.tolist(), self.entities(rows[owned]).to_pylist(), strict=True))
        return list(map(found.get, range(len(signatures))))

    def count_known(self, ids: pa.Array) -> int:
        return len(pc.unique(self._entities.filter(pc.is_in(self._entities, ids))))


@lru_cache(maxsize=2)  # a job's own, and the earlier one
def directory_of(ids: Ids) -> Directory:
    return Directory(ids)
