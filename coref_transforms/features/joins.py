"""The cluster features of a JOIN (Stoyanov and Eisner 2012, section 3.3).

Each depends only on the two clusters, so a join elsewhere never changes it. The "opener" is the
first mention of the cluster that starts later: the one that this join gives an antecedent.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from itertools import chain

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Gender, Kind, Pronoun
from coref_transforms.features.clusters import PROPERTIES, Cluster, Clusters
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.person_names import same_given_name
from schemas.document import Floats

_SET_FEATURES = (
    "HeadsOverlap HeadsDiffer TextsOverlap NamesOverlap NamesDiffer PersonNameConflict "
    "SamePersonName EstablishedNamesDiffer SameSpeaker SpeakerConflict NestedMentions Coarguments"
).split()
_PRONOUN_FEATURES = ["HeAndShe", "SharedPronoun", "PronounConflict", "ThirdAndFirstPerson"]
_COMPETITION = ["OpenerSupport", "OpenerSupportOdds", "MarginOverRival", "OpenerUnsupported"]
_ANTECEDENT_FEATURES = ["OnlyInSentence", "OnlyInPreviousSentence", "OnlyRecentSubject"]
JOIN_FEATURES = (
    *(f"Same{name}" for name in PROPERTIES),
    *(f"Compatible{name}" for name in PROPERTIES),
    *_SET_FEATURES,
    *_PRONOUN_FEATURES,
    *(f"Opener={kind}" for kind in Kind.LABELS),
    *("PronounsOnly", "SmallerSize", "LargerSize", "PotentialAntecedent"),
    *_COMPETITION,
    *_ANTECEDENT_FEATURES,
)
_RIVALS = 8
_MOST_IN_ZONE = 4
_MALE_AND_FEMALE = 1 << Gender.MALE | 1 << Gender.FEMALE
_HE_AND_SHE = 1 << Pronoun.HE | 1 << Pronoun.SHE
_THIRD_PERSON = _HE_AND_SHE | 1 << Pronoun.IT | 1 << Pronoun.THEY
_PERSONAL = _THIRD_PERSON | 1 << Pronoun.ME | 1 << Pronoun.WE | 1 << Pronoun.YOU
_KINDS = [tuple(row) for row in np.eye(len(Kind.LABELS)).tolist()]
_NO_ZONES = (0.0,) * len(_ANTECEDENT_FEATURES)

Row = tuple[float, ...]


class JoinFeatures:
    """`support` gives each pair a probability from an earlier model, for the competition features.

    Without `with_zones`, the costly features of a pronoun's only potential antecedent are zero.
    """

    def __init__(self, pairs: Pairs, support: Floats, with_zones: bool = True) -> None:
        table = pairs.table
        self._kinds: list[int] = table.kind.tolist()
        self._rivals = _top_antecedents(pairs, support, _RIVALS)
        self._zones = []
        if with_zones:
            gap = table.sentence[pairs.later] - table.sentence[pairs.earlier]
            agrees = pairs["Compatible"] & pairs["Pronoun2"]
            zones = (gap == 0, gap == 1, (gap <= 3) & pairs["Subject1"])
            self._zones = [_top_antecedents(pairs, agrees & zone, _MOST_IN_ZONE) for zone in zones]

    def row(self, one: Cluster, other: Cluster) -> Row:
        """The JOIN_FEATURES of a join of these two."""
        older, opener = (one.members, other.first)
        if opener < one.first:
            older, opener = other.members, one.first
        kind = self._kinds[opener]
        properties, is_compatible = _compare_properties(one.values, other.values)
        is_potential = is_compatible and kind == Kind.PRONOUN
        smaller, larger = one.size_step, other.size_step
        if smaller > larger:
            smaller, larger = larger, smaller
        zones: Row = _NO_ZONES
        if is_potential and self._zones:
            zones = tuple(_holds_all(older, zone[opener]) for zone in self._zones)
        return (
            properties
            + _compare_sets(one, other)
            + _compare_pronouns(one.pronouns, other.pronouns)
            + _KINDS[kind]
            + (not (one.heads and other.heads), smaller / 2, larger / 2, is_potential)
            + _competition(older, self._rivals[opener])
            + zones
        )

    def at_start(self, pairs: Pairs) -> Floats:
        """A row for each pair, while every mention is still alone."""
        alone = Clusters(pairs.table).sets
        ends = zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True)
        return as_matrix(self.row(alone[earlier], alone[later]) for earlier, later in ends)


def as_matrix(rows: Iterable[Row]) -> Floats:
    return np.fromiter(chain.from_iterable(rows), np.float32).reshape(-1, len(JOIN_FEATURES))


def needs_zones(weights: dict[str, float]) -> bool:
    return any(weights.get(name) for name in _ANTECEDENT_FEATURES)


@cache
def _compare_properties(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[Row, bool]:
    """The Same and Compatible features, and whether all properties are compatible."""
    values = list(zip(one, other, strict=True))
    same = [mine == theirs != 0 for mine, theirs in values]
    compatible = [mine == theirs or not (mine and theirs) for mine, theirs in values]
    return tuple(map(float, same + compatible)), all(compatible)


@cache
def _compare_pronouns(one: int, other: int) -> Row:
    one, other = one & _PERSONAL, other & _PERSONAL
    mine, theirs = one & _THIRD_PERSON, other & _THIRD_PERSON
    genders = one & _HE_AND_SHE, other & _HE_AND_SHE
    flags = (
        all(genders) and genders[0] ^ genders[1] == _HE_AND_SHE,
        one & other,
        mine and theirs and not mine & theirs,
        one and other and bool(mine) != bool(theirs) and not one & other,
    )
    return tuple(float(bool(flag)) for flag in flags)


def _competition(older: set[int], rivals: list[tuple[int, float]]) -> Row:
    inside = outside = best_inside = best_outside = 0.0
    for antecedent, support in rivals:  # the best come first
        if antecedent in older:
            inside, best_inside = inside + support, best_inside or support
        else:
            outside, best_outside = outside + support, best_outside or support
    unsupported = 1 - inside - outside
    inside = inside if inside < 1 else 1.0
    odds = math.log((inside + 0.01) / (1.01 - inside)) / 3
    return inside, odds, best_inside - best_outside, unsupported if unsupported > 0 else 0.0


def _holds_all(members: set[int], zone: list[tuple[int, float]]) -> bool:
    return bool(zone) and all(antecedent in members for antecedent, _ in zone)


def _compare_sets(one: Cluster, other: Cluster) -> Row:
    shares_head = not one.heads.isdisjoint(other.heads)
    shares_name = not one.name_words.isdisjoint(other.name_words)
    shares_speaker = not one.speakers.isdisjoint(other.speakers)
    conflict = same_person = strangers = False
    if one.named and other.named:
        same_given = any(same_given_name(a, b) for a in one.given for b in other.given)
        same_family = not one.families.isdisjoint(other.families)
        conflict = bool(one.given and other.given) and not same_given
        # One woman may have two surnames, so any shared word of a name outweighs them.
        conflict |= bool(one.families and other.families) and not (same_family or shares_name)
        conflict |= _are_namesakes(one, other) and not same_family
        conflict |= any((not married, name) in other.titled for married, name in one.titled)
        conflict |= one.name_genders ^ other.name_genders == _MALE_AND_FEMALE
        same_person = (same_given or same_family) and not conflict
        strangers = min(one.named, other.named) >= ESTABLISHED and not shares_name
    return (
        shares_head,
        bool(one.heads and other.heads) and not shares_head,
        not one.texts.isdisjoint(other.texts),
        shares_name,
        bool(one.name_words and other.name_words) and not shares_name,
        conflict,
        same_person,
        strangers,
        shares_speaker,
        (bool(one.speakers and other.speakers) and not shares_speaker)
        or not (one.speakers.isdisjoint(other.tellers) and other.speakers.isdisjoint(one.tellers)),
        not one.nested.isdisjoint(other.members),
        not one.arguments.isdisjoint(other.members),
    )


def _are_namesakes(one: Cluster, other: Cluster) -> bool:
    """Both have full names, as John Smith and John Doe do."""
    return bool(one.given and one.families and other.given and other.families)


def _top_antecedents(pairs: Pairs, scores: np.ndarray, most: int) -> list[list[tuple[int, float]]]:
    """Each mention's best-scoring antecedents with their scores. A tie goes to the nearer."""
    chosen = np.flatnonzero(scores)[::-1]
    chosen = chosen[np.lexsort((-scores[chosen].astype(np.float32), pairs.later[chosen]))]
    later = pairs.later[chosen]
    chosen = chosen[np.arange(len(chosen)) - np.searchsorted(later, later) < most]
    found: list[list[tuple[int, float]]] = [[] for _ in range(len(pairs.table))]
    columns = (column[chosen].tolist() for column in (pairs.later, pairs.earlier, scores))
    for mention, antecedent, score in zip(*columns, strict=True):
        found[mention].append((antecedent, score))
    return found
