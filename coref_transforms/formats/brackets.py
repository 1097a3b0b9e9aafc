"""What both CoNLL writers need: each token's brackets, the sentences, and text fit for a cell."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from schemas.annotation import Annotation, Chain, Mention

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()


def sentence_ranges(annotation: Annotation) -> list[range]:
    sentences = annotation.analysis.sentences
    bounds = [*np.flatnonzero(np.diff(sentences, prepend=-1)).tolist(), len(sentences)]
    return [range(start, end) for start, end in zip(bounds, bounds[1:], strict=False)]


def brackets_by_token(
    annotation: Annotation,
    opening: Callable[[Chain, Mention], str],
    closing: Callable[[Chain], str],
) -> dict[int, list[str]]:
    """Closers come first, shortest first; then openers, longest first.

    A one-word mention follows the openers, or leads if nothing opens there.
    """
    opens: dict[int, list[str]] = defaultdict(list)
    closes: dict[int, list[str]] = defaultdict(list)
    whole: dict[int, list[str]] = defaultdict(list)
    mentions = [(chain, mention) for chain in annotation.chains for mention in chain.mentions]
    for chain, mention in sorted(mentions, key=lambda m: (m[1].token_start, -m[1].token_end)):
        first, last = mention.token_start, mention.token_end - 1
        if first == last:
            whole[first].append(f"({opening(chain, mention)})")
        else:
            opens[first].append(f"({opening(chain, mention)}")
            closes[last].insert(0, f"{closing(chain)})")
    return {
        token: closes[token] + opens[token] + whole[token]
        if opens[token]
        else whole[token] + closes[token]
        for token in {*opens, *closes, *whole}
    }
