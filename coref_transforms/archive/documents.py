"""Input documents as Arrow records."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from coref_transforms.archive.columns import Row, batch_to_rows, rows_to_batch
from schemas.annotation import RESULT_WARNINGS
from schemas.arrow import DOCUMENT_SCHEMA
from schemas.document import Document, Gold, Markup, Original, Span, Syntax, Tokens


def documents_to_batch(documents: Iterable[Document]) -> pa.RecordBatch:
    rows = [
        {
            "id": document.id,
            "text": document.text,
            "metadata": to_json(document.metadata),
            "source": document.source,
            "origin": to_json(document.origin),
            "warnings": document.warnings,
            "place": document.place,
            **given_row(document),
        }
        for document in documents
    ]
    return rows_to_batch(rows, DOCUMENT_SCHEMA)


def batch_to_documents(batch: pa.RecordBatch) -> list[Document]:
    return [document_from_rows(row, row) for row in batch_to_rows(batch)]


def given_row(document: Document) -> Row:
    """What the input gave beside the text."""
    return {
        "tokens": document.tokens and _tokens_row(document.tokens),
        "gold": document.gold and _gold_row(document.gold),
        "original": document.original and vars(document.original),
        "markup": [each._asdict() for each in document.markup],
        "turns": [{"start": start, "speaker": speaker} for start, speaker in document.turns],
    }


def document_from_rows(row: Row, given: Row) -> Document:
    """The fields that format version 1 lacks are left empty."""
    return Document(
        id=row["id"],
        text=row["text"],
        tokens=given["tokens"] and _tokens_from_row(given["tokens"]),
        gold=given["gold"] and _gold_from_row(given["gold"]),
        metadata=json.loads(row["metadata"]),
        source=row["source"],
        place=row.get("place", ""),
        warnings=[name for name in row["warnings"] if name not in RESULT_WARNINGS],
        original=given["original"] and Original(**given["original"]),
        origin=json.loads(row.get("origin", "{}")),
        markup=[Markup(**each) for each in given.get("markup", ())],
        turns=[(each["start"], each["speaker"]) for each in given.get("turns", ())],
    )


def to_json(value: Any) -> str:
    """Strict JSON: NaN and infinity become null, and a value of no JSON type becomes a string."""
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return _ENCODER.encode(_with_finite_numbers(value))


def span_of(row: Row) -> Span:
    return row["token_start"], row["token_end"]


def _plain_value(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain_value)


def _with_finite_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_finite_numbers(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_with_finite_numbers(item) for item in value]
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        return None
    return value


def _tokens_row(tokens: Tokens) -> Row:
    return {
        "words": tokens.words,
        "starts": [start for start, _ in tokens.offsets],
        "ends": [end for _, end in tokens.offsets],
        "sentence_starts": tokens.sentence_starts,
        "speakers": tokens.speakers,
        "syntax": tokens.syntax and vars(tokens.syntax),
        "named_entities": _labelled_rows(tokens.named_entities),
    }


def _tokens_from_row(row: Row) -> Tokens:
    syntax = row["syntax"]
    return Tokens(
        words=row["words"],
        offsets=list(zip(row["starts"].tolist(), row["ends"].tolist(), strict=True)),
        sentence_starts=row["sentence_starts"].tolist(),
        speakers=row["speakers"],
        syntax=syntax and Syntax(syntax["tags"], syntax["heads"].tolist(), syntax["relations"]),
        named_entities=_labels(row["named_entities"]),
    )


def _gold_row(gold: Gold) -> Row:
    chains = [
        [{"token_start": start, "token_end": end} for start, end in spans] for spans in gold.chains
    ]
    return {
        "chains": chains,
        "heads": _labelled_rows(gold.heads),
        "types": _labelled_rows(gold.types),
        "unfitted": [
            {"chain": chain, "start": start, "end": end} for chain, start, end in gold.unfitted
        ],
    }


def _gold_from_row(row: Row) -> Gold:
    chains = [[span_of(mention) for mention in mentions] for mentions in row["chains"]]
    unfitted = [(each["chain"], each["start"], each["end"]) for each in row.get("unfitted", ())]
    return Gold(chains, _labels(row["heads"]), _labels(row["types"]), unfitted)


def _labelled_rows(labels: dict[Span, Any]) -> list[Row]:
    return [
        {"token_start": start, "token_end": end, "value": value}
        for (start, end), value in labels.items()
    ]


def _labels(rows: list[Row]) -> dict[Span, Any]:
    return {span_of(row): row["value"] for row in rows}
