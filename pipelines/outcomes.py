"""The few lines that end a run, and its exit status."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from coref_transforms.formats import describe_warnings
from coref_transforms.runs.job import Job
from coref_transforms.runs.report import folder_warnings
from coref_transforms.storage import name_of
from pipelines.console import plural, say
from schemas.annotation import ILP_WORK_LIMIT, NOT_ENGLISH
from schemas.errors import CorefbeamError

_NAMED = 3
_WARNINGS = {
    NOT_ENGLISH: "seemed not to be English",
    ILP_WORK_LIMIT: "reached the ILP's work limit",
}


def tell_outcome(report: dict[str, Any], job: Job, max_rejected: int) -> int:
    documents, counts, run = report["documents"], report["counts"], report["run"]
    folder = name_of(job.output)
    say(
        f"{plural(documents['written'], 'document')}, {plural(counts['words'], 'word')}, "
        f"{plural(counts['chains'], 'chain')}: {folder}"
    )
    speed = f", {run['words_processed'] / run['seconds']:,.0f} words/s" * bool(
        run["shards_processed"]
    )
    done = run["shards"] - run["shards_processed"]
    say(
        f"{run['seconds']:.1f} s{speed}"
        + f"; {done:,} of {run['shards']:,} shards were already done" * bool(done)
    )
    if run["records_restored"]:
        say(f"Brought back {plural(run['records_restored'], 'record')} that had been removed.")
    if run["records_kept"]:
        cause = "earlier input" if job.append else "files that could not be read to their end"
        say(f"Kept {plural(run['records_kept'], 'record')} of {cause}.")
    for line in folder_warnings(report):
        say(line)
    if "metrics" in report:
        say(f"CoNLL F1 against the gold chains: {100 * report['metrics']['conll']['f1']:.2f}")
    tell_skipped([file["source"] for file in report["skipped_files"]])
    if repeats := report["repeated_ids"]["count"]:
        examples = ", ".join(map(repr, report["repeated_ids"]["examples"][:_NAMED]))
        say(f"{plural(repeats, 'document')} repeated an id, and all were kept: {examples}")
    tell_warnings(report["warnings"])
    if run["rejected"]:
        say(f"{plural(run['rejected'], 'document')} rejected: see {folder}/rejected")
        for rejection in run["first_rejections"]:
            say(f"  {rejection}")
    return 3 if run["rejected"] > max_rejected else 0


def tell_skipped(sources: Sequence[str]) -> None:
    if sources:
        names = ", ".join(sources[:_NAMED]) + ", ..." * (len(sources) > _NAMED)
        say(f"Skipped {plural(len(sources), 'file')} without documents: {names}")


def tell_warnings(counts: Mapping[str, int]) -> None:
    for name, meaning in _WARNINGS.items():
        if counts.get(name):
            say(f"{plural(counts[name], 'document')} {meaning}.")
    for line in describe_warnings({a: b for a, b in counts.items() if a not in _WARNINGS}):
        say(line)


def drift_status(report: dict[str, Any], max_drift: float | None, max_loss: float | None) -> int:
    drift = report.get("drift", {"documents_changed": 0, "agreement": 1.0})
    changed = plural(drift["documents_changed"], "document")
    say(f"{changed} changed. Old against new chains, CoNLL F1 is {100 * drift['agreement']:.2f}.")
    loss = 0.0
    if "metrics_before" in drift:
        before = drift["metrics_before"]["conll"]["f1"]
        loss = before - report["metrics"]["conll"]["f1"]
        say(f"Against the gold chains, CoNLL F1 was {100 * before:.2f} before.")
    elif max_loss is not None:
        raise CorefbeamError("the archive has no gold chains, so --max-loss cannot be checked")
    status = 0
    for name, found, most in (
        ("drift", 1 - drift["agreement"], max_drift),
        ("loss", loss, max_loss),
    ):
        if most is not None and found > most:
            say(f"The {name} of {found:.4f} is past --max-{name} {most}.")
            status = 4
    return status
