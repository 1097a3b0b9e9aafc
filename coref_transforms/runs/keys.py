"""How a folder knows a document again: by a hash of its content, wherever its file has moved.

An *entry* is a key followed by a short hash of the source. The source only tells copies of one
document apart. Entries are held in NumPy arrays, so that millions take little memory.
"""

from __future__ import annotations

import dataclasses
import hashlib
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.archive.columns import encode_text
from coref_transforms.archive.documents import given_row, to_json
from schemas.annotation import Annotation
from schemas.document import Document, Rejection

CONTENT_BYTES, KEY_BYTES, ENTRY_BYTES = 12, 16, 24
_MEMBER = "!/"

Entries = NDArray[np.bytes_]


def digest(value: Any, size: int) -> bytes:
    return hashlib.sha256(encode_text(to_json(value))).digest()[:size]


def document_key(document: Document, before: Annotation | None = None) -> bytes:
    """All that a record depends on. A rescored one's drift also depends on its chains `before`.

    Empty fields are left out, so that a release that adds one keeps all earlier keys.
    """
    given = {"lines": document.original.lines} if document.original else given_row(document)
    fields = _filled({"metadata": document.metadata, "origin": document.origin, **given})
    content = digest([document.id, document.text, fields], CONTENT_BYTES)
    if before is None:
        return content.ljust(KEY_BYTES, b"\0")
    chains = [[(each.start, each.end) for each in chain.mentions] for chain in before.chains]
    return content + digest(chains, KEY_BYTES - CONTENT_BYTES)


def shown_key(document: Document, format: str) -> bytes:
    """A key of only what a record of format version 1 shows, since those were stored without."""
    if format == "parquet":
        return document_key(dataclasses.replace(document, markup=[], turns=[]))
    if format != "jsonl":
        return digest([document.id, "".join(document.text.split())], KEY_BYTES)
    gold = document.gold and document.gold.chains
    return digest([document.id, document.text, document.metadata, gold], KEY_BYTES)


def rejection_key(rejection: Rejection) -> bytes:
    return digest(vars(rejection), KEY_BYTES)


@lru_cache(maxsize=16)
def source_hash(source: str) -> bytes:
    """Its first half is that of the file alone, where the source is a member of an archive."""
    half = (ENTRY_BYTES - KEY_BYTES) // 2
    return digest(source.partition(_MEMBER)[0], half) + digest([source], half)


def are_from(entries: Entries, sources: Collection[str]) -> NDArray[np.bool_]:
    """Which entries are of these sources, or of their members."""
    own, half = sources_of(entries), f"S{(ENTRY_BYTES - KEY_BYTES) // 2}"
    exact = np.array(list(map(source_hash, sources)), own.dtype)
    files = np.array([source_hash(each) for each in sources if _MEMBER not in each], half)
    return np.isin(own, exact) | np.isin(own.astype(half), files)


def as_entries(data: bytes) -> Entries:
    return np.frombuffer(data, f"S{ENTRY_BYTES}")


def keys_of(entries: Entries) -> Entries:
    return entries.astype(f"S{KEY_BYTES}")


def sources_of(entries: Entries) -> Entries:
    tails = entries.view(np.uint8).reshape(-1, ENTRY_BYTES)[:, KEY_BYTES:]
    return np.ascontiguousarray(tails).view(f"S{ENTRY_BYTES - KEY_BYTES}").ravel()


def paired(own: Entries, others: Entries) -> NDArray[np.bool_]:
    """Which of `own` find an equal among `others`, each of which serves once. Earlier ones win."""
    order, others = np.argsort(own, kind="stable"), np.sort(others)
    ordered = own[order]
    rank = np.arange(len(own)) - np.searchsorted(ordered, ordered)
    supply = np.searchsorted(others, ordered, "right") - np.searchsorted(others, ordered)
    found = np.empty(len(own), bool)
    found[order] = rank < supply
    return found


class KeySet:
    def __init__(self, ordered: bytes = b"") -> None:
        self._data, self._keys = ordered, np.frombuffer(ordered, f"S{KEY_BYTES}")

    def __bool__(self) -> bool:
        return bool(self._data)

    def __contains__(self, key: bytes) -> bool:
        start = KEY_BYTES * int(self._keys.searchsorted(key))
        return self._data[start : start + KEY_BYTES] == key


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    own = ("tokens", "gold")  # an empty value within the user's metadata is a value
    return {
        name: _filled(value) if name in own else value for name, value in fields.items() if value
    }
