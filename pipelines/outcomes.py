"""The few lines that end a run, and its exit status."""

from __future__ import annotations

from typing import Any

from coref_transforms.runs.planning import Plan
from pipelines.console import plural, say
from pipelines.jobs import Outcome
from schemas.annotation import ILP_WORK_LIMIT, NOT_ENGLISH
from schemas.errors import CorefbeamError

_NAMED = 3
_WARNINGS = {
    NOT_ENGLISH: "seemed not to be English",
    ILP_WORK_LIMIT: "reached the ILP's work limit",
}


def tell_outcome(outcome: Outcome, max_rejected: int) -> int:
    report, plan = outcome.report, outcome.plan
    documents, counts, run = report["documents"], report["counts"], report["run"]
    say(
        f"{plural(documents['written'], 'document')}, {plural(counts['words'], 'word')}, "
        f"{plural(counts['chains'], 'chain')}: {outcome.folder}"
    )
    speed = f", {run['words_processed'] / run['seconds']:,.0f} words/s" * bool(
        run["shards_processed"]
    )
    kept = run["shards"] - run["shards_processed"]
    say(
        f"{run['seconds']:.1f} s{speed}"
        + f"; {kept:,} of {run['shards']:,} shards were already done" * bool(kept)
    )
    if "metrics" in report:
        say(f"CoNLL F1 against the gold chains: {100 * report['metrics']['conll']['f1']:.2f}")
    tell_skipped(plan)
    if plan.repeated_ids:
        examples = ", ".join(map(repr, plan.repeated_examples[:_NAMED]))
        say(
            f"{plural(plan.repeated_ids, 'document')} repeated an id, and all were kept: {examples}"
        )
    for name, count in report["warnings"].items():
        if count and name in _WARNINGS:
            say(f"{plural(count, 'document')} {_WARNINGS[name]}.")
        elif count:
            say(f"While reading: {name.replace('_', ' ')}, {plural(count, 'time')}.")
    if documents["rejected"]:
        say(f"{plural(documents['rejected'], 'document')} rejected: see {outcome.folder}/rejected")
        for rejection in plan.first_rejections[:_NAMED]:
            say(f"  {rejection.where}: {rejection.reason}")
    return 3 if documents["rejected"] > max_rejected else 0


def tell_skipped(plan: Plan) -> None:
    if plan.skipped:
        names = ", ".join(file.source for file in plan.skipped[:_NAMED])
        more = ", ..." * (len(plan.skipped) > _NAMED)
        say(f"Skipped {plural(len(plan.skipped), 'file')} without documents: {names}{more}")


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
