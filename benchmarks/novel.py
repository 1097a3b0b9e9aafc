"""Middlemarch as one document: time, memory, and whether its two sisters keep their chains."""

from __future__ import annotations

import tempfile
from collections import Counter
from pathlib import Path

from common import COREFBEAM, make_parser, measure, print_table, read_report

from coref_transforms.archive import read_output

NAMES = ("Dorothea", "Celia", "Lydgate", "Rosamond", "Mr. Casaubon", "Mrs. Casaubon")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model = ["--model", arguments.model] if arguments.model else []
    text = next(arguments.data.glob("text/books/*middlemarch*")).read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), []
        for name, part in (("tenth", text[: len(text) // 10]), ("whole", text)):
            (folder / f"{name}.txt").write_text(part, encoding="utf-8")
            run = measure(
                [*COREFBEAM, "annotate", folder / f"{name}.txt", "-o", folder / name, *model], True
            )
            words = len(part.split())
            rows.append(
                [name, words, run.seconds, round(words / run.seconds), round(run.megabytes)]
            )
        run = measure(
            [
                *COREFBEAM,
                "rescore",
                folder / "whole",
                "-o",
                folder / "ilp",
                "--decoder",
                "ilp",
                *model,
            ],
            True,
        )
        rows.append(
            [
                "whole, rescored by the ILP",
                words,
                run.seconds,
                round(words / run.seconds),
                round(run.megabytes),
            ]
        )
        print_table("On one core", ["text", "words", "seconds", "words/s", "peak MB"], rows)
        print(
            read_report(folder / "whole")["seconds_by_step"],
            read_report(folder / "ilp")["warnings"],
        )

        (annotation,) = read_output(folder / "whole")
        rows = []
        for name in NAMES:
            owners = Counter(
                chain.id
                for chain in annotation.chains
                for mention in chain.mentions
                if " ".join(mention.text.split()).removesuffix("’s").removesuffix("'s") == name
            )
            chain, count = owners.most_common(1)[0]
            share = 100 * count / owners.total()
            rows.append([name, owners.total(), share, chain, annotation.chains[chain].name])
        print_table("Characters", ["mention", "found", "% in one chain", "chain", "its name"], rows)


if __name__ == "__main__":
    main()
