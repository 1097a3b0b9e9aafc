"""One document's candidates, in the forms that the detector's features read."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.features.categories import Pronoun
from coref_transforms.features.pronouns import POSSESSIVE_ENDINGS, PRONOUNS
from coref_transforms.mentions.candidates import PRONOUN_TAGS, CandidateSpans
from schemas.analysis import RELATIONS, TAGS, Analysis

Column = Sequence[str] | NDArray[Any]
Feature = Callable[["CandidateView"], Column]

ARTICLES = frozenset(["a", "an", "the"])
DEMONSTRATIVES = frozenset("this that these those".split())
_NOT_COMPARED = ARTICLES | DEMONSTRATIVES | POSSESSIVE_ENDINGS
PRONOUN_FAMILIES = {word: Pronoun.LABELS[entry.family] for word, entry in PRONOUNS.items()}
SIZE_BOUNDS = (0, 1, 2, 3, 5, 8, 13, 21, 34)
SIZES = ("0", "1", "2", "3", "4-5", "6-8", "9-13", "14-21", "22-34", "35+")


class CandidateView:
    """Indexed by the name of one of `features`, it computes that feature once."""

    def __init__(
        self, analysis: Analysis, candidates: CandidateSpans, features: Mapping[str, Feature]
    ) -> None:
        self.analysis = analysis
        self.candidates = candidates
        self.heads: list[int] = candidates.heads.tolist()
        self._features = features
        self._columns: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._columns:
            if "&" in name:
                parts = [self[part] for part in name.split("&")]
                self._columns[name] = list(map("|".join, zip(*parts, strict=True)))
            else:
                self._columns[name] = self._features[name](self)
        return self._columns[name]

    @cached_property
    def spans(self) -> list[list[int]]:
        return self.candidates.spans.tolist()

    # These three end with an entry for "no token", which index -1 and the end both reach.
    @cached_property
    def words(self) -> list[str]:
        return [*map(str.lower, self.analysis.words), ""]

    @cached_property
    def tags(self) -> list[str]:
        return [*(TAGS[tag] for tag in self.analysis.tags.tolist()), ""]

    @cached_property
    def relations(self) -> list[str]:
        return [*(RELATIONS[relation] for relation in self.analysis.relations.tolist()), ""]

    @cached_property
    def parents(self) -> list[int]:
        return [*self.analysis.heads.tolist(), -1]

    @cached_property
    def sentences(self) -> list[int]:
        return [*self.analysis.sentences.tolist(), -1]

    @cached_property
    def head_parents(self) -> list[int]:
        return [self.parents[head] for head in self.heads]

    @cached_property
    def dependents(self) -> list[dict[str, int]]:
        """For each token, its first dependent of each relation."""
        found: list[dict[str, int]] = [{} for _ in self.parents]
        for token, parent in enumerate(self.parents):
            if parent >= 0:
                found[parent].setdefault(self.relations[token], token)
        return found

    @cached_property
    def head_keys(self) -> list[str]:
        """What head matching compares: a pronoun's family, or a name's last word, or the head."""
        keys = []
        for head in self.heads:
            last = head
            while self.relations[last + 1] == "flat" and self.parents[last + 1] == head:
                last += 1
            word = self.words[last]
            is_pronoun = self.tags[head] in PRONOUN_TAGS
            keys.append(PRONOUN_FAMILIES.get(word, word) if is_pronoun else word)
        return keys

    @cached_property
    def strings(self) -> list[str]:
        """What string matching compares: the words without determiners and "'s"."""
        kept = ["" if word in _NOT_COMPARED else word + " " for word in self.words]
        return ["".join(kept[start:end]) for start, end in self.spans]

    def at(self, values: Sequence[str], tokens: Iterable[int]) -> list[str]:
        return [values[token] for token in tokens]

    def beside(self, values: Sequence[str], side: int, offset: int) -> list[str]:
        """Return the values at `offset` from each span's start (side 0) or end (side 1)."""
        return [values[span[side] + offset] for span in self.spans]

    def dependent(self, relation: str, tokens: Iterable[int] | None = None) -> list[int]:
        tokens = self.heads if tokens is None else tokens
        return [self.dependents[token].get(relation, -1) for token in tokens]

    def occurrences(
        self, keys: Sequence[str], counted: Iterable[bool] | None = None
    ) -> dict[str, list[int]]:
        """Return the head tokens, in order, of the counted candidates that have each key."""
        heads = defaultdict(set)
        counted = [True] * len(keys) if counted is None else counted
        for key, head, counts in zip(keys, self.heads, counted, strict=True):
            if counts:
                heads[key].add(head)
        return defaultdict(list, {key: sorted(tokens) for key, tokens in heads.items()})

    def matches(self, keys: Sequence[str], counted: Iterable[bool] | None = None) -> list[str]:
        """Say on which sides of each candidate another has the same key."""
        places = self.occurrences(keys, counted)
        sides = []
        for key, head in zip(keys, self.heads, strict=True):
            others = places[key] or [head]
            before, after = others[0] < head, others[-1] > head
            sides.append(("none", "after", "before", "both")[2 * before + after])
        return sides

    def of_encoder(self, values: NDArray[Any]) -> NDArray[Any]:
        """Spread values of the encoder's rows over the candidates, with 0 where it has none."""
        return np.append(values, 0)[self.candidates.encoder_rows]

    @cached_property
    def mention_scores(self) -> NDArray[Any]:
        return self.of_encoder(self.analysis.candidates.scores)

    @cached_property
    def links_back(self) -> NDArray[Any]:
        return self.of_encoder(self.analysis.candidates.link_scores.sum(axis=1))

    @cached_property
    def links_in(self) -> NDArray[Any]:
        """How much later candidates point at each one, weighed by their own mention scores."""
        found = self.analysis.candidates
        pull = (found.link_scores * found.scores[:, None]).ravel()
        totals = np.bincount(found.antecedents.ravel() + 1, pull, len(found.scores) + 1)
        return np.minimum(self.of_encoder(totals[1:]), 1)


def yes_no(flags: Iterable[object]) -> list[str]:
    return ["yes" if flag else "no" for flag in flags]


def sizes(numbers: Iterable[int]) -> list[str]:
    return [SIZES[bisect_left(SIZE_BOUNDS, number)] for number in numbers]
