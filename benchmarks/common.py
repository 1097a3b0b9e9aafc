"""What the benchmarks share: their arguments, the public corpora, measuring a process, tables."""

from __future__ import annotations

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from coref_transforms.metrics import Counts, scores
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.training.corpora import analyse_gold, read_gold
from schemas.analysis import Labelled

COREFBEAM = [sys.executable, "-m", "pipelines"]
FOLDERS = {"ontonotes": "ontogum", "gum": "gum", "litbank": "litbank"}


def make_parser(documentation: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=documentation)
    parser.add_argument(
        "data", type=Path, help="the folder of public corpora; see docs/training.md"
    )
    return parser


def analysed(data: Path, model: Model, scheme: str, split: str, every: int = 1) -> list[Labelled]:
    files = sorted((data / FOLDERS[scheme] / split).iterdir())[::every]
    return analyse_gold(read_gold(list(map(str, files))), model, Settings(scheme))


def plain_texts(data: Path) -> list[str]:
    lines = (
        line for path in sorted(data.glob("text/*.jsonl")) for line in path.open(encoding="utf-8")
    )
    return [json.loads(line)["text"] for line in lines]


def read_lines(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def different_texts(data: Path) -> list[dict]:
    """All the plain texts, about 11 million words, shuffled so that each size has one mixture."""
    documents = [
        {"id": f"{path.name.partition('.')[0]}-{number}", "text": document["text"]}
        for path in sorted([*data.glob("text/*.jsonl"), *data.glob("text/more/*.jsonl.gz")])
        for number, document in enumerate(read_lines(path))
    ]
    random.Random(0).shuffle(documents)
    return documents


def write_corpus(path: Path, texts: Sequence[str], words: int) -> int:
    """The texts, over and over if need be, until there are so many words. Return their number."""
    total = number = 0
    with path.open("w", encoding="utf-8") as file:
        while total < words:
            text = texts[number % len(texts)]
            file.write(json.dumps({"id": number, "text": text}) + "\n")
            total, number = total + len(text.split()), number + 1
    return total


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str
    processor_seconds: float  # its own and its workers'


def measure(command: Sequence[object], one_core: bool = False, checkout: Path | None = None) -> Run:
    """Run a command to its end, start-up included. `python -m` looks in `checkout` first."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    core = {max(os.sched_getaffinity(0))}
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        env=environment,
        cwd=checkout,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=(lambda: os.sched_setaffinity(0, core)) if one_core else None,
    )
    output = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    seconds, processor = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Run(seconds, usage.ru_maxrss / 1024, output, processor)


def read_report(folder: Path) -> dict:
    return json.loads((folder / "report.json").read_text())


def f1(counts: Iterable[Counts], metric: str = "conll") -> float:
    return 100 * scores(sum(counts, Counts()))[metric]["f1"]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.1f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
