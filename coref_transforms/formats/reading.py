"""From files to documents. What cannot be read becomes a Rejection, and reading goes on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import IO

from coref_transforms.formats import brat, corpora, records
from coref_transforms.formats.archives import Member, tar_members, zip_members
from coref_transforms.formats.crawls import read_warc
from coref_transforms.formats.decoding import Text
from coref_transforms.formats.detection import NoDocument, choose_format, text_warnings
from coref_transforms.formats.extractors import EXTRACTORS, extract
from coref_transforms.formats.inputs import NO_RECORDS, InputFile, Skipped, find_inputs
from coref_transforms.formats.mailboxes import read_mbox
from coref_transforms.formats.pieces import Piece, open_piece
from coref_transforms.formats.records import DEFAULT_OPTIONS, BadInput, ReadOptions
from coref_transforms.formats.sources import Item, Source
from coref_transforms.formats.strays import partition_columns
from coref_transforms.formats.streams import Expanded, Stream, decompressed
from coref_transforms.storage import Unreadable, open_input
from schemas.document import Document, Rejection

Read = Document | Rejection
Found = Item | brat.Standoff


def read_inputs(places: Iterable[str], options: ReadOptions = DEFAULT_OPTIONS) -> Iterator[Item]:
    """Everything in these files, folders, globs and URLs. A missing one is an error at once."""

    def read(file: InputFile | Skipped) -> Iterator[Item]:
        try:
            yield from [file] if isinstance(file, Skipped) else read_file(file, options)
        except Unreadable as error:
            yield Rejection(file.source, "", str(error))

    files = find_inputs(places)
    return (item for file in files for item in read(file))


def read_documents(place: str, options: ReadOptions = DEFAULT_OPTIONS) -> Iterator[Read]:
    return (item for item in read_inputs([place], options) if not isinstance(item, Skipped))


def read_file(file: InputFile, options: ReadOptions, piece: Piece | None = None) -> Iterator[Item]:
    """What a file, or a piece of one, holds. Raises Unreadable if its bytes cannot be had."""
    source = Source.of(file, options)
    if piece:
        items = _guarded(source, _read_piece(source, file, piece))
    else:
        items = _guarded(source, _read(source, partial(open_input, file.url)))
    for item in items:
        if isinstance(item, brat.Standoff):
            yield item.lacks_text()
        elif isinstance(item, Document) and file.standoff:
            yield _with_standoff(item, file.standoff, options)
        else:
            yield item


def within_limit(document: Document) -> Read:
    if len(document.text) <= records.MAX_DOCUMENT_CHARACTERS:
        return document
    return Rejection(document.source, document.place, records.too_long().reason, document.id)


def _guarded(source: Source, items: Iterator[Found]) -> Iterator[Found]:
    """The items with their source, and a Rejection for whatever ends them early."""
    after, columns = "", partition_columns(source.name)
    try:
        for item in items:
            if isinstance(item, Document) and not item.source:  # a member's has its own
                item.source, item.origin = source.label, source.origin | item.origin
                item.metadata |= {k: v for k, v in columns.items() if k not in item.metadata}
                item = within_limit(item)
            if isinstance(item, Document | Rejection) and item.place:
                after = f"after {item.place}" * (item.source == source.label)
            yield item
    except Unreadable:
        raise
    except BadInput as error:
        if isinstance(error, Expanded) and source.depth:
            raise
        if isinstance(error, NoDocument) and not source.is_named:
            yield Skipped(source.label, error.short_reason)
        else:
            yield Rejection(
                source.label, f"line {error.line}" if error.line else after, error.reason
            )
    except UnicodeError as error:
        reason = f"the file is not in the expected encoding ({error}): name its own with --encoding"
        yield Rejection(source.label, after, reason)
    except Exception as error:  # Each library has exception types of its own.
        cause = records.library_cause(str(getattr(error, "strerror", None) or error))
        reason = f"the file cannot be read to its end ({cause}): check it, or copy it again"
        yield Rejection(source.label, after, reason)


def _read(
    source: Source,
    open_file: Callable[[], AbstractContextManager[IO[bytes]]],
    outer: Stream | None = None,
) -> Iterator[Found]:
    with open_file() as file:
        stream = decompressed(Stream(file, outer))
        kind = choose_format(source, stream.head)
        items = _READERS[kind](source, stream, kind)
        yield next(items, Skipped(source.label, NO_RECORDS))
        yield from items


def _read_piece(source: Source, file: InputFile, piece: Piece) -> Iterator[Found]:
    with open_piece(file, piece) if piece.row_groups is None else open_input(file.url) as content:
        yield from corpora.read_piece(source, content, piece)


def _read_text(source: Source, stream: Stream, kind: str) -> Iterator[Found]:
    text = Text(stream, source.options.encoding)
    content = text.read(records.MAX_DOCUMENT_CHARACTERS + 1)
    yield Document(source.stem, content, warnings=text.warnings + text_warnings(source, content))


def _read_standoff(source: Source, stream: Stream, kind: str) -> Iterator[Found]:
    content = Text(stream, source.options.encoding).read(records.MAX_LINE_CHARACTERS + 1)
    if len(content) > records.MAX_LINE_CHARACTERS:
        raise records.too_large(records.MAX_LINE_CHARACTERS)
    yield brat.Standoff(source.label, content)


def _with_standoff(document: Document, file: InputFile, options: ReadOptions) -> Item:
    source = Source.of(file, options)
    (found,) = _guarded(source, _read(source, partial(open_input, file.url)))
    return brat.with_standoff(document, found) if isinstance(found, brat.Standoff) else found


def _read_extracted(source: Source, stream: Stream, kind: str) -> Iterator[Found]:
    document = extract(kind, stream.read_whole(EXTRACTORS[kind].limit), source.options.encoding)
    document.id = source.stem
    yield document


def _read_archive(source: Source, stream: Stream, kind: str) -> Iterator[Found]:
    def read(member: Member) -> Iterable[Found]:
        inner = source.member(member.path)
        if member.skip_reason:
            return [Skipped(inner.label, member.skip_reason)]
        return _guarded(inner, _read(inner, member.open, stream))

    if source.depth >= records.MAX_ARCHIVE_DEPTH:
        raise BadInput(
            f"archives are nested past the limit of {records.MAX_ARCHIVE_DEPTH}: unpack some"
        )
    members = zip_members(stream) if kind == "zip" else tar_members(stream)
    is_empty = True
    for item in brat.pair_members(item for member in members for item in read(member)):
        is_empty = False
        yield item
    if is_empty:
        yield Skipped(source.label, "an archive without documents")


_READERS: dict[str, Callable[[Source, Stream, str], Iterator[Found]]] = {
    "text": _read_text,
    **dict.fromkeys(("jsonl", "json", "csv", "tsv", "conll", "conllu"), corpora.read_text_corpus),
    "parquet": corpora.read_parquet,
    "arrow": corpora.read_arrow,
    "brat": _read_standoff,
    **dict.fromkeys(EXTRACTORS, _read_extracted),
    "mbox": read_mbox,
    "warc": read_warc,
    "zip": _read_archive,
    "tar": _read_archive,
}
