"""Reading the output of `link` back: its entities by name, their mentions and their passages."""

from __future__ import annotations

import json
import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from coref_transforms.archive.columns import batch_to_rows, columns_to_batch
from coref_transforms.archive.reading import find_parts, read_columns
from coref_transforms.linking.job import ENTITIES, MENTIONS, LinkFolder
from coref_transforms.linking.spellings import as_thing, plain
from coref_transforms.linking.tables import read_table
from coref_transforms.runs.folder import REPORT
from coref_transforms.storage import STANDARD_INPUT, Location, Place, is_web
from schemas.annotation import Wording
from schemas.errors import CorefbeamError
from schemas.linking import (
    ENTITY_SCHEMA,
    LINK_FORMAT_VERSION,
    MENTION_SCHEMA,
    LinkedEntity,
    LinkedMention,
    Passage,
)

_FIX = "Repeat the `corefbeam link` that wrote it"
_STRINGS = pa.schema([pa.field("value", pa.string(), nullable=False)])


def is_link_folder(place: Location) -> bool:
    """Whether `link` has written there, or begun to."""
    if os.fspath(place) == STANDARD_INPUT or is_web(os.fspath(place)):
        return False
    opened = Place(place)
    if not opened.filesystem.isdir(opened.path):
        return False
    folder = LinkFolder(place)
    return folder.is_ours() or bool(folder.parts(ENTITIES) and folder.parts(MENTIONS))


class Links:
    """A finished output folder of `link`."""

    def __init__(self, place: Location) -> None:
        self._folder = folder = LinkFolder(place)
        if not is_link_folder(place):
            raise CorefbeamError(
                f"{folder.name} is no output of `corefbeam link`. Make one with "
                "`corefbeam link ARCHIVE -o DIR`, and give DIR"
            )
        if (written := folder.read(REPORT)) is None:
            raise CorefbeamError(f"{folder.name} has no {REPORT}, so it is not finished. {_FIX}")
        try:
            report = json.loads(written)
            if report["format_version"] > LINK_FORMAT_VERSION:
                raise CorefbeamError(f"a later release wrote {folder.name}. Upgrade corefbeam")
            self._files = {kind: int(report["files"][kind]) for kind in (ENTITIES, MENTIONS)}
            places = zip(report["archives"], report["archives_from_here"], strict=True)
            self.archives = [self._locate(*each) for each in places]
        except (ValueError, KeyError, TypeError) as error:
            raise CorefbeamError(f"{folder.name}/{REPORT} is damaged. {_FIX}") from error

    def entities(
        self, name: str | None = None, ids: Collection[str] | None = None
    ) -> list[LinkedEntity]:
        """The most mentioned first, but those with exactly this name or id before the rest.

        A name matches in any case, and as a part: "obama" finds Barack and Michelle Obama.
        """
        found = []
        for batch in self._batches(ENTITIES, ENTITY_SCHEMA):
            for row in batch_to_rows(_among(batch, "id", ids)):
                if (fit := _fit(name, row) if name is not None else 1) > 0:
                    row["aliases"] = [Wording(**alias) for alias in row["aliases"]]
                    found.append((-fit, -row["mentions"], row["id"], LinkedEntity(**row)))
        return [entity for *_, entity in sorted(found)]

    def mentions(
        self, entities: Collection[str] | None = None, documents: Collection[str] | None = None
    ) -> list[LinkedMention]:
        """Those of the entities and the documents with these ids, a document at a time."""
        return [
            LinkedMention(**row)
            for batch in self._batches(MENTIONS, MENTION_SCHEMA)
            for row in batch_to_rows(
                _among(_among(batch, "entity", entities), "document", documents)
            )
        ]

    def passages(self, mentions: Sequence[LinkedMention]) -> dict[str, list[Passage]]:
        """The sentences that hold these mentions, by entity, from the archives."""
        by_document = defaultdict(list)
        for mention in mentions:
            by_document[mention.document].append(mention)
        passages: dict[tuple[str, str, int, str], Passage] = {}
        for record in self._records(by_document.keys()):
            text, sentences = record["text"], record["sentences"]
            for mention in by_document[record["id"]]:
                # Ids may repeat, and an archive may have been written again since.
                if text[mention.start : mention.end] == mention.text and sentences:
                    at = bisect_right(sentences, mention.start, key=lambda each: each["start"])
                    start, end = (
                        sentences[max(at - 1, 0)]["start"],
                        sentences[max(at - 1, 0)]["end"],
                    )
                    passage = Passage(record["id"], start, text[start : max(end, mention.end)], [])
                    key = mention.entity, passage.document, start, passage.text
                    if mention not in (own := passages.setdefault(key, passage).mentions):
                        own.append(mention)
        by_entity = defaultdict(list)
        for key in sorted(passages):
            by_entity[key[0]].append(passages[key])
        return dict(by_entity)

    def _locate(self, place: str, from_here: str | None) -> str:
        if from_here and self._folder.is_local:
            beside = os.path.normpath(self._folder.path(from_here))
            if os.path.isdir(beside):
                return beside
        return place

    def _batches(self, kind: str, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        for number in range(self._files[kind]):
            yield read_table(self._folder, f"{kind}/part-{number:05}.parquet", schema, _FIX)

    def _records(self, ids: Collection[str]) -> Iterator[dict]:
        for archive in self.archives if ids else ():
            for part in find_parts(archive):
                if any(read_columns(part, ["id"], lambda batch: len(_among(batch, "id", ids)))):
                    columns = ["id", "text", "sentences"]
                    for batch in read_columns(part, columns, lambda b: _among(b, "id", ids)):
                        yield from batch_to_rows(batch)


def _among(batch: pa.RecordBatch, column: str, values: Collection[str] | None) -> pa.RecordBatch:
    if values is None:
        return batch
    return batch.filter(pc.is_in(batch[column], columns_to_batch([list(values)], _STRINGS)[0]))


def _fit(name: str, entity: dict) -> int:
    """2 for its id or one of its names, 1 for some words of one, else 0."""
    if name == entity["id"]:
        return 2
    if not (wanted := plain(name).removeprefix("the ")):
        return 0
    names = [plain(entity["name"]), *(plain(alias["text"]) for alias in entity["aliases"])]
    thing = as_thing(tuple(name.split()))
    if wanted in names or (thing and thing.key in names):
        return 2
    words = set(wanted.split())
    return int(any(words.issubset(each.split()) for each in names))
