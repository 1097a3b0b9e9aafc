"""Scores as tables for a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from coref_transforms.metrics.counts import CONLL_METRICS, Counts, scores
from coref_transforms.metrics.significance import Comparison

Scores = Mapping[str, Mapping[str, float]]

TITLES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "b_cubed": "B-cubed",
    "b_cubed_all": "B-cubed all",
    "ceaf_m": "CEAF-m",
    "ceaf_e": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "conll": "CoNLL",
}


def format_scores(result: Scores) -> str:
    """Lay out what `scores` gives, in per cent, a metric a row."""
    rows = [["", "Recall", "Precision", "F1"]]
    for metric, title in TITLES.items():
        if metric in result:
            figures = [result[metric].get(name) for name in ("recall", "precision", "f1")]
            rows.append([title, *map(_per_cent, figures)])
    return _table(rows)


def format_groups(field: str, groups: Mapping[str, Counts]) -> str:
    """Lay out the main F1 scores, a group a row."""
    metrics = ("mentions", *CONLL_METRICS, "lea", "conll")
    rows = [[field, "Documents", *(TITLES[metric] for metric in metrics)]]
    for group, counts in groups.items():
        result = scores(counts)
        figures = [_per_cent(result.get(metric, {}).get("f1")) for metric in metrics]
        rows.append([group, str(counts.documents), *figures])
    return _table(rows)


def format_comparisons(comparisons: Mapping[str, Comparison]) -> str:
    """Lay out permutation tests, a metric a row."""
    rows = [["F1", "First", "Second", "Difference", "p"]]
    for metric, test in comparisons.items():
        figures = [_per_cent(test.first), _per_cent(test.second), f"{100 * test.difference:+.2f}"]
        p_value = f"{test.p_value:.4f}" if test.p_value >= 0.00005 else "<0.0001"
        rows.append([TITLES[metric], *figures, p_value])
    return _table(rows)


def _per_cent(figure: float | None) -> str:
    return "" if figure is None else f"{100 * figure:.2f}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    # Group names come from the documents, and must not steer the terminal.
    labels = [row[0] if row[0].isprintable() else ascii(row[0]) for row in rows]
    label_width = max(map(len, labels))
    widths = [max(map(len, column)) for column in zip(*(row[1:] for row in rows), strict=True)]
    lines = []
    for label, row in zip(labels, rows, strict=True):
        cells = [cell.rjust(width) for cell, width in zip(row[1:], widths, strict=True)]
        lines.append("  ".join([label.ljust(label_width), *cells]))
    return "\n".join(lines)
