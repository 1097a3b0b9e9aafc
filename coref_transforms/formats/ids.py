"""Document ids: those made for records without one, and the CoNLL and e2e-coref spellings."""

from __future__ import annotations

import re
from typing import Any

_PART = re.compile(r"(?<![^\s;,)])part\s*([0-9]{1,9})$", re.IGNORECASE)
_HEADER_ID = re.compile(r"\((.*)\); part ([0-9]{1,9})")
_ONTONOTES_ID = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/\S+?/(?:[^\s/]+_)?[0-9]{4}(?:_([0-9]{1,3}))?")
_ONTONOTES_GENRE = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/")


def conll_id(header: str, default: str) -> str:
    """The id for what follows `#begin document`: the name, with `_N` for a part after part 0."""
    name, part = header.strip(), 0
    if found := _PART.search(name):
        name, part = name[: found.start()], int(found[1])
    name = name.rstrip(" \t;,")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1].strip()
    name = name or default
    return f"{name}_{part}" if part else name


def conll_name_and_part(document_id: str) -> tuple[str, int]:
    """What a CoNLL header should say, so that the reference scorer finds the key's document."""
    if found := _HEADER_ID.fullmatch(document_id):
        return found[1], int(found[2])
    found = _ONTONOTES_ID.fullmatch(document_id)
    if found and found[2]:
        return document_id[: found.start(2) - 1], int(found[2])
    return document_id, 0


def genre_metadata(document_id: str) -> dict[str, Any]:
    """The genre that the id of an OntoNotes document starts with."""
    found = _ONTONOTES_GENRE.match(document_id)
    return {"genre": found[1]} if found else {}
