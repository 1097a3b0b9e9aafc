"""Local features from WordNet."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coref_transforms.features.categories import Flags, Indices
from coref_transforms.features.lexical import no_pronoun
from coref_transforms.features.lexicons import SENSES
from coref_transforms.features.pairs import AGREEMENT, Pairs, feature, id_sets
from coref_transforms.features.table import MentionTable, number_values, per_table
from schemas.document import Ints

_CAP = 20  # the paper's code caps distances and ranks here
_DEPTH = 16
_PERSON, _GROUP = 18, 14  # WordNet's classes


class Senses(NamedTuple):
    """By mention and sense, padded with -1."""

    synsets: Indices
    classes: Indices
    lineages: Ints  # (mentions, senses, depth) from the root down
    depths: Indices


@per_table
def _senses(table: MentionTable) -> Senses:
    words = [*dict.fromkeys(table.profiles.head_words), ""]
    shape = (len(words), SENSES)
    synsets, classes, depths = np.full(shape, -1), np.full(shape, -1), np.zeros(shape, np.intp)
    lineages = np.full((*shape, _DEPTH), -1, np.int32)
    tree = table.lexicons.synsets
    for row, word in enumerate(words):
        for rank, synset in enumerate(table.lexicons.senses(word)):
            line = [synset]
            while tree[line[-1]][1] >= 0 and len(line) < 2 * _DEPTH:
                line.append(tree[line[-1]][1])
            line = line[::-1][:_DEPTH]
            lineages[row, rank, : len(line)] = line
            synsets[row, rank], classes[row, rank] = synset, tree[synset][0]
            depths[row, rank] = len(line) - 1
    row_of = {word: row for row, word in enumerate(words)}
    rows = np.array([row_of[word] for word in table.profiles.head_words], np.intp)
    return Senses(synsets[rows], classes[rows], lineages[rows], depths[rows])


@feature("WNSynonyms")
def synonyms(pairs: Pairs) -> Flags:
    return pairs["HeadMatch"] | (pairs.shared(_senses(pairs.table).synsets) > 0)


@feature("Subclass")
def subclass(pairs: Pairs) -> Flags:
    """Equal heads, or two common nouns of which one has a sense above a sense of the other."""
    senses = _senses(pairs.table)
    common = np.flatnonzero(no_pronoun(pairs) & ~pairs.either(pairs.table.is_name))
    found = pairs["HeadMatch"].copy()
    ranks = np.arange(SENSES)[None, :, None]
    for upper, lower in ((pairs.earlier, pairs.later), (pairs.later, pairs.earlier)):
        upper, lower = upper[common], lower[common]
        level = senses.lineages[lower[:, None, None], ranks, senses.depths[upper][:, None, :]]
        found[common] |= ((level == senses.synsets[upper][:, None, :]) & (level >= 0)).any((1, 2))
    return found


@feature("WordNetClass", AGREEMENT)
def wordnet_class(pairs: Pairs) -> Indices:
    classes = _senses(pairs.table).classes[:, 0]
    agreement = pairs.agreement(classes + 1)
    agreement[pairs.either(classes == _PERSON) & pairs.either(classes == _GROUP)] = 0
    same_type = pairs.both(pairs.table.is_name) & (pairs["TypeAgreement"] == 1)
    agreement[same_type | pairs["Subclass"]] = 1
    return agreement


@feature("WordNetDist")
def wordnet_distance(pairs: Pairs) -> np.ndarray:
    """Between the first senses, from 0 to 1."""
    one, other = pairs.of(_senses(pairs.table).lineages[:, 0])
    steps = ((one != other) * ((one >= 0).astype(np.int8) + (other >= 0))).sum(axis=1)
    steps[(one[:, 0] < 0) | (other[:, 0] < 0)] = _CAP
    return ~pairs["HeadMatch"] * np.minimum(steps, _CAP) / _CAP


@feature("WordNetSense")
def wordnet_sense(pairs: Pairs) -> np.ndarray:
    """The rank of the first sense that shares a class with the other head, the worse way round."""
    one, other = pairs.of(_senses(pairs.table).classes)
    meets = (one[:, :, None] == other[:, None, :]) & (one[:, :, None] >= 0)
    rank = 1 + np.maximum(meets.any(axis=2).argmax(axis=1), meets.any(axis=1).argmax(axis=1))
    return np.where(pairs["HeadMatch"], 1, np.where(meets.any(axis=(1, 2)), rank, _CAP)) / _CAP


@feature("ClosestComp")
def closest_compatible(pairs: Pairs) -> Flags:
    """The earlier mention is the nearest of the later one's class. Unknown counts as a class."""
    classes = _senses(pairs.table).classes[:, 0]
    order = np.argsort(classes, kind="stable")
    previous = np.full(len(classes), -1)
    previous[order[1:]] = np.where(classes[order[1:]] == classes[order[:-1]], order[:-1], -1)
    return previous[pairs.later] == pairs.earlier


@per_table
def _place_words(table: MentionTable) -> list[str]:
    return [" ".join(text).replace(".", "") for text in table.profiles.texts]


@feature("Demonyms")
def demonyms(pairs: Pairs) -> Flags:
    known = pairs.table.lexicons.demonyms
    words = _place_words(pairs.table)
    places = number_values(known.get(word) or known.get(word.removesuffix("s")) for word in words)
    return pairs.same(places) & ~pairs["StringMatch"] & no_pronoun(pairs)


@feature("CountryCapital")
def country_and_capital(pairs: Pairs) -> Flags:
    lexicons, words = pairs.table.lexicons, _place_words(pairs.table)
    ids: dict[str, int] = {}
    own = id_sets(([lexicons.demonyms.get(word, word)] for word in words), ids, 1)
    ruled = id_sets(
        ([lexicons.capitals[w]] if w in lexicons.capitals else [] for w in words), ids, 1
    )
    return (pairs.shared(own, ruled) + pairs.shared(ruled, own) > 0) & ~pairs["StringMatch"]
