"""Reading WARC and WET: a document for each page or text that the crawl holds."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import Any

from coref_transforms.formats import records
from coref_transforms.formats.decoding import declared_encoding, decode
from coref_transforms.formats.extractors import EXTRACTORS, extract
from coref_transforms.formats.inputs import Skipped
from coref_transforms.formats.records import BadInput
from coref_transforms.formats.sources import Item, Source
from coref_transforms.formats.streams import Expanded, Stream
from schemas.document import Document, Rejection

_FORMATS = {
    "text/plain": "text",
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "application/pdf": "pdf",
    "application/epub+zip": "epub",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
_CHARSET = re.compile(r"charset=\W?([\w-]+)", re.IGNORECASE)
_NO_PAGE = re.compile(r"metadata://|.*/robots\.txt$")


def read_warc(source: Source, stream: Stream, kind: str) -> Iterator[Item]:
    try:
        from warcio.archiveiterator import WARCIterator
    except ImportError as error:
        raise records.needs_extra(error.name) from None

    others = 0
    for number, record in enumerate(WARCIterator(_Whole(stream)), 1):
        headers, place = record.rec_headers, f"record {number}"
        if not headers.get("Content-Length", "").isdecimal():
            raise BadInput(f"{place} is damaged or cut short: copy the file again")
        name = headers.get("WARC-Record-ID", f"{source.stem}:{number}").strip("<>")
        item: Document | Rejection | None = None
        if record.rec_type in ("response", "resource", "conversion"):
            try:
                item = _page(record, source, stream)
            except Expanded:
                raise
            except BadInput as error:
                item = Rejection(source.label, place, f"{_url(record)}: {error.reason}", name)
            others += item is None
        while record.raw_stream.read(1 << 18):
            pass
        if record.raw_stream.limit:
            raise BadInput(f"the file is cut short in {place}: copy it again")
        if isinstance(item, Document):
            item.id, item.place = name, place
            item.origin = {"url": _url(record), "record": number, **item.origin}
            item.metadata["crawled"] = headers.get("WARC-Date")
            item.warnings += ["page_cut_short_by_the_crawler"] * ("WARC-Truncated" in headers)
        if item:
            yield item
    if others:
        reason = f"{others:,} of its records hold no page: pictures, scripts, redirects or errors"
        yield Skipped(source.label, reason)


class _Whole:
    """warcio takes the EOFError of a compressed file that is cut short for its proper end."""

    def __init__(self, stream: Stream) -> None:
        self._file, self._position = io.BufferedReader(stream), 0

    def read(self, size: int = -1) -> bytes:
        try:
            data = self._file.read1(size)
        except EOFError as error:
            raise OSError(error) from None
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position


def _url(record: Any) -> str:
    return record.rec_headers.get("WARC-Target-URI", "")


def _page(record: Any, source: Source, stream: Stream) -> Document | None:
    from warcio.bufferedreaders import BufferedReader

    http = record.http_headers
    content_type = (http or record.rec_headers).get("Content-Type", "text/html")
    kind = _FORMATS.get(content_type.partition(";")[0].strip().lower())
    if not kind or _NO_PAGE.match(_url(record)) or (http and http.get_statuscode() != "200"):
        return None
    packing = http.get("Content-Encoding", "").lower() if http else ""
    if packing in ("br", "zstd") and packing not in BufferedReader.get_supported_decompressors():
        raise BadInput(f"the page is packed with {packing}: crawl it with gzip or no compression")
    limit = EXTRACTORS[kind].limit if kind in EXTRACTORS else records.MAX_PAGE_BYTES
    data = Stream(record.content_stream(), stream).read_whole(limit)
    charset = _CHARSET.search(content_type)
    encoding = source.options.encoding or declared_encoding(charset[1] if charset else None)
    if kind != "text":
        return extract(kind, data, encoding)
    text, warnings = decode(data, encoding, "replace")
    if record.rec_type == "conversion" and "\n\n" not in text.strip():
        text = text.strip().replace("\n", "\n\n")  # WET gives each paragraph one line
    return Document("", text, warnings=warnings)
