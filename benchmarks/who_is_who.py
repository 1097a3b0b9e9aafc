"""Five novels: are a character's names one chain, and is each quotation given to its speaker?"""

from __future__ import annotations

import gzip
import json
import time
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from common import make_parser, print_table

from coref_transforms.api import as_document
from coref_transforms.models import load_model
from coref_transforms.resolution import Settings, analyse, build_annotation, find_mentions
from schemas.annotation import Annotation

KINDS = ("explicit", "anaphoric", "implicit")
SURE = 0.9


def chains_of_names(annotation: Annotation, names: Sequence[dict]) -> list[int | None]:
    """The chain of the shortest mention whose head lies in each name."""
    starts = annotation.analysis.offsets[:, 0].tolist()
    heads = sorted(
        (starts[mention.head], mention.end - mention.start, chain.id)
        for chain in annotation.chains
        for mention in chain.mentions
    )
    found = []
    for name in names:
        inside = heads[bisect_left(heads, (name["start"],)) : bisect_left(heads, (name["end"],))]
        found.append(min(inside, key=lambda each: each[1])[2] if inside else None)
    return found


def b_cubed(entities: Sequence[str], chains: Sequence[int | None]) -> float:
    """A name that is in no chain stands alone."""
    labels = [-1 - place if chain is None else chain for place, chain in enumerate(chains)]
    shared = Counter(zip(entities, labels, strict=True))
    recall, precision = (
        sum(count * count / sizes[key[side]] for key, count in shared.items()) / len(labels)
        for side, sizes in enumerate([Counter(entities), Counter(labels)])
    )
    return 200 * recall * precision / (recall + precision)


def judge_quotations(annotation: Annotation, novel: dict) -> list[tuple[str, bool, float]]:
    """Each one's kind, whether it is right, and its confidence.

    A chain stands for the character whom most of its names mean.
    """
    votes = defaultdict(Counter)
    chains = chains_of_names(annotation, novel["names"])
    for name, chain in zip(novel["names"], chains, strict=True):
        if chain is not None:
            votes[chain][name["entity"]] += 1
    meant = {chain: counts.most_common(1)[0][0] for chain, counts in votes.items()}
    starts, verdicts = [each.start for each in annotation.quotations], []
    for gold in novel["quotations"]:
        own = annotation.quotations[max(0, bisect_right(starts, gold["start"]) - 1)]
        is_found = own.start <= gold["start"] < own.end
        is_right = is_found and meant.get(own.speaker) == gold["speaker"]
        verdicts.append((gold["kind"], is_right, own.confidence * is_found))
    return verdicts


def measure_novel(annotation: Annotation, novel: dict) -> list[float]:
    names = novel["names"]
    kinds, right, confidence = map(np.array, zip(*judge_quotations(annotation, novel), strict=True))
    sure = confidence >= SURE
    shares = [right, *(right[kinds == kind] for kind in KINDS), sure, right[sure]]
    score = b_cubed([name["entity"] for name in names], chains_of_names(annotation, names))
    return [score, *(100 * float(each.mean()) for each in shares)]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--scheme")
    arguments = parser.parse_args()
    model, settings, rows = load_model(arguments.model), Settings(arguments.scheme), {}
    with gzip.open(arguments.data / "novels/dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        for novel in map(json.loads, lines):
            document, start = as_document(novel["text"]), time.process_time()
            analysis = analyse(document, model, settings)
            analysed = time.process_time()
            mentions = find_mentions(document, analysis, model, settings)
            annotation = build_annotation(document, analysis, mentions, model, settings)
            after = 100 * (1 - (analysed - start) / (time.process_time() - start))
            rows[novel["id"]] = [*measure_novel(annotation, novel), after]
    rows["mean"] = np.mean(list(rows.values()), axis=0).tolist()
    header = ["novel", "names, B-cubed", "speakers", *KINDS, f"given {SURE} or more", "right there"]
    header.append("% of time after the encoder")
    print_table("Characters", header, ([name, *row] for name, row in rows.items()))


if __name__ == "__main__":
    main()
