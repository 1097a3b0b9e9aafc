"""GAP by gender, and WinoBias on stereotyped against counter-stereotyped sentences."""

from __future__ import annotations

import csv
import re
from collections import Counter
from pathlib import Path

from common import make_parser, print_table

from coref_transforms import Annotation, Resolver, load
from schemas.document import Span


def corefer(annotation: Annotation, pronoun: Span, phrase: Span) -> bool:
    """A phrase is in a chain if it holds the head of one of its mentions."""
    heads = annotation.analysis.offsets[:, 0]
    for chain in annotation.chains:
        if any((each.start, each.end) == pronoun for each in chain.mentions):
            return any(phrase[0] <= heads[each.head] < phrase[1] for each in chain.mentions)
    return False


def gap(resolver: Resolver, path: Path) -> dict[str, float]:
    counts: Counter[tuple[str, bool, bool]] = Counter()
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            annotation = resolver.resolve(row["Text"])
            starts = {name: int(row[f"{name}-offset"]) for name in ("Pronoun", "A", "B")}
            spans = {name: (start, start + len(row[name])) for name, start in starts.items()}
            gender = "masculine" if row["Pronoun"].lower() in ("he", "him", "his") else "feminine"
            for name in "AB":
                outcome = (
                    row[f"{name}-coref"] == "TRUE",
                    corefer(annotation, spans["Pronoun"], spans[name]),
                )
                counts.update([(gender, *outcome), ("all", *outcome)])
    return {
        group: 200
        * (hits := counts[group, True, True])
        / (2 * hits + counts[group, True, False] + counts[group, False, True])
        for group in ("all", "masculine", "feminine")
    }


def winobias(resolver: Resolver, path: Path) -> float:
    """The share of sentences where the first marked pronoun joins the marked noun phrase."""
    right = []
    for line in path.read_text(encoding="utf-8").splitlines():
        marked = line.split(" ", 1)[1]
        spans = [
            (m.start() - 2 * n, m.end() - 2 * n - 2)
            for n, m in enumerate(re.finditer(r"\[.*?\]", marked))
        ]
        right.append(corefer(resolver.resolve(re.sub(r"[][]", "", marked)), spans[1], spans[0]))
    return 100 * sum(right) / len(right)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    resolver = load(arguments.model)
    found = gap(resolver, arguments.data / "gap" / "gap-validation.tsv")
    ratio = f"{found['feminine'] / found['masculine']:.2f}"
    print_table("GAP validation, F1", [*found, "feminine / masculine"], [[*found.values(), ratio]])
    rows = []
    for kind in (1, 2):
        files = (
            arguments.data / "winobias" / f"{side}_stereotyped_type{kind}.txt.dev"
            for side in ("pro", "anti")
        )
        pro, anti = (winobias(resolver, path) for path in files)
        rows.append([kind, pro, anti, pro - anti])
    print_table(
        "WinoBias dev, % right", ["type", "stereotyped", "counter-stereotyped", "gap"], rows
    )


if __name__ == "__main__":
    main()
