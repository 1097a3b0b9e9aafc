"""Millions of words of different texts, and their archives, which several benchmarks share."""

from __future__ import annotations

import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from common import COREFBEAM, different_texts

WORDS_A_FILE = 10_000


def corpus(data: Path, work: Path, words: int) -> Path:
    """A folder with a JSON Lines file for each 10,000 words. A larger one begins with its texts."""
    folder = work / f"texts-{words}"
    if folder.exists():
        return folder
    files: list[list[str]] = [[] for _ in range(max(1, words // WORDS_A_FILE))]
    total = number = 0
    for document in different_texts(data):
        files[min(number, len(files) - 1)].append(json.dumps(document) + "\n")
        total += len(document["text"].split())
        number += total >= (number + 1) * WORDS_A_FILE
        if total >= words:
            break
    else:
        raise SystemExit(f"{data} has only {total:,} words")
    (unfinished := work / "unfinished").mkdir(parents=True, exist_ok=True)
    for number, lines in enumerate(filter(None, files)):
        (unfinished / f"{number:04}.jsonl").write_text("".join(lines))
    return unfinished.rename(folder)


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float  # of the driver and its workers
    driver_seconds: float  # of the processor
    megabytes: float  # the peak of the largest process


def run(command: Sequence[object], folder: Path | None = None) -> Cost:
    """Run a command to its end, in `folder`, start-up included."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), cwd=folder)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # its own times can still be read
    seconds, own = time.perf_counter() - start, psutil.Process(process.pid).cpu_times()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    total = usage.ru_utime + usage.ru_stime
    return Cost(seconds, total, own.user + own.system, usage.ru_maxrss / 1024)


def processor_seconds(process: psutil.Process) -> float:
    """So far, of a running process and all that it has started."""

    def each() -> Iterator[float]:
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                yield sum(member.cpu_times()[:4])

    return sum(each())


def annotated(data: Path, work: Path, words: int) -> tuple[Path, Cost]:
    """The corpus's archive, made with two workers, and what that cost. Both are kept in `work`."""
    archive, kept = work / f"archive-{words}", work / f"archive-{words}.json"
    if not kept.exists():
        if archive.exists():
            raise SystemExit(f"{archive} is from a run that was cut short: remove it")
        texts = corpus(data, work, words)
        cost = run([*COREFBEAM, "annotate", texts, "-o", archive, "--workers", 2])
        kept.write_text(json.dumps(cost))
    return archive, Cost(*json.loads(kept.read_text()))
