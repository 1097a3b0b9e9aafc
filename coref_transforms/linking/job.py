"""What the workers of a linking job are told, and the folder that they write.

entities/part-N.parquet
mentions/part-N.parquet
report.json                  written last
.corefbeam/link.json         which of the files under ids/ are the result's
.corefbeam/ids/TOKEN-N       the entity of each profile, by which the next run keeps the ids
.corefbeam/work/             all that a job writes, until its last step puts the result in place
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coref_transforms.formats.inputs import STATE_FOLDER
from coref_transforms.names import Aliases
from coref_transforms.runs.folder import REPORT, WORK, OutputFolder
from coref_transforms.runs.job import new_token
from schemas.errors import CorefbeamError

ENTITIES, MENTIONS = "entities", "mentions"
IDS = f"{STATE_FOLDER}/ids"
_STATE = f"{STATE_FOLDER}/link.json"


class Ids(NamedTuple):
    """Where the ids of a result are."""

    folder: str
    token: str
    files: int
    generation: int  # how many results came before it. It is in every new id, so none is reused

    def names(self) -> list[str]:
        return [f"{IDS}/{self.token}-{number}" for number in range(self.files)]


class Task(NamedTuple):
    """Parts of the archives that give one file of mentions."""

    number: int
    parts: tuple[str, ...]
    words: int  # an estimate


@dataclass(frozen=True)
class LinkJob:
    output: str
    tasks: int
    buckets: int
    aliases: Aliases | None
    earlier: Ids | None
    report: dict[str, Any]  # as far as it is known before the work
    started: float = field(default_factory=time.time)
    token: str = field(default_factory=new_token)

    @property
    def ids(self) -> Ids:
        generation = self.earlier.generation + 1 if self.earlier else 0
        return Ids(self.output, self.token, self.buckets, generation)

    def work_file(self, kind: str, number: int) -> str:
        """Without an extension, so that no search for *.parquet finds it."""
        return f"{WORK}/{self.token}-{kind}-{number}"


class LinkFolder(OutputFolder):
    def is_ours(self) -> bool:
        return self.read(_STATE) is not None

    def refuse_if_foreign(self) -> None:
        if not self.is_ours() and (self.read(REPORT) is not None or self._results()):
            raise CorefbeamError(
                f"{self.name} holds a report.json, entities or mentions, but no {_STATE} to show "
                "that `corefbeam link` wrote them. Choose another folder, or remove them yourself"
            )

    def ids(self) -> Ids | None:
        """Those of the last run that came to its end."""
        try:
            state = json.loads(self.read(_STATE) or "null")
            return state and Ids(
                self.url, str(state["token"]), int(state["files"]), int(state["generation"])
            )
        except (ValueError, KeyError, TypeError) as error:
            raise CorefbeamError(
                f"{self.name}/{_STATE} is damaged. Restore it, or give up the ids with --overwrite"
            ) from error

    def claim(self, job: LinkJob) -> None:
        """An earlier result stays as it is. A job that is still running here will not finish."""
        self.refuse_if_foreign()
        if not self.is_ours():
            self.write(_STATE, b"null")
        self.clear_work()
        self.write(f"{WORK}/{job.token}.token", b"")

    def publish(self, job: LinkJob, report: dict[str, Any]) -> None:
        self.require_token(job.token)
        self.remove(REPORT)
        self.remove_all(self._results())
        moves = [
            (job.work_file(kind, number), f"{kind}/part-{number:05}.parquet")
            for kind, files in ((ENTITIES, job.buckets), (MENTIONS, job.tasks))
            for number in range(files)
        ]
        list(self.each(lambda move: self.move(*move), moves))
        state = job.ids._asdict()
        del state["folder"]
        self.write(_STATE, json.dumps(state).encode())
        self.remove_all(self.sizes(IDS).keys() - job.ids.names())
        self.write(REPORT, json.dumps(report, indent=1, ensure_ascii=False).encode() + b"\n")
        self.clear_work()

    def parts(self, kind: str) -> list[str]:
        return sorted(name for name in self.sizes(kind) if name.startswith(f"{kind}/part-"))

    def _results(self) -> Iterable[str]:
        return self.parts(ENTITIES) + self.parts(MENTIONS)
