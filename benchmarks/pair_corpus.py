"""Documents with their mentions and pairs, scored under each of the ILP paper's decoders."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Sequence

import numpy as np

from coref_transforms.decoders import DecoderSettings
from coref_transforms.decoders.dispatch import closure, pose_ilp
from coref_transforms.decoders.ilp import solve
from coref_transforms.decoders.linking import LINKERS
from coref_transforms.features import Lexicons, MentionTable, PairWindows
from coref_transforms.features.clusters import chains_of
from coref_transforms.features.local import LocalModel
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.selection import window_pairs
from coref_transforms.metrics import METRICS, Counts
from coref_transforms.training.examples import Example
from schemas.analysis import Labelled


@dataclasses.dataclass
class Corpus:
    examples: list[Example]
    pairs: list[Pairs]

    @classmethod
    def of(cls, documents: Sequence[Labelled], lexicons: Lexicons, find: Callable) -> Corpus:
        examples = [
            Example(MentionTable(own, find(own, gold), lexicons), gold) for own, gold in documents
        ]
        return cls(examples, [window_pairs(each.table, PairWindows()) for each in examples])

    def odds(self, model: LocalModel) -> list[np.ndarray]:
        return [model.scores(pairs) for pairs in self.pairs]

    def linked(
        self,
        odds: list[np.ndarray],
        linker: str,
        threshold: float = 0.0,
        metrics: Sequence[str] = METRICS,
    ) -> list[Counts]:
        chains = (
            closure(p, LINKERS[linker](p, own, threshold))
            for p, own in zip(self.pairs, odds, strict=True)
        )
        return [
            each.count(own, metrics=metrics)
            for each, own in zip(self.examples, chains, strict=True)
        ]

    def solved(
        self, odds: list[np.ndarray], settings: DecoderSettings
    ) -> tuple[list[Counts], float]:
        problems = [pose_ilp(*each, settings) for each in zip(self.pairs, odds, strict=True)]
        start = time.process_time()
        found = [solve(each, np.arange(each.count), settings.ilp_work_limit) for each in problems]
        seconds = time.process_time() - start
        chains = (chains_of(p.closure(own.linked)) for p, own in zip(problems, found, strict=True))
        return [
            each.count(own, metrics=METRICS)
            for each, own in zip(self.examples, chains, strict=True)
        ], seconds
