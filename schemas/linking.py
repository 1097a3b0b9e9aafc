"""What `link` writes: a corpus's entities and their mentions, as Arrow schemas and Python types."""

from __future__ import annotations

from dataclasses import dataclass

import pyarrow as pa

from schemas.annotation import Wording

LINK_FORMAT_VERSION = 1
"""It stands in report.json. Raise it when an older release would misread the folder."""

_WORDING = pa.struct([("text", pa.string()), ("count", pa.int32())])

ENTITY_SCHEMA = pa.schema(
    pa.field(name, kind, nullable=False)
    for name, kind in (
        ("id", pa.string()),
        ("name", pa.string()),
        ("type", pa.string()),
        ("aliases", pa.list_(pa.field("element", _WORDING, nullable=False))),
        ("descriptions", pa.list_(pa.field("element", pa.string(), nullable=False))),
        ("documents", pa.int32()),
        ("mentions", pa.int32()),
    )
)

MENTION_SCHEMA = pa.schema(
    pa.field(name, kind, nullable=name == "chain")
    for name, kind in (
        ("document", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("chain", pa.int32()),
        ("entity", pa.string()),
        ("confidence", pa.float64()),
    )
)


@dataclass
class LinkedEntity:
    """Someone or something that the corpus names."""

    id: str
    name: str
    type: str
    aliases: list[Wording]  # each spelling of its names, the most frequent first
    descriptions: list[str]
    documents: int
    mentions: int


@dataclass
class LinkedMention:
    """The range is half-open, and counts code points of the document's text."""

    document: str
    start: int
    end: int
    text: str
    chain: int | None  # None for a name that is in no chain of the archive
    entity: str
    confidence: float


@dataclass
class Passage:
    """A sentence with its mentions of one entity. Their ranges count from the document's start."""

    document: str
    start: int
    text: str
    mentions: list[LinkedMention]
