"""Documents with gold chains, as the learners and tuners see them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coref_transforms.analysis.heads import span_heads
from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Flags, Indices
from coref_transforms.features.pairs import Pairs
from coref_transforms.metrics import Counts, count_document, scores
from schemas.document import Span

Chains = Sequence[Sequence[int]]


@dataclass
class Example:
    table: MentionTable
    gold: Sequence[Sequence[Span]]
    singleton_threshold: float | None = None  # of the detector, where singletons are reported
    is_partial: bool = False  # a mention in no gold chain may just be of a kind that is not marked

    @classmethod
    def by_heads(cls, table: MentionTable, gold: Sequence[Sequence[Span]]) -> Example:
        """For a corpus that marks only some kinds of mention, or cuts them in other places."""
        analysis = table.analysis
        rows = np.flatnonzero(~table.is_coordination)
        spans = dict(
            zip(table.head[rows].tolist(), table.mentions.spans[rows].tolist(), strict=True)
        )
        chains = []
        for chain in gold:
            heads = span_heads(np.array(chain, np.int32), analysis.heads, analysis.relations)
            found = (spans.pop(head) for head in heads.tolist() if head in spans)
            chains.append([(start, end) for start, end in found])
        return cls(table, list(filter(None, chains)), is_partial=True)

    @cached_property
    def spans(self) -> list[Span]:
        return [(start, end) for start, end in self.table.mentions.spans.tolist()]

    @cached_property
    def entities(self) -> Indices:
        """Each mention's gold chain, or -1."""
        chain_of = {span: number for number, chain in enumerate(self.gold) for span in chain}
        return np.array([chain_of.get(span, -1) for span in self.spans], np.intp)

    def labels(self, pairs: Pairs) -> Flags:
        return pairs.same(self.entities)

    def count(
        self, chains: Chains, singletons: str = "drop", metrics: Iterable[str] = ("conll",)
    ) -> Counts:
        least = self.singleton_threshold
        detected = self.table.mentions.scores
        response = [
            [self.spans[mention] for mention in chain]
            for chain in chains
            if len(chain) > 1 or (least is not None and detected[chain[0]] >= least)
        ]
        return count_document(self.gold, response, singletons=singletons, metrics=metrics)


def conll_f1(examples: Sequence[Example], results: Iterable[Chains]) -> float:
    """For a scheme with singletons, the mean of the scores with them and without."""
    pairs = list(zip(examples, results, strict=True))
    modes = ["drop"] if examples[0].singleton_threshold is None else ["drop", "keep"]
    totals = [sum((each.count(chains, mode) for each, chains in pairs), Counts()) for mode in modes]
    return float(np.mean([scores(total)["conll"]["f1"] for total in totals]))
