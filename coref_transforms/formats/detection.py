"""Choosing a file's format: by its extension if we know it, and else by how it starts."""

from __future__ import annotations

import re

from coref_transforms.formats.conll_columns import BEGIN, is_chain_cell
from coref_transforms.formats.conllu import NEWDOC, NODE_ID
from coref_transforms.formats.decoding import decode
from coref_transforms.formats.fields import ID_FIELDS, TEXT_FIELDS, find_field
from coref_transforms.formats.records import BadInput
from coref_transforms.formats.sources import Source

_EXTENSIONS = {
    "text": "txt text rst story",
    "markdown": "md markdown mdown mkd",
    "html": "html htm xhtml shtml",
    "pdf": "pdf",
    "docx": "docx",
    "epub": "epub",
    "eml": "eml",
    "mbox": "mbox mbx",
    "zip": "zip",
    "tar": "tar tgz tbz tbz2 txz",
    "warc": "warc wet",
    "json": "json jsonl jsonlines ndjson",
    "csv": "csv",
    "tsv": "tsv tab",
    "parquet": "parquet pq",
    "arrow": "arrow arrows feather",
    "conllu": "conllu",
    "brat": "ann",
}
_BY_EXTENSION = {each: kind for kind, names in _EXTENSIONS.items() for each in names.split()}
_NOT_READ = dict.fromkeys("doc odt rtf pages wpd".split(), "DOCX") | {
    **dict.fromkeys("xls xlsx ods".split(), "CSV"),
    **dict.fromkeys("ppt pptx odp".split(), "PDF"),
    **dict.fromkeys("mobi azw3".split(), "EPUB"),
    **dict.fromkeys("msg pst".split(), ".eml or mbox"),
    **dict.fromkeys("7z rar".split(), "zip"),
}
_SIGNATURES = {
    "parquet": re.compile(rb"PAR1\x15"),
    "arrow": re.compile(rb"ARROW1\0|\xff{4}...\0", re.DOTALL),
    "pdf": re.compile(rb"%PDF-"),
    "epub": re.compile(rb"PK\x03\x04.{26}mimetypeapplication/epub", re.DOTALL),
    "docx": re.compile(
        rb"PK\x03\x04.{26}(\[Content_Types\]\.xml|_rels/|docProps/|word/)", re.DOTALL
    ),
    "zip": re.compile(rb"PK\x03\x04"),
    "tar": re.compile(rb".{257}ustar(\0|  \0)", re.DOTALL),
}
_BINARY_FORMATS = frozenset(_SIGNATURES)
_OTHER_BINARY_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"{\\rtf", b"%PDF-", b"PK\x03\x04")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_OTHER_ANNOTATIONS = {
    "WebAnno TSV": re.compile(r"\A#FORMAT=WebAnno TSV"),
    "Universal Anaphora (CoNLL-UA)": re.compile(
        r"^# ?global\.columns\b.*\bIDENTITY\b|^[0-9].*\s\(EntityID=[^|\s]+\|MarkableID=", re.M
    ),
}
_STARTS = {
    "warc": re.compile(r"WARC/[01]\.[0-9]+\r?\n"),
    "mbox": re.compile(r"From (.*[0-9]:[0-9]{2}.*|\S*\r?)\n[\w-]+: "),
    "eml": re.compile(
        r"([\w-]+:.*\n([ \t].*\n)*)*?(Message-ID|MIME-Version|Return-Path|Delivered-To):", re.I
    ),
    "html": re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html\b)", re.IGNORECASE),
}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_WHOLE_OBJECT = re.compile(r"\s*\{.*\}\s*,?\s*")
_TABLE_HEADER = re.compile(
    r'(?:"?[\w ]{1,30}"?[,;\t])*"?text"?(?:[,;\t]"?\w{1,30}"?)*', re.IGNORECASE
)


class NoDocument(BadInput):
    """A file that is skipped, for `short_reason`, unless the user named it."""

    def __init__(self, short_reason: str, reason: str) -> None:
        super().__init__(reason)
        self.short_reason = short_reason


