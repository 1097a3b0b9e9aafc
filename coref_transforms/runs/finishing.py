"""A job's last step: from the receipts of its batches to a finished folder with its report."""

from __future__ import annotations

import json
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np

from coref_transforms.formats.inputs import NO_RECORDS
from coref_transforms.runs.batches import Receipt
from coref_transforms.runs.claiming import fingerprint
from coref_transforms.runs.folder import LAST_INPUTS, ORDER, REPORT, OutputFolder
from coref_transforms.runs.job import Job
from coref_transforms.runs.keys import CONTENT_BYTES, as_entries, paired
from coref_transforms.runs.reconciling import Reconciliation
from coref_transforms.runs.report import build_report, run_section, write_report
from schemas.errors import CorefbeamError

_EXAMPLES = 100
_NAMED = 3
_REMEMBERED_IDS = 100_000


class _Input:
    """All receipts together."""

    def __init__(self) -> None:
        self.entries, self.rest = bytearray(), Receipt()
        self.id_hashes = array("q")
        self._early_ids: set[str] = set()
        self._repeats: list[str] = []

    def add(self, receipt: Receipt) -> None:
        self.entries += bytes.fromhex("".join(receipt.entries))
        self.rest.sources |= receipt.sources
        self.rest.skipped += receipt.skipped
        for source, reason in receipt.rejected.items():
            self.rest.rejected.setdefault(source, reason)
        self.rest.unread += receipt.unread
        self.rest.broken += receipt.broken
        self.rest.examples = (self.rest.examples + receipt.examples)[:_NAMED]
        for name in receipt.ids:
            self._note_id(name)

    def repeated_ids(self) -> dict[str, Any]:
        hashes = np.sort(np.frombuffer(self.id_hashes, np.int64))
        return {"count": int((hashes[1:] == hashes[:-1]).sum()), "examples": self._repeats}

    def _note_id(self, name: str) -> None:
        """All repeats are counted. Only those of early ids are named, to keep memory flat."""
        self.id_hashes.append(hash(name))
        if name in self._early_ids:
            if len(self._repeats) < _EXAMPLES and name not in self._repeats:
                self._repeats.append(name)
        elif len(self._early_ids) < _REMEMBERED_IDS:
            self._early_ids.add(name)


def finish(receipts: Iterable[str], job: Job) -> dict[str, Any]:
    """Return the report. A runner may call this again, after it failed or after it succeeded."""
    folder = OutputFolder(job.output)
    if report := report_of(job):
        return report
    folder.require_token(job.token)
    seen = _Input()
    for data in folder.each(folder.read, sorted(receipts)):
        if data is None:
            raise CorefbeamError(f"another run has taken over {folder.name}")
        seen.add(Receipt(**json.loads(data)))
    _require_input(seen, folder)
    wanted = as_entries(bytes(seen.entries))
    parts = folder.contents().parts
    words = sum(part.total.counts["text/words"] for part in parts if part.run == job.run.id)
    plan = Reconciliation(job, parts, wanted, seen.rest.broken)
    if plan.changes.removed and not (seen.id_hashes or job.overwrite):
        raise CorefbeamError(
            "the input holds no readable document, so this run would only remove the records "
            f"in {folder.name}. Check the input, or give --overwrite"
        )
    folder.remove_all([REPORT, LAST_INPUTS])
    parts = plan.carry_out(folder, seen.rest.sources)
    _store_order(folder, job, wanted.astype(f"S{CONTENT_BYTES}").tobytes())
    if folder.is_local:
        folder.filesystem.makedirs(folder.path("documents"), exist_ok=True)
    report = build_report(job, parts, seen.repeated_ids(), seen.rest.skipped)
    report["files_read"] = len(seen.rest.sources)
    report["files_with_rejections"] = [
        {"source": source, "reason": reason} for source, reason in seen.rest.rejected.items()
    ]
    new = sum(part.run == job.run.id for part in parts)
    report["run"] = run_section(job.run, len(parts), new, words, plan.changes, seen.rest.examples)
    folder.write(LAST_INPUTS, fingerprint(job, folder))
    write_report(folder, report)
    folder.clear_work()
    return report


def report_of(job: Job) -> dict[str, Any] | None:
    """The folder's report, if this job's run wrote it."""
    data = OutputFolder(job.output).read(REPORT)
    return json.loads(data) if data and job.run.id.encode() in data else None


def _require_input(seen: _Input, folder: OutputFolder) -> None:
    if unread := list(dict.fromkeys(seen.rest.unread)):
        others = f"; and {len(unread) - _NAMED:,} more" * (len(unread) > _NAMED)
        raise CorefbeamError(
            f"{'; '.join(unread[:_NAMED])}{others}. Nothing was removed from {folder.name}, and "
            "the rest is done. Repeat the command when all input can be read"
        )
    strays = [each for each in seen.rest.skipped if each["reason"] != NO_RECORDS]
    if strays and not seen.entries:
        raise only_skipped(strays[0])


def only_skipped(example: dict[str, str]) -> CorefbeamError:
    return CorefbeamError(
        f"the input holds no documents, only files such as {example['source']} "
        f"({example['reason']}). Name the files themselves, or give --input-format"
    )


def _store_order(folder: OutputFolder, job: Job, order: bytes) -> None:
    if job.archive:  # Its parts lie in no order, but it knows that of its own input.
        order = OutputFolder(job.archive).read(ORDER) or order
    if job.append and (earlier := folder.read(ORDER)):
        old, new = (np.frombuffer(each, f"S{CONTENT_BYTES}") for each in (earlier, order))
        order = old[~paired(old, new)].tobytes() + order
    folder.write(ORDER, order)
