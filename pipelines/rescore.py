"""Decoding an archive again. Each of its parts is one shard."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field
from typing import Any

from coref_transforms.api import Resolver
from coref_transforms.archive import Stamp
from coref_transforms.runs.archives import WORDS_A_TOKEN, checked_footers
from coref_transforms.runs.folder import OutputFolder, real_name
from coref_transforms.runs.job import Job, can_reuse
from coref_transforms.runs.keys import digest
from coref_transforms.runs.reading import Reading, Supervision
from coref_transforms.runs.tasks import Task
from pipelines.console import plural, say
from pipelines.jobs import run_job
from pipelines.runners import Execution
from schemas.errors import CorefbeamError, UsageError


@dataclass
class Archive:
    folder: OutputFolder
    tasks: list[Task] = field(default_factory=list)
    stamps: list[Stamp] = field(default_factory=list)
    version: str = ""  # changes whenever a part does

    @property
    def scheme(self) -> str | None:
        return self.stamps[0].settings.get("scheme")


def open_archive(place: str) -> Archive:
    """Check every part's footer now, so that a damaged archive is refused before any work."""
    archive = Archive(OutputFolder(place))
    for part, footer in checked_footers(archive.folder):
        identity = [archive.version, posixpath.basename(part), *footer[1:], vars(footer.stamp)]
        archive.version = digest(identity, 16).hex()
        words = round(footer.tokens * WORDS_A_TOKEN)
        archive.tasks.append(Task(f"{len(archive.tasks):09}", words, part=part))
        is_new = archive.stamps[-1:] != [footer.stamp]  # equal ones share their memory
        archive.stamps.append(footer.stamp if is_new else archive.stamps[-1])
    return archive


def check_finished(archive: Archive, is_required: bool) -> None:
    """A check of drift or loss must not pass on part of the corpus, or a cron job stays silent."""
    if not archive.folder.is_unfinished():
        return
    fact = f"{archive.folder.name} has no report.json, so its run may not have finished"
    if is_required:
        raise CorefbeamError(
            f"{fact}, and --max-drift and --max-loss need the whole archive. Repeat the command "
            "that wrote it"
        )
    say(f"{fact}.")


def rescore(archive: Archive, job: Job, resolver: Resolver, execution: Execution) -> dict[str, Any]:
    stored, target = real_name(archive.folder.url), real_name(job.output)
    if target.startswith(stored) or stored == f"{target}documents/":
        raise UsageError(f"{target} lies in the archive, which is never changed: choose another")
    if stale := sum(not can_reuse(stamp, job.stamp) for stamp in archive.stamps):
        say(
            f"{plural(stale, 'part')} of the archive came from another encoder, scheme or reading "
            "of the input, and must be analysed again."
        )
        resolver.model.whole_encoder()

    def source(supervision: Supervision) -> Any:
        from coref_transforms.beam import ReadArchive

        reading = Reading(resume=job.output, supervision=supervision)
        return ReadArchive(archive.folder.url, archive.tasks, reading)

    with OutputFolder(job.output).locked():
        return run_job(job, resolver, source, archive.tasks, archive.version, execution)
