"""Choosing a file's format by its name and its first lines."""

from __future__ import annotations

import re

from coref_transforms.formats.conll_columns import BEGIN
from coref_transforms.formats.conllu import NEWDOC, NODE_ID
from coref_transforms.formats.fields import ID_FIELDS, TEXT_FIELDS, find_field

_BY_EXTENSION = {"csv": "csv", "tsv": "tsv", "tab": "tsv"}
_JSON_EXTENSIONS = ("json", "jsonl", "jsonlines", "ndjson")
_TEXT_EXTENSIONS = ("", "txt", "text", "md", "markdown", "rst", "story")
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"{\\rtf")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_WHOLE_OBJECT = re.compile(r"\s*\{.*\}\s*,?\s*")
_TABLE_HEADER = re.compile(
    r'(?:"?[\w ]{1,30}"?[,;\t])*"?text"?(?:[,;\t]"?\w{1,30}"?)*', re.IGNORECASE
)
_CONLL_ROW = re.compile(r"\S+\s+\d+\s+\d+\s+\S+\s.*")


def is_binary(head: bytes, text: str) -> bool:
    return head.startswith(_BINARY_STARTS) or len(_CONTROLS.findall(text)) > 2 + len(text) // 100


def detect_format(extension: str, text: str, text_field: str | None = None) -> str | None:
    """None where neither the name nor the content is of a format that we read."""
    if extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    lines = [line for line in text.splitlines()[:200] if line.strip()]
    if extension in _JSON_EXTENSIONS or _JSON_START.match(text):
        return _json_layout(extension, lines)
    rows = [line for line in lines if not line.lstrip().startswith("#")]
    nodes = sum(map(_is_conllu_row, rows))
    if any(map(BEGIN.match, lines)):
        return "conll"
    if nodes > len(rows) / 2 or any(map(NEWDOC.match, lines[:5])) or extension == "conllu":
        return "conllu"
    conll_rows = sum(bool(_CONLL_ROW.fullmatch(row)) for row in rows)
    if extension.endswith("conll") or conll_rows > 0.9 * len(rows) > 2:
        return "conll"
    if len(lines) > 1 and _is_table_header(lines[0].strip(), text_field):
        return "text" if ", " in lines[0] else "csv"  # prose has spaces after its commas
    return "text" if extension in _TEXT_EXTENSIONS or extension.isdigit() else None


def _is_table_header(line: str, text_field: str | None) -> bool:
    if line.lower() != "text" and _TABLE_HEADER.fullmatch(line):
        return True
    # A word such as "Article" may as well begin a text, so it takes an id column or the user's say.
    names = [name.strip('"') for name in re.split("[,;\t]", line)]
    is_sure = len(names) > 1 and (text_field or find_field(names, None, ID_FIELDS))
    return bool(is_sure and find_field(names, text_field, TEXT_FIELDS))


def _json_layout(extension: str, lines: list[str]) -> str:
    if not lines:
        return "jsonl"
    if lines[0].lstrip().startswith("["):
        is_one_of_many = len(lines) > 1 and lines[0].rstrip().endswith("]") and lines[1][0] == "{"
        return "jsonl" if is_one_of_many and extension != "json" else "json"
    is_indented = lines[0].strip() == "{" or any(line.strip() in ("}", "},") for line in lines)
    one_a_line = any(map(_WHOLE_OBJECT.fullmatch, lines[:2])) or extension != "json"
    return "jsonl" if one_a_line and not is_indented else "json"


def _is_conllu_row(line: str) -> bool:
    columns = line.split("\t") if "\t" in line else line.split()
    if len(columns) != 10 or not NODE_ID.fullmatch(columns[0]):
        return False
    return (columns[6].isdigit() or columns[6] == "_") and ("=" in columns[9] or "_" in columns[9])
