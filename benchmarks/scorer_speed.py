"""Time every metric on one made-up document of many mentions.

python benchmarks/scorer_speed.py [--mentions 50000]
"""

from __future__ import annotations

import argparse
import resource
import time

import numpy as np
import scipy.optimize  # noqa: F401  (so that no case pays for the import)
import scipy.sparse.csgraph  # noqa: F401

from coref_transforms.metrics import count_document, scores
from schemas.document import Span


def chains_of(labels: np.ndarray, width: int = 2) -> list[list[Span]]:
    chains: dict[int, list[Span]] = {}
    for mention, label in enumerate(labels.tolist()):
        chains.setdefault(label, []).append((3 * mention, 3 * mention + width))
    return list(chains.values())


def heads_of(chains: list[list[Span]]) -> dict[Span, int]:
    return {span: span[0] for chain in chains for span in chain}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mentions", type=int, default=50_000)
    count = parser.parse_args().mentions
    random = np.random.default_rng(0)
    order = np.arange(count)

    # A few very long chains and many short ones; the response moves every fifth mention.
    novel = (count / 4) ** random.random(count) // 1
    moved = np.where(random.random(count) < 0.2, random.permutation(novel), novel)
    cases = [
        ("like a novel", novel, moved, False),
        ("like a novel, by heads", novel, moved, True),
        ("random chains of 5", order // 5, random.permutation(order // 5), False),
        ("pairs, shifted by one", order // 2, (order + 1) // 2, False),
        ("all in one chain", order // 5, order * 0, False),
    ]
    print(f"{count} mentions a side")
    for name, key_labels, response_labels, by_heads in cases:
        key, response = chains_of(key_labels), chains_of(response_labels, 1 if by_heads else 2)
        start = time.process_time()
        counts = count_document(
            key,
            response,
            singletons="keep",
            key_heads=heads_of(key) if by_heads else None,
            response_heads=heads_of(response) if by_heads else None,
        )
        seconds = time.process_time() - start
        print(f"{name:24} {seconds:6.2f} CPU s   CoNLL {100 * scores(counts)['conll']['f1']:.1f}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
