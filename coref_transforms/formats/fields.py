"""From a record with named fields (a JSON object, or a row of a table) to a document."""

from __future__ import annotations

import dataclasses
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from coref_transforms.formats.decoding import decode
from coref_transforms.formats.label_studio import is_task, parse_task
from coref_transforms.formats.offsets import add_gold, has_offset_chains, parse_offset_chains
from coref_transforms.formats.records import BadInput, ReadOptions, excerpt
from coref_transforms.formats.tokenised import TOKENISED_FIELDS, is_tokenised, parse_tokenised
from schemas.document import Document

TEXT_FIELDS = tuple(
    "text content contents body fulltext rawtext article document passage transcript".split()
)
ID_FIELDS = tuple("id dockey docid documentid uid uuid".split())
_SEPARATORS = re.compile(r"[\s_-]")


def find_field(names: Iterable[str], chosen: str | None, usual: Sequence[str]) -> str | None:
    """The field that the user chose, or else the first usual one, in any letter case."""
    return _find_field(tuple(names), chosen, tuple(usual))


@lru_cache(maxsize=64)
def _find_field(names: tuple[str, ...], chosen: str | None, usual: tuple[str, ...]) -> str | None:
    by_spelling = {_SEPARATORS.sub("", str(name)).lower(): name for name in reversed(names)}
    for wanted in [chosen] if chosen else usual:
        if wanted in names:
            return wanted
        if name := by_spelling.get(_SEPARATORS.sub("", wanted).lower()):
            return name
    return None


def missing_text(names: Iterable[str], options: ReadOptions) -> str:
    wanted = repr(options.text_field) if options.text_field else "'text'"
    return (
        f"there is no field {wanted} among {excerpt(list(names), 200)}: name the one that holds "
        "the text with --text-field"
    )


def unwrap(value: Any, options: ReadOptions, is_whole_file: bool) -> list[Any]:
    """The records of an export such as {"data": [...]}, or else the value itself.

    In one record among many, a list of another name is a part of it, such as its entities.
    """
    if isinstance(value, dict) and not is_tokenised(value) and not is_task(value):
        lists = [
            k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict)
        ]
        is_export = len(lists) == 1 and lists != ["chains"] and (is_whole_file or lists == ["data"])
        if is_export and not find_field(_lifted(value, options), options.text_field, TEXT_FIELDS):
            return value[lists[0]]
    return [value]


def parse_fields(record: Any, default_id: str, options: ReadOptions) -> Document:
    if isinstance(record, str):
        return Document(default_id, record)
    if not isinstance(record, dict):
        raise BadInput(
            f'the record is {excerpt(record)}: write an object such as {{"text": "..."}}'
        )
    chains, warnings = None, list[str]()
    if is_task(record):
        record, chains, warnings = parse_task(record, options.text_field)
        options = dataclasses.replace(options, text_field="text")
    record = _lifted(record, options)
    text_field = find_field(record, options.text_field, TEXT_FIELDS)
    id_field = find_field(record, options.id_field, ID_FIELDS)
    if options.id_field and not id_field:
        raise BadInput(
            f"there is no field {options.id_field!r} among {excerpt(list(record), 200)}: "
            "correct --id-field"
        )
    document_id = _as_id(record[id_field] if id_field else None) or default_id
    text = record[text_field] if text_field else None
    used = [text_field, id_field]
    if is_tokenised(record) and (record["sentences"] or not text) and not options.text_field:
        document = parse_tokenised(record, document_id, text if isinstance(text, str) else None)
        used += TOKENISED_FIELDS
    elif text_field is None:
        raise BadInput(missing_text(record, options))
    else:
        if isinstance(text, bytes):
            text, warnings = decode(text, options.encoding, "replace")
        document = Document(document_id, _as_text(text, text_field), warnings=warnings)
        # Offsets count `text`, so they do not hold for another field, such as `resolved_text`.
        if has_offset_chains(record) and (text_field == "text" or "text" not in record):
            chains = parse_offset_chains(record)
            if "token_starts" not in record:  # our own records stay whole, to be shown as stored
                used.append("chains")
        if chains is not None:
            add_gold(document, chains)
    document.metadata |= {name: value for name, value in record.items() if name not in used}
    return document


def _lifted(record: dict[str, Any], options: ReadOptions) -> dict[str, Any]:
    """The record with a chosen field such as "data.text" moved to its top, under that name."""
    for path in (options.text_field, options.id_field):
        if path and "." in path and not find_field(record, path, ()):
            with suppress(LookupError):
                value, rest = _take(record, path.split("."))
                record = {**rest, path: value}
    return record


def _take(value: Any, steps: list[str]) -> tuple[Any, Any]:
    """What the steps lead to, and a copy of the value without it."""
    if isinstance(value, list) and steps[0].isdecimal():
        key: Any = int(steps[0])
    elif not isinstance(value, dict) or (key := find_field(value, steps[0], ())) is None:
        raise LookupError(steps[0])
    rest = value.copy()
    if len(steps) == 1:
        return rest.pop(key), rest
    found, rest[key] = _take(value[key], steps[1:])
    return found, rest


def _as_id(value: Any) -> str:
    # Tables turn 7 into 7.0, and nothing into NaN.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _as_text(value: Any, field: str) -> str:
    if not isinstance(value, str):
        found = "null" if value is None else excerpt(value)
        raise BadInput(f"the field {field!r} holds {found}: give the text as one string")
    return value
