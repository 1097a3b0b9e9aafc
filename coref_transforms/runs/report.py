"""The content of report.json."""

from __future__ import annotations

from typing import Any

from coref_transforms import __version__
from coref_transforms.metrics import scores
from coref_transforms.runs.planning import Plan
from coref_transforms.runs.summary import AGREEMENT, CHAIN_SIZES, GOLD, GOLD_BEFORE, Summary
from coref_transforms.runs.work import Job
from schemas.annotation import RESULT_WARNINGS
from schemas.arrow import FORMAT_VERSION


def build_report(job: Job, plan: Plan, total: Summary) -> dict[str, Any]:
    def counted(kind: str, *names: str) -> dict[str, int]:
        split = (name.partition("/") for name in sorted(total.counts))
        found = {name: total.counts[f"{kind}/{name}"] for own, _, name in split if own == kind}
        return dict.fromkeys(names, 0) | found

    documents = counted("documents", "input", "written", "rejected")
    documents["rejected"] += sum(plan.unreadable.values())
    documents["input"] = documents["written"] + documents["rejected"]
    report: dict[str, Any] = {
        "corefbeam": __version__,
        "format_version": FORMAT_VERSION,
        "model": job.stamp.model | {"encoder_checksum": job.stamp.encoder_checksum},
        "settings": job.stamp.settings | {"format": job.format, "scoring": vars(job.scoring)},
        "documents": documents,
        "counts": counted("text", "words", "tokens", "sentences")
        | counted("chains", "mentions", "chains"),
        "chain_sizes": counted("chain_sizes", *CHAIN_SIZES),
        "chain_types": counted("chain_types"),
        "warnings": counted("warnings", *RESULT_WARNINGS),
        "repeated_ids": {"count": plan.repeated_ids, "examples": plan.repeated_examples},
        "skipped_files": [vars(file) for file in plan.skipped],
        "seconds_by_step": {step: round(seconds, 3) for step, seconds in total.seconds.items()},
    }
    if GOLD in total.metrics:
        documents["with_gold"] = total.metrics[GOLD].documents
        report["metrics"] = scores(total.metrics[GOLD])
    if job.scoring.group_by:
        report["metrics_by_group"] = {name: scores(each) for name, each in total.groups().items()}
    if AGREEMENT in total.metrics:
        changed = total.counts["drift/documents_changed"]
        agreement = scores(total.metrics[AGREEMENT])["conll"]["f1"] if changed else 1.0
        report["drift"] = {
            "documents_changed": changed,
            "agreement": agreement,
            "most_changed": total.most_changed,
        }
        if GOLD_BEFORE in total.metrics:
            report["drift"]["metrics_before"] = scores(total.metrics[GOLD_BEFORE])
    return report
