"""The ILP on the openings of five novels: how its time grows with the text, and what it proves."""

from __future__ import annotations

import gzip
import json
import re
import time

from common import make_parser, print_table

from coref_transforms.api import as_document
from coref_transforms.decoders import DecoderSettings, decode
from coref_transforms.features import MentionTable
from coref_transforms.models import Model, load_model
from coref_transforms.resolution import Settings, analyse, find_mentions

SHORT, LONG = 2_000, 20_000  # words


def run(text: str, words: int, model: Model) -> tuple[float, str]:
    """Processor seconds, with the facts and the starting solution; and the components proved."""
    document = as_document("".join(re.findall(r"\S+\s*", text)[:words]))
    analysis = analyse(document, model, Settings())
    mentions = find_mentions(document, analysis, model, Settings())
    start = time.process_time()
    table = MentionTable(analysis, mentions, model.lexicons)
    found = decode(table, model.scorers(analysis.scheme), DecoderSettings("ilp"))
    return time.process_time() - start, "{} of {}".format(*found.components)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model, rows = load_model(arguments.model), []
    with gzip.open(arguments.data / "novels/dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        novels = list(map(json.loads, lines))
    run(novels[0]["text"], SHORT, model)  # so that no row pays for imports and lexicons
    for novel in novels:
        (short, _), (long, proved) = (run(novel["text"], words, model) for words in (SHORT, LONG))
        rows.append([novel["id"], f"{short:.2f}", f"{long:.2f}", long / short, proved])
    header = ["novel", f"{SHORT:,} words, s", f"{LONG:,} words, s", "ratio", "components proved"]
    print_table("The ILP", header, rows)


if __name__ == "__main__":
    main()
