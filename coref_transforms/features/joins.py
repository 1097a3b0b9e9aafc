"""The cluster features of a JOIN (Stoyanov and Eisner 2012, section 3.3), over arrays of joins.

Each depends only on the two clusters, so a join elsewhere never changes it. The "opener" is the
first mention of the cluster that starts later: the one that this join gives an antecedent.
"""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Flags, Indices, Kind, Pronoun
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


def _pronoun_table() -> Floats:
    """The pronoun features for each two sets of personal pronouns' families."""
    one, other = np.meshgrid(np.arange(128) << 1, np.arange(128) << 1, indexing="ij")
    he, she = 1 << Pronoun.HE, 1 << Pronoun.SHE
    third = he | she | 1 << Pronoun.IT | 1 << Pronoun.THEY
    mine, theirs = one & third, other & third
    gendered = (one & (he | she)) ^ (other & (he | she)) == he | she
    columns = [
        gendered & (one & (he | she) > 0) & (other & (he | she) > 0),
        one & other > 0,
        (mine > 0) & (theirs > 0) & (mine & theirs == 0),
        (one > 0) & (other > 0) & ((mine > 0) != (theirs > 0)) & (one & other == 0),
    ]
    return np.stack(columns, axis=2).astype(np.float32)


_PRONOUN_TABLE = _pronoun_table()
_MALE_AND_FEMALE = 0b110


class JoinFeatures:
    """`support` gives each pair a probability from an earlier model, for the competition features.

    Without `with_zones`, the costly features of a pronoun's only potential antecedent are zero.
    """

    def __init__(self, pairs: Pairs, support: Floats, with_zones: bool = True) -> None:
        self._table = table = pairs.table
        self._rivals, self._support = _top_antecedents(pairs, support, _RIVALS)
        self._kinds = np.eye(4, dtype=np.float32)[table.kind]
        self._zones = None
        if with_zones:
            gap = table.sentence[pairs.later] - table.sentence[pairs.earlier]
            agrees = pairs["Compatible"] & pairs["Pronoun2"]
            zones = (gap == 0, gap == 1, (gap <= 3) & pairs["Subject1"])
            nearest = [_top_antecedents(pairs, agrees & zone, _MOST_IN_ZONE)[0] for zone in zones]
            self._zones = np.stack(nearest, axis=1)

    def describe(self, clusters: Clusters, ones: Indices, others: Indices) -> Floats:
        """A row of JOIN_FEATURES for each join of a cluster in `ones` with one in `others`."""
        firsts, other_firsts = clusters.first[ones], clusters.first[others]
        older = np.where(firsts < other_firsts, ones, others)[:, None]
        opener = np.maximum(firsts, other_firsts)
        rows = np.zeros((len(ones), len(JOIN_FEATURES)), np.float32)

        mine, theirs = clusters.values[ones], clusters.values[others]
        known, equal = mine * theirs > 0, mine == theirs
        rows[:, :4] = known & equal
        rows[:, 4:8] = compatible = equal | ~known
        sets = clusters.sets
        compared = [
            _compare(sets[one], sets[other])
            for one, other in zip(ones.tolist(), others.tolist(), strict=True)
        ]
        rows[:, 8:20] = np.array(compared, bool).reshape(-1, len(_SET_FEATURES))
        genders_clash = (
            clusters.name_gender[ones] ^ clusters.name_gender[others] == _MALE_AND_FEMALE
        )
        rows[genders_clash, 13:15] = 1, 0
        families = (clusters.pronouns[ones] >> 1) & 127, (clusters.pronouns[others] >> 1) & 127
        rows[:, 20:24] = _PRONOUN_TABLE[families]
        rows[:, 24:28] = self._kinds[opener]
        rows[:, 28] = rows[:, 8] + rows[:, 9] == 0
        sizes = clusters.size_step[ones], clusters.size_step[others]
        rows[:, 29], rows[:, 30] = np.minimum(*sizes) / 2, np.maximum(*sizes) / 2
        is_potential: Flags = self._table.is_pronoun[opener] & compatible.all(axis=1)
        rows[:, 31] = is_potential

        support = self._support[opener]
        own = support * (clusters.of_mention[self._rivals[opener]] == older)
        rows[:, 32] = total = np.minimum(own.sum(axis=1), 1)
        rows[:, 33] = np.log((total + 0.01) / (1.01 - total)) / 3
        rows[:, 34] = own.max(axis=1) - (support - own).max(axis=1)
        rows[:, 35] = np.maximum(1 - support.sum(axis=1), 0)
        if self._zones is not None:
            zones = self._zones[opener]
            inside = (clusters.of_mention[zones] == older[:, :, None]) | (zones < 0)
            rows[:, 36:] = inside.all(axis=2) & (zones[:, :, 0] >= 0) & is_potential[:, None]
        return rows


def needs_zones(weights: dict[str, float]) -> bool:
    return any(weights.get(name) for name in _ANTECEDENT_FEATURES)


def _compare(one: Cluster, other: Cluster) -> tuple[bool, ...]:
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


def _top_antecedents(pairs: Pairs, scores: np.ndarray, most: int) -> tuple[Indices, Floats]:
    """Each mention's best-scoring antecedents, and their scores. -1 and 0 pad."""
    chosen = np.flatnonzero(scores)[::-1]
    chosen = chosen[np.lexsort((-scores[chosen].astype(np.float32), pairs.later[chosen]))]
    later = pairs.later[chosen]
    ranks = np.arange(len(chosen)) - np.searchsorted(later, later)
    kept = ranks < most
    antecedents = np.full((len(pairs.table), most), -1, np.intp)
    values = np.zeros((len(pairs.table), most), np.float32)
    antecedents[later[kept], ranks[kept]] = pairs.earlier[chosen[kept]]
    values[later[kept], ranks[kept]] = scores[chosen[kept]]
    return antecedents, values
