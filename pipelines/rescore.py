"""Decoding an archive again. Each of its parts is one shard."""

from __future__ import annotations

import hashlib
import json
import posixpath
from dataclasses import dataclass

from coref_transforms.archive import Stamp, find_parts
from coref_transforms.archive.reading import read_footer
from coref_transforms.models import Model
from coref_transforms.runs.folder import REPORT, OutputFolder, real_name
from coref_transforms.runs.planning import Plan, Shard
from coref_transforms.runs.work import Job
from pipelines.console import plural, say
from pipelines.jobs import Outcome, run_job
from pipelines.runners import Execution
from schemas.errors import CorefbeamError, UsageError

_WORDS_A_TOKEN = 0.85  # near enough for the progress bar


@dataclass
class Archive:
    folder: OutputFolder
    shards: list[Shard]
    stamps: list[Stamp]

    @property
    def scheme(self) -> str | None:
        return self.stamps[0].settings.get("scheme")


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
        archive.shards.append(Shard(name, round(footer.tokens * _WORDS_A_TOKEN), part))
        is_new = archive.stamps[-1:] != [footer.stamp]  # equal ones share their memory
        archive.stamps.append(footer.stamp if is_new else archive.stamps[-1])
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
    source, target = real_name(archive.folder.url), real_name(job.output)
    if target.startswith(source) or source == f"{target}documents/":
        raise UsageError(
            f"{job.output} lies in the archive, which is never changed: choose another"
        )
    if archive.folder.is_unfinished():
        say(f"{archive.folder.url} has no report.json, so its run may not have finished.")
    if stale := sum(not job.can_reuse(stamp) for stamp in archive.stamps):
        say(
            f"{plural(stale, 'part')} of the archive came from another encoder, scheme or reading "
            "of the input, and must be analysed again."
        )
    return run_job(job, model, lambda *_: Plan(archive.shards), execution, overwrite)
