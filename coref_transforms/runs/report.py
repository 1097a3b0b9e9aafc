"""The content of report.json."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from coref_transforms import __version__
from coref_transforms.metrics import scores
from coref_transforms.runs.folder import REPORT, OutputFolder
from coref_transforms.runs.job import Job, Run
from coref_transforms.runs.parts import REJECTED, Part
from coref_transforms.runs.reconciling import Changes
from coref_transforms.runs.summary import AGREEMENT, CHAIN_SIZES, GOLD, GOLD_BEFORE, Summary
from schemas.annotation import RESULT_WARNINGS
from schemas.arrow import FORMAT_VERSION

UNKNOWN = "unknown"


def build_report(
    job: Job, parts: list[Part], repeated_ids: dict[str, Any], skipped: list[dict[str, str]]
) -> dict[str, Any]:
    """All but its section on the run."""
    total = sum((part.total for part in parts), Summary())
    counted = total.counted

    def records_by(name: str) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for part in parts:
            if part.format != REJECTED:
                counts[getattr(part, name) or UNKNOWN] += part.length
        return dict(sorted(counts.items()))

    documents = counted("documents", "input", "written", "rejected")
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
        "repeated_ids": repeated_ids,
        "skipped_files": skipped,
        "records_by_model": records_by("model"),
        "records_by_onnxruntime": records_by("onnxruntime"),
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


def run_section(
    run: Run,
    shards: int,
    shards_processed: int = 0,
    words_processed: int = 0,
    changes: Changes | None = None,
    rejections: Sequence[str] = (),
) -> dict[str, Any]:
    changes = changes or Changes()
    return {
        "id": run.id,
        "seconds": round(time.time() - run.started, 3),
        "planning_seconds": round(run.planning_seconds, 3),
        "local_workers": run.local_workers,
        "shards": shards,
        "shards_processed": shards_processed,
        "words_processed": words_processed,
        "records_removed": changes.removed,
        "records_restored": changes.restored,
        "records_kept": changes.kept,
        "rejected": changes.rejected,
        "first_rejections": list(rejections),
    }


def write_report(folder: OutputFolder, report: dict[str, Any]) -> None:
    folder.write(REPORT, (json.dumps(report, indent=1) + "\n").encode())


def folder_warnings(report: dict[str, Any]) -> list[str]:
    """What left the folder, and what it mixes."""
    lines = []
    if removed := report["run"]["records_removed"]:
        lines.append(
            f"{removed:,} record{'s' * (removed != 1)} left the folder, since this input lacks "
            "their documents. With --append they would stay. They are kept out of sight, and a "
            "run that is given their input again brings them back."
        )
    for kind, name, remedy in (
        ("models", "records_by_model", "`corefbeam rescore` gives them all the present one"),
        ("ONNX Runtime versions", "records_by_onnxruntime", "--overwrite does them all again"),
    ):
        if len(report[name]) > 1:
            counts = ", ".join(f"{count:,} by {each}" for each, count in report[name].items())
            lines.append(
                f"The folder mixes records of several {kind}, whose results differ a little "
                f"({counts}): {remedy}."
            )
    return lines
