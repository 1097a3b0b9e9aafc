"""Groups of profiles, and the evidence that two groups are one entity.

Evidence is in log odds. A trait tells two groups apart only if both have it and share no value, so
one document's mistake does not split a group that others agree on.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from coref_transforms.linking import profiles
from coref_transforms.linking.countries import are_same_home
from coref_transforms.linking.profiles import Profile
from coref_transforms.linking.spellings import ORGANIZATION, PERSON, PLACE

NEVER = -math.inf

# Against two kinds being one entity's, by the sureness of the less sure one.
_PERSON_AND_THING = (2.5, 4.5, 12.0)
_PLACE_AND_THING = (1.5, 3.5, 7.0)
_FIRM_AND_THING = (0.5, 1.5, 3.0)
_SURE_BY_NUMBERS = 3  # documents, which make a kind as sure as repeats in one do
# That does not hold for people: the encoder takes the same firm for one again and again.

_OTHER_HOME_OF_THING = 9.0
_OTHER_GENDER = 6.0
_OTHER_BIRTH, _SAME_BIRTH = 9.0, 4.0
_OTHER_HOME, _SAME_HOME = 3.5, 0.5
_OTHER_FIELD, _SAME_FIELD = 3.5, 1.0
_FIELD_OFF_TOPIC = 1.0
_OTHER_TOPIC, _SAME_TOPIC = 1.0, 0.5
_OTHER_SETTING, _OTHER_ROLE = 1.5, 1.5
_NO_SHARED_NAME = 1.5
_SHARED = {
    profiles.NAME: 1.5,
    profiles.TOWN: 0.8,
    profiles.COUNTRY: 0.3,
    profiles.SETTING: 0.2,
    profiles.ROLE: 1.0,
}
_MOST_FOR_CONTEXT = 4.0
# People pass between these fields, or work in both at once.
_KINDRED = {
    frozenset(pair.split("+"))
    for pair in "politics+law politics+military politics+business politics+writing music+stage "
    "stage+writing music+writing art+writing science+writing science+medicine science+school "
    "science+business law+police religion+writing".split()
}


@dataclass(slots=True, eq=False)
class Member:
    """The referents that have one profile and one context."""

    signature: int
    documents: int
    confidence: float = 1.0


@dataclass(slots=True, eq=False)
class Group:
    members: list[Member]
    documents: int
    keys: dict[str, int]  # with their documents, as are the short names
    short_names: dict[str, int]
    kinds: dict[str, int]  # with the best sureness of each
    listed: str
    form: str
    traits: dict[str, set[str]] = field(default_factory=dict)
    context: set[str] = field(default_factory=set)
    marks: set[str] = field(default_factory=set)  # the kinds of words in the context

    @classmethod
    def of(cls, profile: Profile, context: str, member: Member) -> Group:
        traits = {
            name: {value} if name == "home" else set(value.split())
            for name in ("home", "gender", "born", "field", "topic")
            if (value := getattr(profile, name))
        }
        clues = set(context.split("|")) if context else set()
        return cls(
            [member],
            member.documents,
            {profile.key: member.documents},
            dict.fromkeys(profile.short_names.split(), member.documents),
            {profile.kind: int(profile.sureness)},
            profile.listed,
            profile.form,
            traits,
            clues,
            {clue[0] for clue in clues},
        )

    @property
    def kind(self) -> str:
        """The surest; of those, the first."""
        return max(self.kinds, key=self.kinds.__getitem__)

    def absorb(self, other: Group, confidence: float) -> None:
        for member in other.members:
            member.confidence = min(member.confidence, confidence)
        self.members += other.members
        self.documents += other.documents
        self.listed, self.form = self.listed or other.listed, self.form or other.form
        for mine, theirs in ((self.keys, other.keys), (self.short_names, other.short_names)):
            for key, documents in theirs.items():
                mine[key] = mine.get(key, 0) + documents
        for kind, sureness in other.kinds.items():
            self.kinds[kind] = max(sureness, self.kinds.get(kind, 0))
        for name, values in other.traits.items():
            self.traits.setdefault(name, set()).update(values)
        self.context |= other.context
        self.marks |= other.marks


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-odds)) if odds > -30 else 0.0


def evidence(one: Group, other: Group) -> float:
    """All but what their names say."""
    if one.listed and other.listed:
        return math.inf if one.listed == other.listed else NEVER
    kind, its_kind = one.kind, other.kind
    shared = one.context & other.context
    odds = min(sum(sorted(_SHARED[clue[0]] for clue in shared)), _MOST_FOR_CONTEXT)
    if kind != its_kind:
        odds = min(odds, 1.0) - _kinds_apart(one, other)
    homes, its_homes = one.traits.get("home"), other.traits.get("home")
    is_home_known = homes and its_homes
    is_at_home = any(are_same_home(a, b) for a in homes or () for b in its_homes or ())
    if not kind == its_kind == PERSON:
        return odds - _OTHER_HOME_OF_THING * bool(is_home_known and not is_at_home)
    if is_home_known:
        odds += _SAME_HOME if is_at_home else -_OTHER_HOME
    marks = {clue[0] for clue in shared}
    if marks.isdisjoint((profiles.NAME, profiles.TOWN)):
        odds -= _NO_SHARED_NAME
        odds -= _OTHER_ROLE * (profiles.ROLE in (one.marks & other.marks) - marks)
    if marks.isdisjoint((profiles.SETTING, profiles.COUNTRY)):
        odds -= _OTHER_SETTING * (profiles.SETTING in one.marks & other.marks)
    return odds + _of_people(one.traits, other.traits)


def _kinds_apart(one: Group, other: Group) -> float:
    kinds = one.kind, other.kind
    sureness = min(
        max(each.kinds[kind], each.documents >= _SURE_BY_NUMBERS and kind != PERSON)
        for each, kind in zip((one, other), kinds, strict=True)
    )
    if PERSON in kinds:
        return _PERSON_AND_THING[sureness]
    if PLACE in kinds:
        return _PLACE_AND_THING[sureness]
    return _FIRM_AND_THING[sureness] if ORGANIZATION in kinds else 0.0


def _of_people(one: dict[str, set[str]], other: dict[str, set[str]]) -> float:
    def by(trait: str, same: float, different: float) -> float:
        if trait not in one or trait not in other:
            return 0.0
        return -different if one[trait].isdisjoint(other[trait]) else same

    odds = by("gender", 0, _OTHER_GENDER) + by("born", _SAME_BIRTH, _OTHER_BIRTH)
    fields, its_fields = one.get("field", set()), other.get("field", set())
    # A politician in a report of a trial may be the one in a report of an election.
    is_on_topic = fields & other.get("topic", set()) or its_fields & one.get("topic", set())
    odds += by("topic", _SAME_TOPIC, 0 if is_on_topic else _OTHER_TOPIC)
    is_kindred = any(frozenset((a, b)) in _KINDRED for a in fields for b in its_fields)
    odds += by("field", _SAME_FIELD, _OTHER_FIELD / (1 + is_kindred))
    if bool(fields) != bool(its_fields):
        topics = (other if fields else one).get("topic")
        odds -= _FIELD_OFF_TOPIC * bool(topics and topics.isdisjoint(fields | its_fields))
    return odds
