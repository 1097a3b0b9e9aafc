"""What the readers share: their options, their limits and the record not yet parsed."""

from __future__ import annotations

import codecs
from dataclasses import dataclass

from schemas.choices import INPUT_FORMATS
from schemas.errors import UsageError

MAX_DOCUMENT_CHARACTERS = 10_000_000  # five times Middlemarch
MAX_LINE_CHARACTERS = 64_000_000  # a line or cell may hold a whole tokenised document
MAX_RECORD_CHARACTERS = 256_000_000  # one CoNLL document with all its columns
MAX_EXPANSION = 500  # decompressed bytes for each compressed one ...
FREE_EXPANSION_BYTES = 256_000_000  # ... once this many have come out
MAX_PAGE_BYTES = 64_000_000  # one web page, Markdown file or mail
MAX_BOOK_BYTES = 256_000_000  # one PDF, DOCX or EPUB, with its pictures
MAX_ARCHIVE_DEPTH = 4  # archives within archives


@dataclass(frozen=True)
class ReadOptions:
    """How to read input. What is left at None is found from each file's name and content."""

    input_format: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            choices = ", ".join(INPUT_FORMATS)
            raise UsageError(f"unknown input format {self.input_format!r}: choose from {choices}")
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
                codecs.lookup(self.encoding)
            except LookupError as error:
                raise UsageError(
                    f"unknown encoding {self.encoding!r}: name one such as utf-8 or cp1251"
                ) from error


DEFAULT_OPTIONS = ReadOptions()


@dataclass
class RawRecord:
    """One document's share of a CoNLL or CoNLL-U file, cut out but not parsed."""

    content: str
    number: int  # of its first line
    default_id: str
    header: str = ""  # the CoNLL-U `global.Entity` declaration in force


class BadInput(Exception):
    """A record or file that cannot be read. The readers turn it into a Rejection."""

    def __init__(self, reason: str, line: int | None = None, content: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line  # counted in the file
        self.content = content


def excerpt(value: object, length: int = 60) -> str:
    """A short, printable quotation of a value, for a message."""
    quoted = repr(value[: length + 1] if isinstance(value, str) else value)
    return quoted if len(quoted) <= length else quoted[:length] + "..."


def library_cause(message: str) -> str:
    """A library's message may quote the damaged bytes."""
    printable = "".join(each if each.isprintable() else " " for each in message[:1000])
    return " ".join(printable.split())[:200]


def too_large(limit: int) -> BadInput:
    return BadInput(f"the document is larger than the limit of {limit:,} bytes: divide it")


def too_long() -> BadInput:
    limit = MAX_DOCUMENT_CHARACTERS
    return BadInput(f"the document is longer than the limit of {limit:,} characters: divide it")


def needs_extra(module: str | None) -> BadInput:
    return BadInput(
        f"reading this needs {module}, from the `documents` extra: in corefbeam's folder, run "
        'pip install ".[documents]"'
    )


def mostly_strays(example: str, line: int) -> BadInput:
    return BadInput(
        f"most lines are not tokens, such as {excerpt(example)}: "
        "check the columns, or name another format with --input-format",
        line,
    )
