"""The last steps of a linking job: the mentions with their entities, the entities, the report."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from coref_transforms.archive.columns import columns_to_batch, numbers, rows_to_batch
from coref_transforms.linking.directory import directory_of
from coref_transforms.linking.job import ENTITIES, MENTIONS, LinkFolder, LinkJob
from coref_transforms.linking.profiles import listed_signature
from coref_transforms.linking.spellings import PERSON
from coref_transforms.linking.steps import (
    REFERENT_SCHEMA,
    REFERENTS,
    SET_ASIDE,
    SET_ASIDE_SCHEMA,
    bucket_of,
)
from coref_transforms.linking.tables import read_table, write_table
from coref_transforms.linking.tally import Tally
from coref_transforms.names.spelling import is_abbreviation
from schemas.linking import ENTITY_SCHEMA, MENTION_SCHEMA

# What is counted of an entity. The key is (id, one of these, a wording).
_DOCUMENT, _KIND, _NAME, _SPELLING = range(4)
_MOST_DESCRIPTIONS = 10
_CONFIDENCE = pa.schema([MENTION_SCHEMA.field("confidence")])


def label(task: int, job: LinkJob) -> dict[int, Tally]:
    """Write a task's mentions, and count what they say of each entity."""
    folder, directory = LinkFolder(job.output), directory_of(job.ids)
    mentions = read_table(folder, job.work_file(SET_ASIDE, task), SET_ASIDE_SCHEMA)
    referents = read_table(folder, job.work_file(REFERENTS, task), REFERENT_SCHEMA)
    rows = directory.rows(numbers(referents["signature"]))
    rows = np.where(rows >= 0, rows, directory.rows(numbers(referents["bare_signature"])))
    entities = directory.entities(rows)

    columns = {name: mentions[name] for name in SET_ASIDE_SCHEMA.names}
    columns["entity"] = entities.take(mentions["referent"])
    across = directory.confidences[rows][numbers(mentions["referent"])]
    confidences = (numbers(mentions["confidence"]) * across).round(3)
    columns["confidence"] = columns_to_batch([confidences], _CONFIDENCE)[0]
    written = [columns[name] for name in MENTION_SCHEMA.names]
    batch = pa.RecordBatch.from_arrays(written, schema=MENTION_SCHEMA)
    write_table(folder, job.work_file(MENTIONS, task), batch)

    ids, told = entities.to_pylist(), referents.drop_columns(["signature", "bare_signature"])
    records, kinds, names, descriptions = (column.to_pylist() for column in told.columns)
    spellings = zip(columns["entity"].to_pylist(), mentions["spelling"].to_pylist(), strict=True)
    tallies = {bucket: Tally() for bucket in range(job.buckets)}
    of_entity = {entity: tallies[bucket_of(entity, job)] for entity in set(ids)}
    for what, pairs in (
        (_DOCUMENT, ((entity, "") for entity, _ in set(zip(ids, records, strict=True)))),
        (_KIND, zip(ids, kinds, strict=True)),
        (_NAME, zip(ids, names, strict=True)),
        (_SPELLING, spellings),
    ):
        for (entity, wording), count in Counter(pairs).items():
            of_entity[entity].counts[entity, what, wording] = count
    for entity, lines in zip(ids, descriptions, strict=True):
        for line in lines.split("\n") if lines else ():
            of_entity[entity].note(entity, line)
    return tallies


def list_entities(bucket: int, tally: Tally, job: LinkJob) -> dict[str, Any]:
    """Write a bucket's entities, the most mentioned first. Return their counts for the report."""
    preferred = _preferred_names(job)
    rows = []
    for entity, keys in groupby(sorted(tally.counts), itemgetter(0)):
        counted: tuple[dict[str, int], ...] = {}, {}, {}, {}
        for key in keys:
            counted[key[1]][key[2]] = tally.counts[key]
        spellings, kind = counted[_SPELLING], _by_count(counted[_KIND])[0]
        rows.append(
            {
                "id": entity,
                "name": preferred.get(entity) or _best_name(counted[_NAME], kind),
                "type": kind,
                "aliases": [{"text": s, "count": spellings[s]} for s in _by_count(spellings) if s],
                "descriptions": _best_descriptions(tally.sample(entity)),
                "documents": counted[_DOCUMENT][""],
                "mentions": sum(spellings.values()),
            }
        )
    rows.sort(key=lambda row: -row["mentions"])
    batch = rows_to_batch(rows, ENTITY_SCHEMA)
    write_table(LinkFolder(job.output), job.work_file(ENTITIES, bucket), batch)
    return {
        "types": Counter(row["type"] for row in rows),
        "entities": len(rows),
        "entities_in_several_documents": sum(row["documents"] > 1 for row in rows),
        "mentions": sum(row["mentions"] for row in rows),
        "ids_kept": directory_of(job.earlier).count_known(batch["id"]) if job.earlier else 0,
    }


def finish(summaries: Iterable[dict[str, Any]], job: LinkJob) -> dict[str, Any]:
    """Put the result in place, and return its report."""
    counts, types = Counter(job.report["counts"]), Counter[str]()
    for summary in summaries:
        types.update(summary["types"])
        counts.update({name: count for name, count in summary.items() if name != "types"})
    report = job.report | {
        "counts": dict(counts),
        "entity_types": {kind: types[kind] for kind in _by_count(types)},
        "files": {ENTITIES: job.buckets, MENTIONS: job.tasks},
        "seconds": round(time.time() - job.started, 3),
    }
    LinkFolder(job.output).publish(job, report)
    return report


def _preferred_names(job: LinkJob) -> dict[str, str]:
    """By id, for the user's entities that the corpus names."""
    if not job.aliases:
        return {}
    directory, listed = directory_of(job.ids), job.aliases.entities
    rows = directory.rows(list(map(listed_signature, listed)))
    names = [listed[number].name for number in np.flatnonzero(rows >= 0)]
    return dict(zip(directory.entities(rows[rows >= 0]).to_pylist(), names, strict=True))


def _by_count(counts: dict[str, int]) -> list[str]:
    if len(counts) == 1:
        return list(counts)
    return sorted(counts, key=lambda wording: (-counts[wording], wording))


def _best_name(counts: dict[str, int], kind: str) -> str:
    """The one that most documents use, unless it is only a surname or an acronym."""
    best, *others = sorted(counts, key=lambda name: (-counts[name], " " not in name, name))
    full = [name for name in others if " " in name]
    if " " in best or not (kind == PERSON or is_abbreviation(best)):
        return best
    return next((name for name in full if kind == PERSON or best not in name.split()), best)


def _best_descriptions(counts: dict[str, int]) -> list[str]:
    """The most frequent. A bare title, such as "Mr", comes after all that say more."""
    return sorted(_by_count(counts), key=lambda each: " " not in each)[:_MOST_DESCRIPTIONS]
