"""Cutting an mbox into its messages in one pass. The standard library's needs a local file."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator

from coref_transforms.formats import records
from coref_transforms.formats.extractors import extract
from coref_transforms.formats.records import BadInput
from coref_transforms.formats.sources import Item, Source
from coref_transforms.formats.streams import Stream
from schemas.document import Rejection

# Some programs leave a body's "From here on" unescaped, so a separator must hold a time.
_SEPARATOR = re.compile(
    rb"From (.* (\w{3},? +[0-9]{1,2}|[0-9]{4}) +[0-9]{1,2}:[0-9]{2}\b.*|\S*\s*)\n"
)
_ESCAPED = re.compile(rb">+From ")


def read_mbox(source: Source, stream: Stream, kind: str) -> Iterator[Item]:
    for number, (line, message) in enumerate(_messages(stream), 1):
        name, place = f"{source.stem}:{number}", f"line {line}"
        try:
            if len(message) > records.MAX_PAGE_BYTES:
                raise records.too_large(records.MAX_PAGE_BYTES)
            document = extract("eml", message, source.options.encoding)
        except BadInput as error:
            yield Rejection(source.label, place, error.reason, name)
        else:
            document.id, document.place, document.origin = name, place, {"message": number}
            yield document


def _messages(stream: Stream) -> Iterator[tuple[int, bytes]]:
    """Each message's first line and bytes. One past the limit is cut there."""
    file = io.BufferedReader(stream)
    message, first, number = bytearray(), 0, 1
    while line := file.readline(1 << 20):
        if line.startswith(b"From ") and len(line) < 1000 and _SEPARATOR.fullmatch(line):
            if first:
                yield first, bytes(message)
            message, first = bytearray(), number
        elif not first and line.strip():
            raise BadInput('an mbox starts with a "From " line: name one message .eml', number)
        elif len(message) <= records.MAX_PAGE_BYTES:
            message += line[1:] if _ESCAPED.match(line) else line
        number += line.endswith(b"\n")
    if first:
        yield first, bytes(message)
