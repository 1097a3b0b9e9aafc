"""The cluster features of a JOIN (Stoyanov and Eisner 2012, section 3.3).

Each depends only on the two clusters, so a join elsewhere never changes it. The "opener" is the
first mention of the cluster that starts later: the one that this join gives an antecedent.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from math import log

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Kind, Pronoun
from coref_transforms.features.clusters import PROPERTIES, Cluster, Clusters
from coref_transforms.features.facts import Facts
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.person_names import PersonName, names_conflict
from schemas.document import Floats

_SET_FEATURES = (
    "HeadsOverlap HeadsDiffer TextsOverlap NamesOverlap NamesDiffer PersonNameConflict "
    "SamePersonName EstablishedNamesDiffer SameSpeaker SpeakerConflict NestedMentions Coarguments"
).split()
_PRONOUN_FEATURES = ["HeAndShe", "SharedPronoun", "PronounConflict", "ThirdAndFirstPerson"]
_COMPETITION = ["OpenerSupport", "OpenerSupportOdds", "MarginOverRival", "OpenerUnsupported"]
_COMPETITION += ["OddsOverRival", "OddsOverNone"]
_ANTECEDENT_FEATURES = ["OnlyInSentence", "OnlyInPreviousSentence", "OnlyRecentSubject"]
JOIN_FEATURES = (
    *(f"Same{name}" for name in PROPERTIES),
    *(f"Compatible{name}" for name in PROPERTIES),
    *_SET_FEATURES,
    *_PRONOUN_FEATURES,
    *(f"Opener={kind}" for kind in Kind.LABELS),
    *("PronounsOnly", "SmallerSize", "LargerSize", "PotentialAntecedent"),
    *("NewChain", "OtherKindOfThing"),
    *_COMPETITION,
    "NewNoun",
    *_ANTECEDENT_FEATURES,
)
_HEADS_DIFFER = _SET_FEATURES.index("HeadsDiffer")
_UNSUPPORTED = _COMPETITION.index("OpenerUnsupported")
_COMPATIBLE_TYPE = JOIN_FEATURES.index("CompatibleType")
_RIVALS = 8
_FLOOR = 0.02  # of support, so that none is no certainty
_MOST_IN_ZONE = 4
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

    def __init__(
        self, pairs: Pairs, support: Floats, with_zones: bool = True, facts: Facts | None = None
    ) -> None:
        table, self.facts = pairs.table, facts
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
        words, competition = _compare_sets(one, other), _competition(older, self._rivals[opener])
        # Without this, the two pronouns would join "the cook ... he" and "the clerk ... he".
        new_noun = 0.0
        if words[_HEADS_DIFFER] and kind != Kind.PRONOUN and one.pronouns & other.pronouns:
            new_noun = max(0.0, 2 * competition[_UNSUPPORTED] - 1)
        return (
            properties
            + words
            + _compare_pronouns(one.pronouns, other.pronouns)
            + _KINDS[kind]
            + (not (one.heads and other.heads), smaller / 2, larger / 2, is_potential)
            + (not larger, words[_HEADS_DIFFER] and not properties[_COMPATIBLE_TYPE])
            + competition
            + (new_noun,)
            + zones
        )

    def at_start(self, pairs: Pairs) -> Floats:
        """A row for each pair, before any join."""
        clusters = Clusters(pairs.table, self.facts)
        sets, of = clusters.sets, clusters.of_mention
        ends = zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True)
        return as_matrix(self.row(sets[of[earlier]], sets[of[later]]) for earlier, later in ends)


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
    odds = log((inside + 0.01) / (1.01 - inside)) / 3
    unsupported = unsupported if unsupported > 0 else 0.0
    own = inside + _FLOOR
    over_rival, over_none = own / (own + best_outside), own / (own + unsupported)
    return inside, odds, best_inside - best_outside, unsupported, log(over_rival), log(over_none)


def _holds_all(members: set[int], zone: list[tuple[int, float]]) -> bool:
    return bool(zone) and all(antecedent in members for antecedent, _ in zone)


def _compare_sets(one: Cluster, other: Cluster) -> Row:
    shares_head = not one.heads.isdisjoint(other.heads)
    shares_name = not one.name_words.isdisjoint(other.name_words)
    shares_speaker = one.speakers & other.speakers != 0
    conflict = same_person = strangers = False
    if one.named and other.named:
        conflict, same_person = _compare_people(one.people, other.people)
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
        bool(one.speakers and other.speakers and not shares_speaker)
        or bool(one.speakers & other.tellers or other.speakers & one.tellers),
        not other.members.isdisjoint(one.nested),
        not other.members.isdisjoint(one.arguments),
    )


@lru_cache(maxsize=1 << 14)
def _compare_people(
    ones: frozenset[PersonName], others: frozenset[PersonName]
) -> tuple[bool, bool]:
    """Whether the names of two clusters conflict, and whether they share a part and do not."""
    pairs = [(one, other) for one in ones for other in others]
    if ones & others:
        return False, True
    if any(names_conflict(*pair) for pair in pairs):
        return True, False
    return False, any((a.given and b.given) or (a.family and b.family) for a, b in pairs)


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
