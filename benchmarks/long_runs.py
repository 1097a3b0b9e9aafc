"""What long runs depend on: a quick start, flat memory, scaling, resuming, and the engines' speed.

    python benchmarks/long_runs.py DATA --work FOLDER [--only CHECK ...] [--earlier CHECKOUT]

Seconds need a quiet machine with two cores. Processor seconds hold on a busy one too.
"""

from __future__ import annotations

import os
import random
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
from common import COREFBEAM, make_parser, print_table, read_report
from large_corpus import Cost, annotated, corpus, processor_seconds, run

from coref_transforms.archive import annotation_record, read_output

_SCRIPTS = Path(__file__).parent.parent / "scripts" / "engines"
_ROUNDS = 3
_KILLS = 20
_ALGORITHMS = ("analyse", "detect", "decode", "rewrite")


@dataclass
class Bench:
    data: Path
    work: Path
    scratch: Path
    words: int
    engines: list[str]
    earlier: Path | None

    def annotate(self, output: str, *options: object, words: int = 0) -> list[str]:
        texts = corpus(self.data, self.work, words or self.words)
        command = [*COREFBEAM, "annotate", texts, "-o", self.scratch / output, *options]
        return list(map(str, command))

    def report(self, output: str) -> dict:
        return read_report(self.scratch / output)

    def records(self, output: str | Path) -> list[int]:
        """Only their hashes, since a process's peak memory starts at its parent's."""
        found = map(annotation_record, read_output(self.scratch / output))
        return sorted(hash(repr(record)) for record in found)


def _wait_for(condition: Callable[[], object], process: psutil.Popen) -> None:
    while not condition():
        if process.poll() is not None:
            raise SystemExit(f"{process.args} ended early")
        time.sleep(0.02)


def _kill(process: psutil.Popen) -> None:
    """Its workers end with it."""
    workers = process.children(recursive=True)
    process.kill()
    process.wait()
    psutil.wait_procs(workers, timeout=10)


def start(bench: Bench) -> None:
    """Each run is stopped at its first part. The sizes take turns."""

    def wait(words: int, output: str) -> tuple[float, float]:
        command = bench.annotate(output, "--workers", 2, words=words)
        began, process = time.perf_counter(), psutil.Popen(command)
        _wait_for(lambda: any((bench.scratch / output).glob("documents/*")), process)
        found = time.perf_counter() - began, processor_seconds(process)
        _kill(process)
        return found

    sizes = bench.words, 10 * bench.words
    turns = [[wait(size, f"{size}-{turn}") for size in sizes] for turn in range(_ROUNDS)]
    small, large = ([*map(median, zip(*own, strict=True))] for own in zip(*turns, strict=True))
    ratios = [f"{b / a:.2f}" for a, b in zip(small, large, strict=True)]
    rows = [[sizes[0], *small], [sizes[1], *large], ["ratio", *ratios]]
    print_table("The wait for the first part", ["words", "seconds", "processor seconds"], rows)


def size(bench: Bench) -> None:
    def row(words: int) -> list[object]:
        archive, cost = annotated(bench.data, bench.work, words)
        texts = list(corpus(bench.data, bench.work, words).iterdir())
        stored = sum(path.stat().st_size for path in (archive / "documents").iterdir())
        return [
            *(read_report(archive)["counts"]["words"], len(texts), *cost[:3]),
            f"{100 * cost.driver_seconds / cost.processor_seconds:.2f}",
            round(cost.megabytes),
            stored / sum(path.stat().st_size for path in texts),
        ]

    header = ["words", "files", "seconds", "processor seconds", "the driver's", "the driver's %"]
    header += ["largest process, MB", "archive over input"]
    print_table("Two workers", header, map(row, (bench.words, 10 * bench.words)))


def scaling(bench: Bench) -> None:
    one = run(bench.annotate("one", "--workers", 1))
    archive, two = annotated(bench.data, bench.work, bench.words)
    rescore = [*COREFBEAM, "rescore", archive, "-o", bench.scratch / "again", "--workers", 2]
    costs = {
        "annotate, one worker": one,
        "annotate, two workers": two,
        "annotate, repeated": run(bench.annotate("one")),
        "rescore, two workers": run(rescore),
        "rescore, repeated": run(rescore),
    }
    rows = ([name, *cost[:2]] for name, cost in costs.items())
    words = bench.report("one")["counts"]["words"]
    print_table(f"On {words:,} words", ["command", "seconds", "processor seconds"], rows)
    print(f"Two workers are {one.seconds / two.seconds:.2f} times as fast as one.")
    print("Rescoring changed", bench.report("again")["drift"]["documents_changed"], "documents.")