def choose_format(source: Source, head: bytes) -> str:
    """One of INPUT_FORMATS, or "zip" or "tar", whose members --input-format is about."""
    extension, options = source.extension, source.options
    named = "conll" if extension.endswith("conll") else _BY_EXTENSION.get(extension)
    signed = next((kind for kind, start in _SIGNATURES.items() if start.match(head)), None)
    if signed in ("zip", "docx") and extension:  # as are spreadsheets, jars and much else
        signed = None
    if named == "brat":  # never prose, whatever --input-format says
        return named
    if (whole := named or signed) in ("zip", "tar") or signed == "parquet":
        return signed or str(whole)
    if (kind := options.input_format or named or signed) in _BINARY_FORMATS:
        return str(kind)
    if extension in _NOT_READ and not options.input_format:
        reason = f".{extension} files are not read: save it as {_NOT_READ[extension]}"
        raise NoDocument(reason, reason)
    text = decode(head, options.encoding, "replace")[0]
    if kind not in ("warc", "mbox", "eml"):  # these may hold pictures
        kind = _of_text(kind, head, text, source)
    if kind is None and extension and not source.is_named:
        raise NoDocument("of no known format; --input-format reads it", "")
    return kind or "text"


def _of_text(kind: str | None, head: bytes, text: str, source: Source) -> str | None:
    if kind is None and (found := next((k for k, s in _STARTS.items() if s.match(text)), None)):
        return found if not source.extension or source.is_named else None
    if head.startswith(_OTHER_BINARY_STARTS) or len(_CONTROLS.findall(text)) > 2 + len(text) // 100:
        reason = "this is not a text file: save it as plain text, CSV or JSON Lines"
        raise NoDocument("not text", reason) if kind in (None, "text") else BadInput(reason)
    if kind in (None, "tsv", "csv", "conll", "conllu"):
        _refuse_other_annotations(text)
    if source.options.input_format:
        return kind
    if kind == "json":
        return _json_layout(source.extension, _first_lines(text))
    if kind in ("conll", "conllu"):  # people give each of the two the other's extension
        return _column_format(_first_lines(text), kind) or kind
    return kind or _corpus_format(text, source)


def text_warnings(source: Source, text: str) -> list[str]:
    """A .txt file is prose, but its owner should hear if it looks like an export."""
    kind = None if source.options.input_format else _corpus_format(text[:16_384], source)
    return [f"text_looks_like_{kind}"] if kind else []


def _refuse_other_annotations(text: str) -> None:
    for name, sign in _OTHER_ANNOTATIONS.items():
        if sign.search(text):
            raise BadInput(
                f"this is {name}, which is not read: export it as CoNLL-2012, or convert it to "
                "CorefUD CoNLL-U or brat"
            )


def _first_lines(text: str) -> list[str]:
    return [line for line in text.splitlines()[:200] if line.strip()]


def _corpus_format(text: str, source: Source) -> str | None:
    lines = _first_lines(text)
    if _JSON_START.match(text):
        return _json_layout(source.extension, lines)
    if kind := _column_format(lines, None):
        return kind
    is_table = len(lines) > 1 and _is_table_header(lines[0].strip(), source.options.text_field)
    return "csv" if is_table and ", " not in lines[0] else None  # prose has spaces after commas


def _column_format(lines: list[str], named: str | None) -> str | None:
    if any(map(BEGIN.match, lines)):
        return "conll"
    rows = [line for line in lines if not line.lstrip().startswith("#")]
    if sum(map(_is_conllu_row, rows)) > len(rows) / 2 or any(map(NEWDOC.match, lines[:5])):
        return "conllu"
    return "conll" if not named and sum(map(_is_conll_row, rows)) > 0.9 * len(rows) > 2 else None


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


def _is_conll_row(line: str) -> bool:
    """A log's "Dec 12 2023 ..." and a Bible's "Genesis 1 1 ..." do not end in a cell of chains."""
    columns = line.split()
    has_numbers = len(columns) > 4 and columns[1].isdecimal() and columns[2].isdecimal()
    return has_numbers and is_chain_cell(columns[-1])
