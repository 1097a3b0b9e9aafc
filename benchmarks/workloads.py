"""Speed and memory on one core by the kind of input: articles, tiny documents and one long chat.

With --earlier, another release takes turns with this one. Use a quiet machine.
"""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from statistics import mean

from common import (
    COREFBEAM,
    Run,
    make_parser,
    measure,
    plain_texts,
    print_table,
    read_lines,
    write_corpus,
)

TINY_DOCUMENTS, TINY_WORDS = 3_000, 10
CHAT_WORDS = 200_000


def tiny(data: Path) -> list[str]:
    sentences = (each for text in plain_texts(data) for each in re.split(r"(?<=[.?!])\s+", text))
    return [each for each in sentences if 3 < len(each.split()) <= TINY_WORDS][:TINY_DOCUMENTS]


def chat(data: Path) -> list[str]:
    """The novels' quotations, each on a line after its speaker's name."""
    turns = cycle(
        [f"{each['speaker'].split()[-1]}:", *novel["text"][each["start"] : each["end"]].split()]
        for novel in read_lines(data / "novels" / "dev.jsonl.gz")
        for each in novel["quotations"]
    )
    lines, words = [], 0
    while words < CHAT_WORDS:
        lines.append(next(turns))
        words += len(lines[-1])
    return ["\n".join(map(" ".join, lines))]


WORKLOADS: dict[str, Callable[[Path], list[str]]] = {
    "articles": plain_texts,
    "tiny": tiny,
    "chat": chat,
}


def annotate(corpus: Path, checkout: Path | None) -> Run:
    with tempfile.TemporaryDirectory() as output:
        command = [*COREFBEAM, "annotate", corpus, "-o", output, "--workers", 1]
        return measure(command, one_core=True, checkout=checkout)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--only", nargs="+", default=list(WORKLOADS), choices=list(WORKLOADS))
    parser.add_argument("--earlier", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    releases = {"this": None} | ({"earlier": given.earlier} if given.earlier else {})
    rows = []
    for name in given.only:
        texts = WORKLOADS[name](given.data)
        with tempfile.TemporaryDirectory() as scratch:
            corpus = Path(scratch, "corpus.jsonl")
            words = write_corpus(corpus, texts, len(" ".join(texts).split()))
            turns = [
                [annotate(corpus, at) for at in releases.values()] for _ in range(given.rounds)
            ]
        for release, runs in zip(releases, zip(*turns, strict=True), strict=True):
            speed = round(words / mean(run.seconds for run in runs))
            peak = round(max(run.megabytes for run in runs))
            rows.append([name, len(texts), words, release, speed, peak])
    print_table(
        "On one core", ["input", "documents", "words", "release", "words/s", "peak MB"], rows
    )


if __name__ == "__main__":
    main()
