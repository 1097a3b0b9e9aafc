"""The output record of one document: the fields that Parquet and JSON Lines share."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from coref_transforms.archive.columns import Row
from coref_transforms.archive.documents import span_of
from schemas.analysis import Analysis, Candidates
from schemas.annotation import Annotation, Chain, Chunk, Edit, Mention, Quotation, Wording
from schemas.document import Document, Gold, Ints, Tokens


def annotation_record(annotation: Annotation) -> Row:
    """The record in plain Python values, as a line of JSON Lines output holds it."""
    record = record_row(annotation)
    record["token_starts"] = record["token_starts"].tolist()
    record["token_ends"] = record["token_ends"].tolist()
    return record


def record_row(annotation: Annotation) -> Row:
    """The record, with its token offsets still in NumPy arrays."""
    document, analysis = annotation.document, annotation.analysis
    return {
        "id": document.id,
        "text": document.text,
        "chains": [_chain_row(chain) for chain in annotation.chains],
        "resolved_text": annotation.resolved_text,
        "edits": flat_rows(annotation.edits),
        "chunks": [_chunk_row(chunk) for chunk in annotation.chunks],
        "quotations": flat_rows(annotation.quotations),
        "metadata": document.metadata,
        "source": document.source,
        "origin": document.origin,
        "warnings": list(annotation.warnings),
        "tokens": list(analysis.words),
        "token_starts": analysis.offsets[:, 0],
        "token_ends": analysis.offsets[:, 1],
        "sentences": _sentence_rows(analysis),
        "gold_chains": _gold_rows(document, analysis),
    }


def annotation_from_row(row: Row, document: Document, analysis: Analysis) -> Annotation:
    """The fields that format version 1 lacks are left empty."""
    return Annotation(
        document,
        analysis,
        [_chain_from_row(chain) for chain in row["chains"]],
        row["resolved_text"],
        edits_from_row(row),
        row["warnings"],
        quotations=[Quotation(**quotation) for quotation in row.get("quotations", ())],
        chunks=[_chunk_from_row(chunk) for chunk in row.get("chunks", ())],
    )


def annotation_from_record(record: Row) -> Annotation:
    """Read a JSON Lines record. Its analysis holds tokens and sentences only, and no scheme."""
    offsets = token_offsets(record)
    sentence_starts = [sentence["token_start"] for sentence in record["sentences"]]
    document = Document(
        id=record["id"],
        text=record["text"],
        metadata=record["metadata"],
        source=record["source"],
        origin=record.get("origin", {}),
    )
    if record["gold_chains"] is not None:
        spans = [(start, end) for start, end in offsets.tolist()]
        document.tokens = Tokens(record["tokens"], spans, sentence_starts)
        document.gold = Gold([list(map(span_of, chain)) for chain in record["gold_chains"]])
    analysis = _bare_analysis(record["tokens"], offsets, sentence_starts)
    return annotation_from_row(record, document, analysis)


def token_offsets(row: Row) -> Ints:
    if len(row["token_starts"]) != len(row["tokens"]):
        raise ValueError("tokens and token_starts differ in length")
    return np.column_stack([row["token_starts"], row["token_ends"]]).astype(np.int32)


def flat_rows(items: Iterable[object]) -> list[Row]:
    return [vars(item).copy() for item in items]


def edits_from_row(row: Row) -> list[Edit]:
    return [Edit(**edit) for edit in row["edits"]]


def _chain_row(chain: Chain) -> Row:
    return vars(chain) | {
        "mentions": flat_rows(chain.mentions),
        "aliases": flat_rows(chain.aliases),
        "pronouns": flat_rows(chain.pronouns),
        "members": list(chain.members),
    }


def _chain_from_row(row: Row) -> Chain:
    return Chain(
        row["id"],
        row["name"],
        row["type"],
        [Mention(**mention) for mention in row["mentions"]],
        [Wording(**alias) for alias in row.get("aliases", ())],
        [Wording(**pronoun) for pronoun in row.get("pronouns", ())],
        list(map(int, row.get("members", ()))),
    )


def _chunk_row(chunk: Chunk) -> Row:
    return vars(chunk) | {"chains": list(chunk.chains), "edits": flat_rows(chunk.edits)}


def _chunk_from_row(row: Row) -> Chunk:
    chains = list(map(int, row["chains"]))
    return Chunk(row["start"], row["end"], row["text"], chains, edits_from_row(row))


def _sentence_rows(analysis: Analysis) -> list[Row]:
    if not analysis.words:
        return []
    breaks = (np.flatnonzero(analysis.sentences[1:] != analysis.sentences[:-1]) + 1).tolist()
    token_starts, token_ends = [0, *breaks], [*breaks, len(analysis.words)]
    offset = analysis.offsets.item
    return [
        _range_row(offset(first, 0), offset(past - 1, 1), first, past)
        for first, past in zip(token_starts, token_ends, strict=True)
    ]


def _gold_rows(document: Document, analysis: Analysis) -> list[list[Row]] | None:
    if document.gold is None:
        return None
    offsets = document.tokens.offsets if document.tokens else analysis.offsets.tolist()
    return [
        [_range_row(offsets[first][0], offsets[past - 1][1], first, past) for first, past in spans]
        for spans in document.gold.chains
    ]


def _range_row(start: int, end: int, token_start: int, token_end: int) -> Row:
    return {"start": start, "end": end, "token_start": token_start, "token_end": token_end}


def _bare_analysis(words: list[str], offsets: Ints, sentence_starts: list[int]) -> Analysis:
    def filled(value: int) -> Ints:
        return np.full(len(words), value, dtype=np.int32)

    sentences = np.searchsorted(sentence_starts, np.arange(len(words)), side="right") - 1
    no_candidates = Candidates(
        spans=np.empty((0, 2), np.int32),
        heads=np.empty(0, np.int32),
        scores=np.empty(0, np.float32),
        antecedents=np.empty((0, 0), np.int32),
        link_scores=np.empty((0, 0), np.float32),
    )
    return Analysis(
        words=words,
        offsets=offsets,
        sentences=sentences.astype(np.int32),
        paragraphs=filled(0),
        speakers=filled(-1),
        speaker_names=[],
        quotes=filled(-1),
        tags=filled(0),
        heads=filled(-1),
        relations=filled(0),
        entity_types=filled(0),
        scheme="",
        candidates=no_candidates,
    )
