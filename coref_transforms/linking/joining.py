"""Easy-first across documents: the surest joins first, and later ones by whole groups.

Full names are joined within their block. A lone word, such as "Bush" or "IMF", may then go to one
of the groups that offer themselves for it. It goes one way only, so no short name, however wrongly
a document used it, can weld two groups of full names together.

Every list is sorted before it is walked, so that the order of documents changes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from coref_transforms.linking.countries import HOMES
from coref_transforms.linking.groups import NEVER, Group, evidence, probability
from coref_transforms.linking.spellings import (
    ORGANIZATION,
    PERSON,
    first_names,
    fitting_names,
    initials,
    person_name,
    stem,
)
from coref_transforms.linking.vocabulary import COMMON_NOUNS, COMMON_SURNAMES, PORTFOLIOS

_NOBODYS_OWN = COMMON_NOUNS | PORTFOLIOS | HOMES.keys()
_THRESHOLDS = (4.0, 1.5, 0.0)  # one pass each
_MOST_RIVALS = 24  # groups that each is compared with: the largest. So time is linear

# The log odds that two referents are one, by their names alone.
_SAME_THING, _SAME_WORD, _SAME_STEM, _SAME_BODY = 4.0, 3.0, 1.5, 1.0
_SAME_PERSON, _OTHER_MIDDLE_NAME, _NICKNAME, _INITIAL = 3.5, 2.5, 1.5, 0.5
_SAME_LONE_NAME = 2.0
_FOR_COMMON_SURNAME, _FOR_COMMON_LONE_NAME = -1.0, -3.0
# And that a lone word means a group that offers itself for it.
_SURNAME, _STEM, _DECLARED, _INITIALS = 1.5, 2.5, 2.5, -0.5
_LONE_USES_A_DECLARATION = 3


class Offer(NamedTuple):
    word: str
    odds: float
    needs_capitals: bool
    declarations: int  # the documents that called the group by this word, if that is the reason
    entity: int
    group: Group


def join_full_names(groups: list[Group]) -> list[Group]:
    """The groups of one block, each of one profile so far."""
    if not groups[1:]:
        return groups
    groups = _within(groups, lambda group: next(iter(group.keys)), _same_name)
    groups = _within(groups, _given_name_or_stem, _like_names)
    people = [group for group in groups if group.kind == PERSON]
    return [group for group in groups if group.kind != PERSON] + _easy_first(people, _like_names)


def offers(group: Group, entity: int) -> Iterator[Offer]:
    """For each lone word that may stand for a group of full names, at its best odds."""
    found: dict[str, tuple[float, bool, int]] = {}
    kind = group.kind
    for key in group.keys:
        if kind == PERSON:
            family = person_name(key).family
            if gender := person_name(key).gender:  # so that "Mrs Lee" does not take Tom Lee's
                group.traits.setdefault("gender", {str(gender)})
            found[family] = _SURNAME + _FOR_COMMON_LONE_NAME * (family in COMMON_SURNAMES), False, 0
            continue
        if kind == ORGANIZATION:
            found |= dict.fromkeys(initials(key), (_INITIALS, True, 0))
        if " " not in stem(key):
            found[stem(key)] = _STEM, False, 0
    for word, documents in group.short_names.items():
        odds, is_initials, _ = found.get(word, (NEVER, False, 0))
        if odds < _DECLARED:
            found[word] = _DECLARED, is_initials, 0 if is_initials else documents
    for word, reason in found.items():
        if word not in _NOBODYS_OWN:
            yield Offer(word, *reason, entity, group)


def join_lone_names(groups: list[Group], made: list[Offer]) -> list[tuple[Group, int | None]]:
    """The groups of one word, each with the entity whose offer it takes, if any."""
    made = sorted(made, key=lambda offer: (-offer.group.documents, offer.entity))[:_MOST_RIVALS]
    documents = sum(group.documents for group in groups)
    taken: dict[int, Group] = {}
    left = []
    for group in groups:
        offer, confidence = _best_offer(group, made, documents)
        if not offer or confidence <= 0.5:
            left.append(group)
        elif offer.entity in taken:
            taken[offer.entity].absorb(group, confidence)
        else:
            group.members[0].confidence, taken[offer.entity] = confidence, group
    alone = [(g, None) for g in _easy_first(left, _same_name) if not _follows(g, taken.values())]
    return [*((group, entity) for entity, group in taken.items()), *alone]


def _follows(group: Group, taken: Iterable[Group]) -> bool:
    """Join it to a larger group that took a thing's offer, if that is the only one to fit.

    So the few documents that give a firm's name another type go the way of the many.
    """
    fitting = [
        (odds, each)
        for each in taken
        if each.kind != PERSON and (odds := _odds(each, group, _same_name)) > 0
    ]
    if group.listed or len(fitting) != 1 or fitting[0][1].documents < group.documents:
        return False
    fitting[0][1].absorb(group, probability(fitting[0][0]))
    return True


def _best_offer(group: Group, made: list[Offer], documents: int) -> tuple[Offer | None, float]:
    if group.listed:
        return None, 0.0
    is_person = group.kind == PERSON
    fitting = [
        offer
        for offer in made
        if (group.form == "acronym" or not offer.needs_capitals)
        and (offer.group.kind == PERSON) == is_person
    ]
    fame = sum(offer.group.documents * probability(offer.odds) for offer in fitting)
    chances = []
    for offer in fitting:
        share = offer.group.documents * probability(offer.odds) / fame
        if offer.declarations:  # One "Boeing" for Boeing Capital does not make a thousand so.
            share *= min(1, _LONE_USES_A_DECLARATION * offer.declarations / documents) ** 2
        chances.append(share * math.exp(offer.odds + evidence(group, offer.group)))
    if not chances:
        return None, 0.0
    return fitting[chances.index(max(chances))], max(chances) / (1 + sum(chances))


def _within(
    groups: Iterable[Group], part: Callable[[Group], str], by_name: Callable[[Group, Group], float]
) -> list[Group]:
    parts: dict[str, list[Group]] = {}
    for group in groups:
        parts.setdefault(part(group), []).append(group)
    return [group for own in parts.values() for group in _easy_first(own, by_name)]


def _easy_first(groups: list[Group], by_name: Callable[[Group, Group], float]) -> list[Group]:
    """In each pass a group joins the best of the larger ones, if the odds pass the threshold."""
    for threshold in _THRESHOLDS:
        if not groups[1:]:
            break
        groups.sort(key=lambda g: (-g.documents, -len(g.traits), g.members[0].signature))
        kept: list[Group] = []
        for group in groups:
            rivals = kept if len(kept) <= _MOST_RIVALS else _rivals(kept)
            scores = [_odds(rival, group, by_name) for rival in rivals]
            if (best := max(scores, default=NEVER)) <= threshold:
                kept.append(group)
                continue
            # A second rival that fits as well halves the confidence.
            best = min(best, 30.0)
            chances = sum(math.exp(min(score, 30.0)) for score in scores)
            rivals[scores.index(max(scores))].absorb(group, math.exp(best) / (1 + chances))
        groups = kept
    return groups


def _rivals(kept: list[Group]) -> list[Group]:
    """The largest, and the latest."""
    return kept[: _MOST_RIVALS - 4] + kept[-4:]


def _odds(one: Group, other: Group, by_name: Callable[[Group, Group], float]) -> float:
    odds = by_name(one, other)
    return odds if odds == NEVER else odds + evidence(one, other)


def _same_name(one: Group, other: Group) -> float:
    key = next(iter(one.keys))
    if one.kind == other.kind == PERSON:
        if " " in key:
            return _SAME_PERSON + _for_surname(key)
        is_common = key in COMMON_SURNAMES or first_names().get(key, "").isupper()
        return _SAME_LONE_NAME + _FOR_COMMON_LONE_NAME * is_common
    if "national" in (one.form, other.form):
        return _SAME_THING if "home" in one.traits and "home" in other.traits else _SAME_BODY
    return _SAME_THING if " " in key or key in HOMES else _SAME_WORD


def _for_surname(key: str) -> float:
    return _FOR_COMMON_SURNAME * (person_name(key).family in COMMON_SURNAMES)


def _given_name_or_stem(group: Group) -> str:
    key = next(iter(group.keys))
    return f"{PERSON}: {person_name(key).given}" if group.kind == PERSON else stem(key)


def _like_names(one: Group, other: Group) -> float:
    """Every name must fit every other, or George Bush would join George W. to George H. Bush."""
    if not one.keys.keys().isdisjoint(other.keys):
        return _same_name(one, other)
    if one.kind != PERSON:
        return _SAME_STEM
    pairs = [(mine, theirs) for mine in one.keys for theirs in other.keys]
    if not all(fitting_names(*pair) for pair in pairs):
        return NEVER
    return max(_like_given_names(*pair) for pair in pairs) + _for_surname(pairs[0][0])


def _like_given_names(one: str, other: str) -> float:
    names = person_name(one).given, person_name(other).given
    if min(map(len, names)) == 1:
        return _INITIAL
    return _OTHER_MIDDLE_NAME if names[0] == names[1] else _NICKNAME
