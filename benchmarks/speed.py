"""Words a second on one core, beside spaCy's pipeline and F-coref's encoder. Use a quiet machine.

It needs the `train` extra, and spaCy's en_core_web_sm here or in the environment of --spacy-python.
Words are counted between spaces.
"""

from __future__ import annotations

import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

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

from coref_transforms.models import load_model
from coref_transforms.models.description import ACCURATE
from schemas.choices import DECODERS

PEERS = [sys.executable, Path(__file__).with_name("peers.py")]


class Corpus(NamedTuple):
    path: Path
    words: int

    @classmethod
    def write(cls, path: Path, texts: list[str]) -> Corpus:
        return cls(path, write_corpus(path, texts, len(" ".join(texts).split())))

    def annotate(self, *options: object, workers: int = 1) -> tuple[Run, dict[str, float]]:
        """The run, and its seconds by step."""
        command = [*PEERS, "corefbeam"] if workers == 1 else COREFBEAM
        with tempfile.TemporaryDirectory() as output:
            arguments = ["annotate", self.path, "-o", output, "--workers", workers, *options]
            run = measure([*command, *arguments], one_core=workers == 1)
            return run, read_report(Path(output))["seconds_by_step"]

    def peer(self, name: str, python: str = sys.executable) -> Run:
        return measure([python, *PEERS[1:], name, self.path], one_core=True)


def own_seconds(run: Run) -> float:
    """What a system timed by itself: its encoder."""
    return float(run.output.split()[-1])


def compare(whole: Corpus, sample: Corpus, given: Namespace) -> None:
    """The systems take turns, since a shared machine's speed drifts. Times are means."""
    turns = [
        (*whole.annotate(), whole.peer("spacy", given.spacy_python), sample.peer("fcoref"))
        for _ in range(given.rounds)
    ]
    ours, steps, spacy, fcoref = zip(*turns, strict=True)
    total, inside = mean(run.seconds for run in ours), mean(map(own_seconds, ours))
    systems = [
        ("corefbeam, default settings", whole, total, ours),
        ("our encoder alone", whole, inside, ours),
        ("spaCy en_core_web_sm", whole, mean(run.seconds for run in spacy), spacy),
        ("F-coref's encoder alone", sample, mean(map(own_seconds, fcoref)), fcoref),
    ]
    if given.accurate:
        load_model(ACCURATE).whole_encoder()  # its first use downloads
        run, _ = sample.annotate("--model", ACCURATE)
        systems.append(("corefbeam, accurate", sample, run.seconds, [run]))
    for count in given.workers:
        run, _ = whole.annotate(workers=count)
        systems.append((f"corefbeam, {count} workers", whole, run.seconds, [run]))
    rows = []
    for label, corpus, seconds, runs in systems:
        speed, peak = corpus.words / seconds, round(max(run.megabytes for run in runs))
        rows.append([label, corpus.words, round(speed), f"{whole.words / total / speed:.2f}", peak])
    print_table("Speed", ["system", "words", "words/s", "default over this", "peak MB"], rows)
    ratios = (f"{peer.seconds / own.seconds:.2f}" for own, peer in zip(ours, spacy, strict=True))
    print("Over spaCy, in each round:", ", ".join(ratios))

    by_step = {step: mean(each[step] for each in steps) for step in steps[0]}
    by_step["start-up and planning"] = total - sum(by_step.values())
    by_step["(of analyse) inside the encoder"] = inside
    rows = [[step, seconds, 100 * seconds / total] for step, seconds in by_step.items()]
    print_table("Time by step", ["step", "seconds", "%"], rows)


def compare_decoders(corpus: Corpus) -> None:
    runs = ((name, *corpus.annotate("--decoder", name)) for name in DECODERS)
    rows = (
        [name, run.seconds, steps["decode"], round(corpus.words / run.seconds)]
        for name, run, steps in runs
    )
    header = ["decoder", "whole run, s", "decoding, s", "words/s"]
    print_table(f"Decoders on {corpus.words:,} words", header, rows)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument(
        "--sample", type=int, default=1, help="give F-coref and the decoders each nth text"
    )
    parser.add_argument("--rounds", type=int, default=1, help="of the comparison with the peers")
    parser.add_argument("--workers", type=int, nargs="*", default=[2], help="to scale to")
    parser.add_argument("--accurate", action="store_true", help="time that model on the sample")
    parser.add_argument("--every", type=int, default=1, help="use only each nth text")
    parser.add_argument("--spacy-python", default=sys.executable, help="of another build of spaCy")
    arguments = parser.parse_args()
    texts = plain_texts(arguments.data)[:: arguments.every]
    with tempfile.TemporaryDirectory() as scratch:
        whole = Corpus.write(Path(scratch, "whole.jsonl"), texts)
        sample = Corpus.write(Path(scratch, "sample.jsonl"), texts[:: arguments.sample])
        compare(whole, sample, arguments)
        compare_decoders(sample)


if __name__ == "__main__":
    main()
