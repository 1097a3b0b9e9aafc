"""Checking the archives and the output folder of a linking job, and dividing its work."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from coref_transforms import __version__
from coref_transforms.archive.reading import read_columns
from coref_transforms.linking.job import Ids, LinkFolder, LinkJob, Task
from coref_transforms.linking.profiles import signature
from coref_transforms.names import AliasesSource, read_aliases
from coref_transforms.runs.archives import WORDS_A_TOKEN, checked_footers
from coref_transforms.runs.folder import OutputFolder, real_name
from coref_transforms.storage import Location, name_of
from schemas.errors import CorefbeamError, UsageError
from schemas.linking import LINK_FORMAT_VERSION

_TASK_TOKENS = 100_000
_BUCKET_TOKENS = 250_000
_MOST_BUCKETS = 256
_NAMED_REPEATS = 5


def plan(
    archives: Sequence[Location],
    output: Location,
    aliases: AliasesSource | None = None,
    earlier: Location | None = None,
    overwrite: bool = False,
) -> tuple[LinkJob, list[Task]]:
    """It changes nothing, so that bad input is refused before any work."""
    folder = LinkFolder(output)
    listed = None if aliases is None else read_aliases(aliases)
    opened = list({real_name(a.url): a for a in map(OutputFolder, archives)}.values())
    if not opened:
        raise UsageError("there is no archive to link: give an output folder of `annotate`")
    for archive in opened:
        _keep_apart(archive, folder)
    folder.refuse_if_foreign()
    ids = _earlier_ids(folder, earlier, overwrite)

    parts, documents = {}, 0
    for archive in opened:
        for part, footer in checked_footers(archive):
            parts[part], documents = footer.tokens, documents + footer.documents
    tasks, tokens = _tasks(parts), sum(parts.values())
    report = {
        "corefbeam": __version__,
        "command": "link",
        "format_version": LINK_FORMAT_VERSION,
        "archives": [archive.name for archive in opened],
        "archives_from_here": [_relative(archive, folder) for archive in opened],
        "unfinished_archives": [archive.name for archive in opened if archive.is_unfinished()],
        "earlier": ids and name_of(ids.folder),
        "listed_entities": len(listed.entities) if listed else 0,
        "repeated_ids": _repeated_ids(list(parts), opened[0]),
        "counts": {"documents": documents, "tokens": tokens},
    }
    buckets = min(1 + tokens // _BUCKET_TOKENS, _MOST_BUCKETS)
    return LinkJob(folder.url, len(tasks), buckets, listed, ids, report), tasks


def _keep_apart(archive: OutputFolder, output: LinkFolder) -> None:
    stored, target = real_name(archive.url), real_name(output.url)
    if target.startswith(stored) or stored == f"{target}documents/":
        raise UsageError(
            f"{output.name} lies in an archive, which is never changed: choose another"
        )


def _earlier_ids(folder: LinkFolder, earlier: Location | None, overwrite: bool) -> Ids | None:
    if earlier is None:
        return None if overwrite else folder.ids()
    other = LinkFolder(earlier)
    if not (ids := other.ids()):
        raise CorefbeamError(
            f"{other.name} holds no ids to keep. Give a folder that `corefbeam link` finished, "
            "with its hidden .corefbeam"
        )
    return ids


def _tasks(parts: dict[str, int]) -> list[Task]:
    runs: list[list[str]] = []
    tokens = _TASK_TOKENS
    for part, size in parts.items():
        if tokens >= _TASK_TOKENS:
            runs.append([])
            tokens = 0
        runs[-1].append(part)
        tokens += size
    words = (round(sum(parts[part] for part in own) * WORDS_A_TOKEN) for own in runs)
    return list(map(Task, count(), map(tuple, runs), words))


def _relative(archive: OutputFolder, output: LinkFolder) -> str | None:
    """By this `show` finds the archive after both folders have moved."""
    if not (archive.is_local and output.is_local):
        return None
    same_drive = os.path.splitdrive(archive.root)[0] == os.path.splitdrive(output.root)[0]
    return os.path.relpath(archive.root, output.root).replace(os.sep, "/") if same_drive else None


def _repeated_ids(parts: list[str], folder: OutputFolder) -> dict[str, Any]:
    """How many documents have the id of another, with a few of those ids."""

    def ids_of(part: str) -> list[str]:
        batches = read_columns(part, ["id"], lambda batch: batch["id"].to_pylist())
        return [each for batch in batches for each in batch]

    def signatures(part: str) -> np.ndarray:
        return np.array(list(map(signature, ids_of(part))), np.int64)

    by_part = list(folder.each(signatures, parts))
    distinct, counts = np.unique(np.concatenate(by_part), return_counts=True)
    named = distinct[counts > 1][:_NAMED_REPEATS]
    examples: set[str] = set()
    for part, own in zip(parts, by_part, strict=True):
        if len(examples) < len(named) and len(rows := np.flatnonzero(np.isin(own, named))):
            examples.update(np.array(ids_of(part), object)[rows])
    return {"documents": int((counts - 1).sum()), "examples": sorted(examples)}
