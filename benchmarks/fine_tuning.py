"""What `fine-tune` gains from twenty documents, on a scheme and on genres that are new to a model.

It needs the `train` extra. The models that it makes are thrown away.
"""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import COREFBEAM, make_parser, measure, print_table, read_lines

DOCUMENTS, NEWS_DEV = 20, 100
UNSEEN_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def new_scheme(data: Path, scratch: Path) -> list[object]:
    """TNE's own conventions. The models learnt links from other TNE texts, but not its mentions."""
    records = read_lines(data / "tne" / "dev.jsonl.gz")
    for name, own in (("train", records[:DOCUMENTS]), ("dev", records[-NEWS_DEV:])):
        (scratch / f"{name}.jsonl").write_text("\n".join(map(json.dumps, own)))
    return [scratch / "train.jsonl", "--dev", scratch / "dev.jsonl", "--scheme", "tne"]


def new_genres(data: Path, scratch: Path) -> list[object]:
    """The genres of GUM that the models were not trained on."""
    train, dev = (
        [path for genre in UNSEEN_GENRES for path in sorted(folder.glob(f"*_{genre}_*"))[:most]]
        for folder, most in (
            (data / "ontogum" / "train", DOCUMENTS // len(UNSEEN_GENRES)),
            (data / "ontogum" / "dev", None),
        )
    )
    return [*train, "--dev", *dev, "--scheme", "ontonotes"]


TASKS: dict[str, Callable[[Path, Path], list[object]]] = {
    "scheme": new_scheme,
    "genres": new_genres,
}


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--only", nargs="+", default=list(TASKS), choices=list(TASKS))
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    rows = []
    for name in given.only:
        with tempfile.TemporaryDirectory() as scratch:
            options = ["--model", given.model, "--workers", given.workers, "-o", f"{scratch}/model"]
            inputs = TASKS[name](given.data, Path(scratch))
            run = measure([*COREFBEAM, "fine-tune", *inputs, *options])
        before, after = map(float, run.output.split()[1::2])
        rows.append([name, before, after, round(run.seconds)])
    print_table("CoNLL F1 on dev", ["new", "before", "after", "seconds"], rows)


if __name__ == "__main__":
    main()
