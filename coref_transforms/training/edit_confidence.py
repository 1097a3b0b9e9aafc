"""Calibrating the confidence of edits, on documents whose gold chains the encoder has not seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coref_transforms.decoders import DecoderSettings, Scorers, decode
from coref_transforms.features import Lexicons, MentionTable
from coref_transforms.mentions import detect_mentions
from coref_transforms.resolution.edit_confidence import USUAL_WEIGHTS, describe, propose, weigh
from coref_transforms.resolution.idioms import must_stay
from coref_transforms.resolution.naming import find_name
from coref_transforms.resolution.words import words_of
from coref_transforms.training.maxent import fit_maxent
from schemas.analysis import RELATION, Analysis, Labelled
from schemas.document import Span
from schemas.weights import LinearModel, SchemeWeights

_PENALTY = 100.0
# Wrong names come in runs along a chain, so more uses of a name than this count ever less.
_INDEPENDENT_USES = 4
_FEWEST = 30  # wrong names, and right ones; with fewer, the bias would be noise
_DIGITS = 4


class Instances(NamedTuple):
    """Every name that could be put in, in one document."""

    features: dict[str, np.ndarray]
    are_right: list[bool]
    uses: list[int]  # how often each one's name is proposed


class GoldEntities:
    """Which gold chain a phrase belongs to. Its head decides, since a name's bounds are ours."""

    def __init__(self, analysis: Analysis, chains: Sequence[Sequence[Span]]) -> None:
        self._heads: list[int] = analysis.heads.tolist()
        self._is_conjunct: list[bool] = (analysis.relations == RELATION["conj"]).tolist()
        self._is_mark: list[bool] = (analysis.relations == RELATION["punct"]).tolist()
        self._by_span = {span: number for number, chain in enumerate(chains) for span in chain}
        self._by_head = {self._key(span): number for span, number in self._by_span.items()}

    def of(self, span: Span) -> int | None:
        found = self._by_span.get(span)
        return self._by_head.get(self._key(span)) if found is None else found

    def agree(self, mention: Span, others: Sequence[Span]) -> bool:
        entity = self.of(mention)
        return entity is not None and any(self.of(other) == entity for other in others)

    def head(self, span: Span) -> int:
        tokens = range(*span)
        outer = (token for token in tokens if self._heads[token] not in tokens)
        return min(outer, key=self._is_mark.__getitem__)

    def _key(self, span: Span) -> tuple[int, bool]:
        """ "Ann and Bo" has the head of "Ann", and is not her."""
        head = self.head(span)
        return head, any(self._is_conjunct[t] and self._heads[t] == head for t in range(*span))


def fit_edit_confidence(
    documents: Sequence[Labelled], weights: SchemeWeights, feature_set: str, lexicons: Lexicons
) -> LinearModel:
    """`weights` has the fitted detector and decoders. Too few documents give an empty model."""
    scorers = Scorers(weights, feature_set)
    return fit_instances([*edit_instances(documents, scorers, lexicons)])


def edit_instances(
    documents: Sequence[Labelled], scorers: Scorers, lexicons: Lexicons
) -> Iterator[Instances]:
    for analysis, gold in documents:
        mentions = detect_mentions(analysis, scorers.weights.detector)
        table = MentionTable(analysis, mentions, lexicons)
        chains = [rows for rows in decode(table, scorers, DecoderSettings()).chains if rows[1:]]
        names = [find_name(table, rows) for rows in chains]
        words = words_of(table)
        proposals = [
            each
            for each in propose(table, chains, names)
            if not (table.is_pronoun[each.row] and must_stay(words, int(table.head[each.row])))
        ]
        if not proposals:
            continue
        entities = GoldEntities(analysis, gold)
        own = [entities.of((start, end)) for start, end in mentions.spans.tolist()]
        bearers = {each.name.row: each.name.bearers for each in proposals}
        named = {name: {own[row] for row in rows} - {None} for name, rows in bearers.items()}
        uses = Counter(each.name.row for each in proposals)
        yield Instances(
            describe(table, proposals),
            [own[each.row] in named[each.name.row] for each in proposals],
            [uses[each.name.row] for each in proposals],
        )


def fit_instances(instances: Sequence[Instances]) -> LinearModel:
    """The penalty pulls toward the usual weights, which so decide what the data does not."""
    labels = np.array([label for each in instances for label in each.are_right], bool)
    if min(labels.sum(), (~labels).sum()) < _FEWEST:
        return LinearModel({})
    columns = [each.features for each in instances]
    features = {name: np.concatenate([each[name] for each in columns]) for name in columns[0]}
    uses = np.concatenate([each.uses for each in instances])
    names = [name for name in features if name != "Bias"]
    changes, bias = fit_maxent(
        np.column_stack([features[name] for name in names]),
        labels,
        penalty=_PENALTY,
        offsets=weigh(features, USUAL_WEIGHTS),
        importance=np.sqrt(np.minimum(_INDEPENDENT_USES / uses, 1)),
    )
    fitted = {"Bias": bias, **dict(zip(names, changes.tolist(), strict=True))}
    return LinearModel(
        {name: round(USUAL_WEIGHTS.get(name, 0.0) + w, _DIGITS) for name, w in fitted.items()}
    )