def kills(bench: Bench) -> None:
    """Each kill comes at a random moment: in the start, or within a few parts of the first."""
    options = "--shard-words", max(100, bench.words // 150), "--workers", 2
    run(bench.annotate("unbroken", *options))
    draw, killed, parts = random.Random(0), 0, bench.scratch / "broken" / "documents"
    steps, shards = bench.report("unbroken")["seconds_by_step"], bench.report("unbroken")["run"]
    first_wait, part_wait = 0.0, sum(steps.values()) / shards["shards"]
    while killed < _KILLS and not (parts.parent / "report.json").exists():
        began, held = time.perf_counter(), len([*parts.glob("*")])
        process = psutil.Popen(bench.annotate("broken", *options))
        if killed % 4 == 3:
            time.sleep(draw.uniform(0, first_wait))
        else:
            _wait_for(lambda held=held: len([*parts.glob("*")]) > held, process)
            first_wait = time.perf_counter() - began
            time.sleep(draw.uniform(0, 2 * part_wait))
        killed += process.poll() is None
        _kill(process)
    run(bench.annotate("broken", *options))
    left = bench.report("broken")["run"]
    print(f"After {killed} kills, {left['shards_processed']} of {left['shards']} shards were left.")
    print(
        "The records equal an unbroken run's:", bench.records("broken") == bench.records("unbroken")
    )


@contextmanager
def _engine(name: str) -> Iterator[tuple[psutil.Popen, str]]:
    script = _SCRIPTS / f"{name}.sh"
    subprocess.run([script, "install"], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = psutil.Popen([script, str(port)], env=os.environ | {"CORES": "2"}, **quiet)
    try:
        _wait_for(lambda: any(each.laddr.port == port for each in server.net_connections()), server)
        yield server, f"127.0.0.1:{port}"
    finally:
        _kill(server)


def engines(bench: Bench) -> None:
    """The job server is already up. The start of the job's cluster and its workers counts."""
    archive, local = annotated(bench.data, bench.work, bench.words)

    def row(name: str, cost: Cost, output: str | Path) -> list[object]:
        shares = (round(100 * a / b) for a, b in zip(local[:2], cost[:2], strict=True))
        return [name, *cost[:2], *shares, bench.records(output) == bench.records(archive)]

    def on(name: str) -> list[object]:
        with _engine(name) as (server, address):
            options = ["--runner", "PortableRunner", "--job_endpoint", address]
            options += ["--environment_type", "PROCESS", "--workers", 2]
            before, cost = processor_seconds(server), run(bench.annotate(name, *options))
            total = cost.processor_seconds + processor_seconds(server) - before
            if workers := [processor_seconds(each) for each in server.children()]:
                print(f"{name}'s workers took", *map(round, workers), "processor seconds.")
        return row(name, cost._replace(processor_seconds=total), name)

    header = ["runner", "seconds", "processor seconds", "% of local speed", "% by processor time"]
    rows = [row("local", local, archive), *map(on, bench.engines)]
    words = read_report(archive)["counts"]["words"]
    print_table(f"Two workers on {words:,} words", [*header, "equal records"], rows)


def release(bench: Bench) -> None:
    """One worker beside an earlier release's, whose folder is then resumed and rescored."""
    if not bench.earlier:
        print("\nThe check `release` needs --earlier.")
        return

    def row(name: str, checkout: Path | None) -> list[object]:
        cost = run(bench.annotate(name, "--workers", 1), checkout)  # `-m` looks in the folder first
        report = bench.report(name)
        inside = sum(report["seconds_by_step"].get(step, 0) for step in _ALGORITHMS) / cost.seconds
        speeds = (round(report["counts"]["words"] / seconds) for seconds in cost[:2])
        return [name, *speeds, 100 * (1 - inside), round(cost.megabytes)]

    header = ["release", "words/s", "words/processor s", "% outside the algorithms", "MB"]
    print_table("One worker", header, [row("earlier", bench.earlier), row("this", None)])
    before = bench.records("earlier")
    run([*COREFBEAM, "rescore", bench.scratch / "earlier", "-o", bench.scratch / "again"])
    print(f"Rescoring its {len(before):,} records gave {len(bench.records('again')):,}.")
    run(bench.annotate("earlier"))
    words, same = bench.report("earlier")["run"]["words_processed"], bench.records("earlier")
    print(f"Resuming it processed {words:,} words. Its records are unchanged:", same == before)


def main() -> None:
    checks = {
        "start": (start, 1_000_000),
        "release": (release, 300_000),
        "kills": (kills, 300_000),
        "scaling": (scaling, 1_000_000),
        "engines": (engines, 1_000_000),
        "size": (size, 1_000_000),
    }
    parser = make_parser(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="keeps corpora and archives")
    parser.add_argument("--only", choices=checks, nargs="+", default=list(checks))
    parser.add_argument("--words", type=int, help="in place of each check's own size")
    parser.add_argument("--engines", nargs="+", default=["flink", "spark", "prism"])
    parser.add_argument("--earlier", type=Path, help="a checkout of an earlier release")
    given = parser.parse_args()
    for name in given.only:
        check, words = checks[name]
        with tempfile.TemporaryDirectory() as scratch:
            places = given.data, given.work.resolve(), Path(scratch)
            check(Bench(*places, given.words or words, given.engines, given.earlier))


if __name__ == "__main__":
    main()
