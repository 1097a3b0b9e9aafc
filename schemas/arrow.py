"""The Arrow schemas of input documents and of output records, and the output's version."""

from __future__ import annotations

from collections.abc import Iterable

import pyarrow as pa

FORMAT_VERSION = 2
"""Raise it when an older release would misread a part. Every earlier version must stay readable."""

STAMP_KEY = b"corefbeam"
"""The key of a Parquet part's metadata under which its version, model and settings stand."""


def _required(name: str, kind: pa.DataType) -> pa.Field:
    return pa.field(name, kind, nullable=False)


def _optional(name: str, kind: pa.DataType) -> pa.Field:
    return pa.field(name, kind, nullable=True)


def _list(kind: pa.DataType) -> pa.DataType:
    return pa.list_(_required("element", kind))


# Signed integers and 32-bit floats only: Spark reads no half floats.
_INT = pa.int32()
_STRING = pa.string()
_INTS = _list(_INT)
_FLOATS = _list(pa.float32())
_STRINGS = _list(_STRING)

_TOKEN_RANGE = [_required("token_start", _INT), _required("token_end", _INT)]
_TEXT_RANGE = [_required("start", _INT), _required("end", _INT)]

_SYNTAX = pa.struct(
    [_required("tags", _STRINGS), _required("heads", _INTS), _required("relations", _STRINGS)]
)
_LABELLED_SPANS = _list(pa.struct([*_TOKEN_RANGE, _required("value", _STRING)]))
_GIVEN_TOKENS = pa.struct(
    [
        _required("words", _STRINGS),
        _required("starts", _INTS),
        _required("ends", _INTS),
        _required("sentence_starts", _INTS),
        _optional("speakers", _STRINGS),
        _optional("syntax", _SYNTAX),
        _required("named_entities", _LABELLED_SPANS),
    ]
)
_GIVEN_GOLD = pa.struct(
    [
        _required("chains", _list(_list(pa.struct(_TOKEN_RANGE)))),
        _required("heads", _list(pa.struct([*_TOKEN_RANGE, _required("value", _INT)]))),
        _required("types", _LABELLED_SPANS),
        _required("unfitted", _list(pa.struct([_required("chain", _INT), *_TEXT_RANGE]))),
    ]
)
_GIVEN = [
    _optional("tokens", _GIVEN_TOKENS),
    _optional("gold", _GIVEN_GOLD),
    _optional("original", pa.struct([_required("format", _STRING), _required("lines", _STRING)])),
    _required("markup", _list(pa.struct([*_TEXT_RANGE, _required("reads_as", _STRING)]))),
    _required("turns", _list(pa.struct([_required("start", _INT), _required("speaker", _STRING)]))),
]
# Metadata and origin are JSON objects in strings, so that all parts have one schema.
_ORIGIN = [
    _required("metadata", _STRING),
    _required("source", _STRING),
    _required("origin", _STRING),
]

DOCUMENT_SCHEMA = pa.schema(
    [
        _required("id", _STRING),
        _required("text", _STRING),
        *_ORIGIN,
        *_GIVEN,
        _required("warnings", _STRINGS),
        _required("place", _STRING),
    ]
)
"""An input document, whatever format it was read from."""

_MENTION = pa.struct(
    [
        *_TEXT_RANGE,
        _required("text", _STRING),
        *_TOKEN_RANGE,
        _required("confidence", pa.float64()),
        _required("head", _INT),
        _optional("kind", _STRING),
    ]
)
_WORDINGS = _list(pa.struct([_required("text", _STRING), _required("count", _INT)]))
_CHAIN = pa.struct(
    [
        _required("id", _INT),
        _optional("name", _STRING),
        _required("type", _STRING),
        _required("mentions", _list(_MENTION)),
        _required("aliases", _WORDINGS),
        _required("pronouns", _WORDINGS),
        _required("members", _INTS),
    ]
)
_QUOTATION = pa.struct(
    [*_TEXT_RANGE, _optional("speaker", _INT), _required("confidence", pa.float64())]
)
_EDIT = pa.struct(
    [
        *_TEXT_RANGE,
        _required("replacement", _STRING),
        _required("chain", _INT),
        _optional("confidence", pa.float64()),
    ]
)
_EDITS = _required("edits", _list(_EDIT))
_CHUNK = pa.struct([*_TEXT_RANGE, _required("text", _STRING), _required("chains", _INTS), _EDITS])
_NAMING = pa.struct([*_TEXT_RANGE, _required("chain", _INT), _EDITS])
_RANGES = _list(pa.struct([*_TEXT_RANGE, *_TOKEN_RANGE]))

RECORD_SCHEMA = pa.schema(
    [
        _required("id", _STRING),
        _required("text", _STRING),
        _required("chains", _list(_CHAIN)),
        _optional("resolved_text", _STRING),
        _EDITS,
        _required("chunks", _list(_CHUNK)),
        _required("quotations", _list(_QUOTATION)),
        *_ORIGIN,
        _required("warnings", _STRINGS),
        _required("tokens", _STRINGS),
        _required("token_starts", _INTS),
        _required("token_ends", _INTS),
        _required("sentences", _RANGES),
        _optional("gold_chains", _list(_RANGES)),
    ]
)
"""The fields that Parquet and JSON Lines output share."""

_CANDIDATES = pa.struct(
    [
        _required("token_starts", _INTS),
        _required("token_ends", _INTS),
        _required("heads", _INTS),
        _required("scores", _FLOATS),
        _required("width", _INT),  # antecedents a candidate; the next two are matrices, by row
        _required("antecedents", _INTS),
        _required("link_scores", _FLOATS),
    ]
)
_ANALYSIS = pa.struct(
    [
        _required("scheme", _STRING),
        _required("sentences", _INTS),
        _required("paragraphs", _INTS),
        _required("speakers", _INTS),
        _required("speaker_names", _STRINGS),
        _required("quotes", _INTS),
        _required("tags", _INTS),
        _required("head_distances", _INTS),  # head minus token, which packs far better than heads
        _required("relations", _INTS),
        _required("entity_types", _INTS),
        _required("type_names", _STRINGS),
        _required("candidates", _CANDIDATES),
        _required("given", pa.struct(_GIVEN)),
        _optional("namings", _list(_NAMING)),
    ]
)

ARCHIVE_SCHEMA = RECORD_SCHEMA.append(_required("analysis", _ANALYSIS))
"""A Parquet part: the record, and all else that decoding the document again needs."""

_ADDED_IN_VERSION_2 = frozenset(
    "chains.mentions.kind chains.aliases chains.pronouns chains.members edits.confidence chunks "
    "quotations origin analysis.type_names analysis.namings analysis.given.markup "
    "analysis.given.turns analysis.given.gold.unfitted".split()
)


def _without(paths: frozenset[str], fields: Iterable[pa.Field], prefix: str = "") -> list[pa.Field]:
    def pruned(kind: pa.DataType, path: str) -> pa.DataType:
        if pa.types.is_list(kind):
            return _list(pruned(kind.value_type, path))
        return pa.struct(_without(paths, kind, f"{path}.")) if pa.types.is_struct(kind) else kind

    return [
        field.with_type(pruned(field.type, prefix + field.name))
        for field in fields
        if prefix + field.name not in paths
    ]


ARCHIVE_SCHEMAS = {1: pa.schema(_without(_ADDED_IN_VERSION_2, ARCHIVE_SCHEMA)), 2: ARCHIVE_SCHEMA}
"""The columns of a part, by its format version."""
