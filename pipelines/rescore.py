"""Decoding an archive again. Each of its parts is one shard."""

from __future__ import annotations

import hashlib
import json
import os
import posixpath
from dataclasses import dataclass

from coref_transforms.archive import Stamp, find_parts
from coref_transforms.archive.reading import read_footer
from coref_transforms.models import Model
from coref_transforms.runs.folder import REPORT, OutputFolder
from coref_transforms.runs.planning import Plan, Shard
from coref_transforms.runs.work import Job
from pipelines.console import plural, say
from pipelines.jobs import Outcome, run_job
from pipelines.runners import Execution
from schemas.errors import CorefbeamError, UsageError


@dataclass
class Archive:
    folder: OutputFolder
    shards: list[Shard]
    stamps: list[Stamp]


def open_archive(place: str) -> Archive:
    """Check every part's footer now, so that a damaged archive is refused before any work."""
    archive = Archive(OutputFolder(place), [], [])
    parts = find_parts(archive.folder.url)
    if not parts or not all(part.endswith(".parquet") for part in parts):
        raise CorefbeamError(
            f"{place} holds no Parquet parts, or holds others. Give the output folder of "
            "`corefbeam annotate --format parquet`: only that keeps the analysis"
        )
    documents = 0
    for part in parts:
        footer = read_footer(part)
        identity = json.dumps([posixpath.basename(part), *footer[1:], vars(footer.stamp)])
        name = hashlib.sha256(identity.encode()).hexdigest()[:32]
        archive.shards.append(Shard(name, footer.tokens, part))
        archive.stamps.append(footer.stamp)
        documents += footer.documents
    if report := archive.folder.read(REPORT):
        try:
            written = json.loads(report)["documents"]["written"]
        except (ValueError, KeyError, TypeError):
            written = documents
        if written != documents:
            raise CorefbeamError(
                f"{place} is damaged: its parts hold {documents:,} documents, but its report.json "
                f"says {written:,}. Restore the parts, or delete report.json to use what is there"
            )
    return archive


def rescore(
    archive: Archive, job: Job, model: Model, execution: Execution, overwrite: bool = False
) -> Outcome:
    source, target = (
        (os.path.realpath(folder.root) if folder.is_local else folder.url) + "/"
        for folder in (archive.folder, OutputFolder(job.output))
    )
    if target.startswith(source) or source in (target, f"{target}documents/"):
        raise UsageError(
            f"{job.output} lies in the archive, which is never changed: choose another"
        )
    if stale := sum(not job.can_reuse(stamp) for stamp in archive.stamps):
        say(
            f"{plural(stale, 'part')} of the archive came from another encoder, scheme or reading "
            "of the input, and must be analysed again."
        )
    return run_job(job, model, lambda *_: Plan(archive.shards), execution, overwrite)
