"""The sets of local features, as matrices, and their scores under a linear model.

A weight is named for a column, "SoonStr" or "PairType=name-pronoun". One named "SoonStr|name"
is added to it in that context, since a feature means other things for a pronoun and for a name.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Importing these registers their features.
from coref_transforms.features import grammatical, lexical, semantic, syntactic  # noqa: F401
from coref_transforms.features.categories import Indices, Kind, Person
from coref_transforms.features.pairs import FEATURES, Pairs
from schemas.document import Floats
from schemas.errors import CorefbeamError

SOON = tuple(
    """AlwaysCompatible SentenceDistance Pronoun1 Pronoun2 StringMatch Definite2 Demonstrative2
    NumberAgreement WordNetClass GenderAgreement BothProperNouns Alias Appositive""".split()
)
DETECTOR = ("Detected1", "Detected2", "DetectorOdds1", "DetectorOdds2")
ENCODER = tuple(name for name in FEATURES if name.startswith("Encoder"))
CLASSIC = tuple(n for n, each in FEATURES.items() if each.is_classic and n not in ENCODER)

CONTEXTS = ("name", "pronoun after noun", "definite", "other", "pronoun after pronoun", "I or you")
_VALUES = np.arange(max(len(each.values) for each in FEATURES.values()))[:, None]
_BLOCK = 20_000  # pairs; it bounds the memory that a novel needs


def contexts(pairs: Pairs) -> Indices:
    """For each pair, an index into CONTEXTS."""
    table = pairs.table
    found = table.kind[pairs.later].copy()
    found[(found == Kind.PRONOUN) & table.is_pronoun[pairs.earlier]] = 4
    found[table.person[pairs.later] < Person.THIRD] = 5
    return found


def column_names(features: Iterable[str]) -> list[str]:
    return [
        name + (value and f"={value}")
        for name in features
        for value in FEATURES[name].values or [""]
    ]


def feature_matrix(pairs: Pairs, features: Sequence[str]) -> Floats:
    """A row for each pair, with the columns that `column_names` gives."""
    widths = [len(FEATURES[name].values) or 1 for name in features]
    matrix = np.zeros((sum(widths), len(pairs)), np.float32)
    column = 0
    for name, width in zip(features, widths, strict=True):
        if FEATURES[name].values:
            matrix[column : column + width] = _VALUES[:width] == pairs[name]
        else:
            matrix[column] = pairs[name]
        column += width
    return matrix.T


@dataclass
class LocalModel:
    """Weights as a matrix: a row for each context and a column for each of `columns`."""

    features: list[str]
    columns: list[str]
    weights: Floats

    @classmethod
    def from_weights(cls, weights: dict[str, float], others: Sequence[str] = ()) -> LocalModel:
        """`others` are the names among the weights that are not local features."""
        entries = [(*name.partition("|"), w) for name, w in weights.items() if name not in others]
        features = list(dict.fromkeys(column.partition("=")[0] for column, *_ in entries))
        columns = column_names(name for name in features if name in FEATURES)
        index = {column: number for number, column in enumerate(columns)}
        matrix = np.zeros((len(CONTEXTS), len(columns)), np.float32)
        for column, _, context, weight in entries:
            if column not in index or (context and context not in CONTEXTS):
                raise CorefbeamError(
                    f"the model has a weight for {column!r}, a feature that this version of "
                    "corefbeam lacks. Upgrade corefbeam, or train the model again"
                )
            matrix[CONTEXTS.index(context) if context else slice(None), index[column]] += weight
        return cls(features, columns, matrix)

    @cached_property
    def _minds_contexts(self) -> bool:
        return bool((self.weights != self.weights[0]).any())

    def to_weights(self) -> dict[str, float]:
        if not self._minds_contexts:
            return dict(zip(self.columns, self.weights[0].tolist(), strict=True))
        return {
            f"{column}|{context}": weight
            for context, row in zip(CONTEXTS, self.weights.tolist(), strict=True)
            for column, weight in zip(self.columns, row, strict=True)
        }

    def contributions(self, pairs: Pairs) -> Floats:
        """What each column adds to each pair's score."""
        weights = self.weights[contexts(pairs)] if self._minds_contexts else self.weights[0]
        return feature_matrix(pairs, self.features) * weights

    def scores(self, pairs: Pairs) -> Floats:
        if len(pairs) > _BLOCK:
            blocks = (pairs.take(slice(at, at + _BLOCK)) for at in range(0, len(pairs), _BLOCK))
            return np.concatenate([self.scores(block) for block in blocks])
        return self.contributions(pairs).sum(axis=1)
