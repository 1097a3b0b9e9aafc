"""Tables that are not lists of records: pandas' JSON orients, and data frames in memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from coref_transforms.formats.fields import ID_FIELDS, TEXT_FIELDS, find_field
from coref_transforms.formats.records import BadInput, ReadOptions, excerpt
from schemas.errors import CorefbeamError


def oriented_rows(value: Any, options: ReadOptions) -> list[Any] | None:
    """The rows of `to_json` in the orients split, columns and index; None for any other value."""
    if not isinstance(value, dict) or not value:
        return None
    if {"columns", "data"} <= value.keys() <= {"columns", "data", "index"}:
        return _split_rows(value, options)
    if all(key.isdecimal() and isinstance(each, str | None) for key, each in value.items()):
        return [{"text": each} for each in value.values()]  # a Series
    if not all(isinstance(each, dict) for each in value.values()):
        return None
    first = next(iter(value.values()))
    if any(each.keys() != first.keys() for each in value.values()):
        return None
    if find_field(value, options.text_field, TEXT_FIELDS) or all(map(str.isdecimal, first)):
        rows = [{name: column[key] for name, column in value.items()} for key in first]
        return _with_index(rows, list(first), options)
    if find_field(first, options.text_field, TEXT_FIELDS) or all(map(str.isdecimal, value)):
        return _with_index(list(value.values()), list(value), options)
    return None


def _split_rows(value: dict[str, Any], options: ReadOptions) -> list[Any] | None:
    columns, data = value["columns"], value["data"]
    if not all(isinstance(each, list) for each in (columns, data, value.get("index", []))):
        return None
    if not all(isinstance(row, list) and len(row) == len(columns) for row in data):
        return None
    rows = [dict(zip(map(str, columns), row, strict=True)) for row in data]
    return _with_index(rows, value.get("index", []), options)


def _with_index(rows: list[Any], index: Sequence[Any], options: ReadOptions) -> list[Any]:
    """An index gives the ids, unless a column does or it only counts the rows."""
    only_counts = list(map(str, index)) == list(map(str, range(len(index))))
    if only_counts or len(index) != len(rows) or find_field(rows[0], options.id_field, ID_FIELDS):
        return rows
    return [{"id": label, **row} for label, row in zip(index, rows, strict=True)]


def text_column(rows: list[list[Any]], options: ReadOptions) -> int:
    """The orient `values` names no columns. The text is in the only one that holds phrases."""
    if options.text_field and options.text_field.isdecimal():
        return int(options.text_field)
    cells = [(n, cell) for row in rows for n, cell in enumerate(row) if isinstance(cell, str)]
    columns = {number for number, cell in cells if len(cell.split()) > 1}
    if len(columns) != 1:
        raise BadInput(
            f"the rows, such as {excerpt(rows[0])}, name no columns: give the text's number, "
            'from 0, with --text-field, or save them with orient="records"'
        )
    return columns.pop()


def items_of(texts: Any) -> Iterator[Any]:
    """What `resolve_many` goes through. A pandas, Polars or Arrow table gives its rows."""
    if isinstance(texts, str | Mapping):
        raise CorefbeamError("resolve_many takes many texts: for one, call resolve")
    if hasattr(texts, "itertuples"):
        columns = list(map(str, texts.columns))
        rows = [dict(zip(columns, row, strict=True)) for row in texts.itertuples(False, None)]
        return iter(_with_index(rows, list(texts.index), ReadOptions()))
    if hasattr(texts, "iter_rows"):
        return texts.iter_rows(named=True)
    if hasattr(texts, "to_pylist"):
        return iter(texts.to_pylist())
    if isinstance(texts, bytes | bytearray) or not (
        isinstance(texts, Iterable) or hasattr(texts, "__getitem__")
    ):
        raise CorefbeamError(
            f"resolve_many was given a {type(texts).__name__}: give a list or other iterable of "
            "texts or records, or a data frame"
        )
    return iter(texts)
