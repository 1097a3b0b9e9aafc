"""Words a second on one core, beside spaCy's pipeline and F-coref's encoder. Use a quiet machine.

It needs the `train` extra and spaCy's en_core_web_sm. Words are counted between spaces.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from common import (
    COREFBEAM,
    Run,
    make_parser,
    measure,
    plain_texts,
    print_table,
    read_report,
    write_corpus,
)

from schemas.choices import DECODERS

PEERS = [sys.executable, Path(__file__).with_name("peers.py")]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--sample", type=int, default=1, help="give the side rows each nth text")
    parser.add_argument("--workers", type=int, nargs="*", default=[2], help="to scale to")
    arguments = parser.parse_args()
    texts = plain_texts(arguments.data)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sizes = {}
        for name, chosen in (("all", texts), ("sample", texts[:: arguments.sample])):
            sizes[name] = write_corpus(
                folder / f"{name}.jsonl", chosen, len(" ".join(chosen).split())
            )

        def ours(name: str, decoder: str, workers: int = 1) -> tuple[Run, dict]:
            output = folder / f"{name}-{decoder}-{workers}"
            options = ["-o", output, "--decoder", decoder, "--workers", workers]
            run = measure(
                [*COREFBEAM, "annotate", folder / f"{name}.jsonl", *options], workers == 1
            )
            return run, read_report(output)["seconds_by_step"]

        main_run, steps = ours("all", DECODERS[0])
        speed = sizes["all"] / main_run.seconds

        def row(label: str, name: str, run: Run, seconds: float | None = None) -> list[object]:
            own = sizes[name] / (seconds or run.seconds)
            return [label, sizes[name], round(own), f"{speed / own:.2f}", round(run.megabytes)]

        rows = [row("corefbeam, default settings", "all", main_run)]
        rows.append(
            row(
                "spaCy en_core_web_sm",
                "all",
                measure([*PEERS, "spacy", folder / "all.jsonl"], True),
            )
        )
        for label, system in (
            ("our encoder alone", "encoder"),
            ("F-coref's encoder alone", "fcoref"),
        ):
            run = measure([*PEERS, system, folder / "sample.jsonl"], True)
            rows.append(row(label, "sample", run, float(run.output.split()[-1])))
        for workers in arguments.workers:
            rows.append(
                row(f"corefbeam, {workers} workers", "all", ours("all", DECODERS[0], workers)[0])
            )
        print_table("Speed", ["system", "words", "words/s", "default over this", "peak MB"], rows)

        steps["start-up and planning"] = main_run.seconds - sum(steps.values())
        shares = (
            [step, seconds, 100 * seconds / main_run.seconds] for step, seconds in steps.items()
        )
        print_table("Time by step", ["step", "seconds", "%"], shares)

        runs = ((decoder, *ours("sample", decoder)) for decoder in DECODERS)
        rows = (
            [name, run.seconds, own["decode"], round(sizes["sample"] / run.seconds)]
            for name, run, own in runs
        )
        print_table(
            f"Decoders on {sizes['sample']:,} words",
            ["decoder", "whole run, s", "decoding, s", "words/s"],
            rows,
        )


if __name__ == "__main__":
    main()
