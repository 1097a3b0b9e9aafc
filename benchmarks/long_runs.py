"""What long runs depend on: flat memory, scaling, rescoring, and resuming after kills."""

from __future__ import annotations

import random
import subprocess
import tempfile
import time
from pathlib import Path

from common import (
    COREFBEAM,
    make_parser,
    measure,
    plain_texts,
    print_table,
    read_report,
    write_corpus,
)

from coref_transforms.archive import annotation_record, read_output


def records(folder: Path) -> list[dict]:
    return sorted(map(annotation_record, read_output(folder)), key=lambda each: each["id"])


def memory(folder: Path, texts: list[str], words: int) -> None:
    rows = []
    for size in (words, 10 * words):
        found = write_corpus(corpus := folder / f"{size}.jsonl", texts, size)
        run = measure([*COREFBEAM, "annotate", corpus, "-o", folder / str(size), "--workers", 2])
        rows.append([found, round(run.megabytes)])
    print_table("Memory, with two workers", ["words", "largest process, MB"], rows)


def scaling(folder: Path, texts: list[str], words: int) -> None:
    words = write_corpus(corpus := folder / "corpus.jsonl", texts, words)
    annotate = [*COREFBEAM, "annotate", corpus, "-o"]
    rescore = [*COREFBEAM, "rescore", folder / "two", "-o", folder / "again", "--workers", 2]
    commands = {
        "annotate, one worker": [*annotate, folder / "one", "--workers", 1],
        "annotate, two workers": [*annotate, folder / "two", "--workers", 2],
        "annotate, repeated": [*annotate, folder / "two"],
        "rescore, two workers": rescore,
        "rescore, repeated": rescore,
    }
    rows = ([name, measure(command).seconds] for name, command in commands.items())
    print_table(f"On {words:,} words", ["command", "seconds"], rows)
    print(
        "Documents that rescoring changed:",
        read_report(folder / "again")["drift"]["documents_changed"],
    )
    size = sum(path.stat().st_size for path in (folder / "two" / "documents").iterdir())
    print(f"The archive is {size / corpus.stat().st_size:.2f} times the size of its input.")


def kills(folder: Path, texts: list[str], words: int) -> None:
    write_corpus(corpus := folder / "corpus.jsonl", texts, words)
    command = [
        *map(str, [*COREFBEAM, "annotate", corpus, "--shard-words", 2000, "--workers", 2, "-o"])
    ]
    seconds = measure([*command, folder / "unbroken"]).seconds
    draw, killed = random.Random(0), 0
    while killed < 20:
        run = subprocess.Popen([*command, folder / "broken"], stderr=subprocess.DEVNULL)
        time.sleep(draw.uniform(0, seconds / 5))
        killed += run.poll() is None
        run.kill()
        if run.wait() == 0:
            break
    measure([*command, folder / "broken"])
    same = records(folder / "broken") == records(folder / "unbroken")
    left = read_report(folder / "broken")["run"]
    print(f"After {killed} kills, {left['shards_processed']} of {left['shards']} shards were left.")
    print("The records equal an unbroken run's:", same)


def main() -> None:
    checks = {
        "memory": (memory, 500_000),
        "scaling": (scaling, 1_000_000),
        "kills": (kills, 300_000),
    }
    parser = make_parser(__doc__)
    parser.add_argument("--only", choices=checks, nargs="+", default=list(checks))
    parser.add_argument("--words", type=int, help="in place of each check's own size")
    arguments = parser.parse_args()
    texts = plain_texts(arguments.data)
    random.Random(0).shuffle(texts)
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            check, words = checks[name]
            check(Path(scratch), texts, arguments.words or words)


if __name__ == "__main__":
    main()
