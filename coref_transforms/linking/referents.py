"""Who is who within one document: its uses of names, grouped by whom they mean.

Full names come first, and each shorter one then goes to a bearer that the document has. Chains
only choose among names that fit each other, so one that wrongly holds two names joins nothing.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from coref_transforms.linking.countries import HOMES, are_same_home
from coref_transforms.linking.spellings import (
    ORGANIZATION,
    PERSON,
    PLACE,
    fitting_names,
    initials,
    person_name,
    shortenings,
    stem,
)
from coref_transforms.linking.uses import UNLISTED, Equation, Use
from coref_transforms.linking.vocabulary import ROYAL_TITLES

_SOLE_BEARER, _BY_CHAIN, _NEAREST = 0.95, 0.9, 0.6  # the confidence of each choice
_PREPOSITIONS = frozenset(["of", "on", "for"])
_NUMERAL = re.compile(r" [ivx]+$")
_KINDS_OF_TOWN = ("city", "town", "village", "township", "island")
_BEFORE_PLACES = ("lake", "mount", "mt", "river")
_MOST_BEARERS = 20  # of one short name, so that a list of a thousand Smiths takes linear time


@dataclass(slots=True, eq=False)
class Referent:
    """Someone or something that one document names."""

    name: Use  # the one by which other documents should know it
    kind: str
    uses: list[Use]
    home: str
    listed: int
    gender: int = 0  # by titles
    short_names: set[str] = field(default_factory=set)  # lone words that stand for it here


def find_referents(uses: list[Use], equations: list[Equation]) -> list[Referent]:
    """A use that is no name after all, such as a bare "the Commission", is in none of them."""
    groups: dict[tuple, list[Use]] = {}
    for use in uses:
        mark: object = use.kind == PERSON and " " in use.key
        if use.person and use.person.titles and not mark:  # Mr, Mrs and King Lee may be three
            is_royal = not ROYAL_TITLES.isdisjoint(use.person.titles)
            mark = "royal" if is_royal else use.person.gender
        groups.setdefault((use.key, mark, use.home, use.listed), []).append(use)

    cast = _Cast({_sought(same[0]) for same in groups.values()} | {key for key, *_ in groups})
    ordered = sorted(groups.values(), key=lambda same: (-same[0].key.count(" "), not same[0].home))
    lone = [same for same in ordered if " " not in same[0].key]
    for same in ordered[: len(ordered) - len(lone)]:
        cast.add_full(same)
    terms = cast.equate(equations)
    for same in lone:
        cast.add_lone(same, terms.get(same[0].key))
    return cast.finished()


class _Cast:
    def __init__(self, wanted: set[str]) -> None:
        self._wanted = wanted  # the names whose bearers will be sought
        self._referents: dict[Referent, None] = {}
        self._people: dict[str, list[Referent]] = {}  # by each word of their names
        self._things: dict[str, list[Referent]] = {}  # by each shortening of theirs
        self._of_use: dict[Use, Referent] = {}
        self._chains: set[tuple[Referent, int]] = set()
        self._listed: dict[int, Referent] = {}

    def finished(self) -> list[Referent]:
        for referent in self._referents:
            if referent.uses[1:]:
                referent.uses.sort(key=lambda use: use.start)
        return list(self._referents)

    def add_full(self, uses: list[Use]) -> None:
        first, kind = uses[0], _kind(uses)
        if kind == PERSON:
            people = self._bearers(self._people, person_name(first.key).family, first)
            bearers = [each for each in people if fitting_names(first.key, each.name.key)]
        else:
            things = self._bearers(self._things, first.key, first)
            things = things or self._bearers(self._things, stem(first.key), first)
            bearers = [each for each in things if self._may_shorten(each, uses, kind)]
        self._place(uses, bearers, kind)

    def equate(self, equations: list[Equation]) -> dict[str, Equation]:
        """Join the full names that the text equates. Return the equations of lone words."""
        terms = {}
        for equation in equations:
            if " " not in equation.short.key:
                terms[equation.short.key] = equation
                continue
            one, other = self._of_use.get(equation.full), self._of_use.get(equation.short)
            if not one or not other or one is other or other not in self._referents:
                continue
            is_alike = (one.kind == PERSON) == (other.kind == PERSON) or equation.is_local
            if is_alike and other.listed in (UNLISTED, one.listed):
                if other.name.start < one.name.start:  # such as a page's title
                    one.name = other.name
                del self._referents[other]
                self._attach(one, other.uses, _SOLE_BEARER)
                self._index(one, other.name)
        return terms

    def add_lone(self, uses: list[Use], equation: Equation | None) -> None:
        first, word = uses[0], uses[0].key
        defined = equation and self._of_use.get(equation.full)
        if equation and defined and first.listed in (UNLISTED, defined.listed):
            self._attach(defined, uses, _SOLE_BEARER, is_short=not equation.is_local)
            return
        people = [each for each in self._bearers(self._people, word, first) if _fits(each, first)]
        things = self._bearers(self._things, word, first)
        of_people, of_things = self._divide(uses, people, things)
        if of_people:
            self._place(of_people, people, PERSON)
        if of_things:
            kind = _kind(of_things, but=PERSON)
            bearers = [each for each in things if self._may_shorten(each, of_things, kind)]
            is_common = all(use.thing and use.thing.is_common for use in of_things)
            if bearers or not is_common:
                self._place(of_things, bearers, kind)

    def _divide(
        self, uses: list[Use], people: list[Referent], things: list[Referent]
    ) -> tuple[list[Use], list[Use]]:
        """A lone word's uses for people, and those for things. The encoder's types are noisy."""
        if not people:
            is_person = 2 * sum(use.kind == PERSON for use in uses) > len(uses) + 2 * bool(things)
            titled = [use for use in uses if not use.thing]
            return (uses, []) if is_person else (titled, [use for use in uses if use.thing])
        others = [
            use
            for use in uses
            if use.kind != PERSON and not any((each, use.chain) in self._chains for each in people)
        ]
        sure = sum(use.kind == PLACE or bool(use.thing and use.thing.kind) for use in others)
        if not things and not sure and (len(others) < 2 or 3 * len(others) < len(uses)):
            return uses, []
        chosen = set(others)
        return [use for use in uses if use not in chosen], others

    def _bearers(self, index: dict[str, list[Referent]], key: str, use: Use) -> list[Referent]:
        if key not in index:
            return []
        return [
            each
            for each in index[key]
            if each in self._referents
            and _aliases_allow(use, each)
            and (not use.home or not each.home or are_same_home(use.home, each.home))
        ]

    def _may_shorten(self, bearer: Referent, uses: list[Use], kind: str) -> bool:
        """ "Lockheed" may be Lockheed Martin, but "Singapore" is not Singapore Airlines."""
        first, full = uses[0], bearer.name.key
        if first.key == full:
            return True
        if first.key in HOMES or full in HOMES or (first.home and not bearer.home):
            return False
        if stem(first.key) == stem(full):
            return kind != PLACE or bearer.kind == PLACE
        if first.thing and first.thing.is_acronym and first.key in initials(full):
            return True
        is_chained = any((bearer, use.chain) in self._chains for use in uses)
        # A headline may have the short name before the text gives the full one.
        is_later = bearer.name.start < first.start or (
            first.is_in_headline and (not uses[1:] or bearer.name.start < uses[1].start)
        )
        is_common = bool(first.thing and first.thing.is_common)
        if full.endswith(f" {first.key}") and _PREPOSITIONS.isdisjoint(full.split()):
            if is_chained and kind == bearer.kind == PLACE:  # but Sydney is not North Sydney
                return is_common or full.removesuffix(f" {first.key}") in _BEFORE_PLACES
            if is_chained:
                return PLACE not in (kind, bearer.kind)
            if is_common or not first.key.replace(" ", "").isalpha():
                return is_later and first.key != "house"
            return is_later and kind == bearer.kind == ORGANIZATION
        if not full.startswith(f"{first.key} ") or kind != bearer.kind or not is_later:
            return False
        rest = full[len(first.key) + 1 :]
        if not rest.replace(" ", "").isalpha():  # a maker is not its product
            return False
        if kind == PLACE:  # nor a town its station
            return is_chained and (is_common or rest in _KINDS_OF_TOWN)
        return is_chained or (kind == ORGANIZATION and " " not in rest and not is_common)

    def _place(self, uses: list[Use], bearers: list[Referent], kind: str) -> None:
        first = uses[0]
        if first.listed in self._listed:
            bearers = [self._listed[first.listed]]
        if not bearers:
            referent = Referent(first, kind, [], first.home, first.listed)
            self._referents[referent] = None
            self._attach(referent, uses, 1.0)
            self._index(referent, first)
        elif not bearers[1:]:
            is_sure = first.key == bearers[0].name.key or first.listed != UNLISTED
            self._attach(bearers[0], uses, 1.0 if is_sure else _SOLE_BEARER)
            if " " in first.key:
                self._index(bearers[0], first)
                if kind == PERSON and _is_usual_name(first.key, bearers[0].name.key):
                    bearers[0].name = first
        else:
            for use, (bearer, confidence) in zip(
                uses, list(self._choose(uses, bearers)), strict=True
            ):
                self._attach(bearer, [use], confidence)

    def _choose(self, uses: list[Use], bearers: list[Referent]) -> Iterator[tuple[Referent, float]]:
        """The bearer in the use's own chain; of several or none, the one who was named last."""
        named = sorted((use.start, n) for n, each in enumerate(bearers) for use in each.uses)
        latest = {each: -each.name.start for each in bearers}  # until named, the next is nearest
        passed = 0
        for use in uses:
            while passed < len(named) and named[passed][0] < use.start:
                latest[bearers[named[passed][1]]] = named[passed][0]
                passed += 1
            chained = [each for each in bearers if (each, use.chain) in self._chains]
            best = max(chained or bearers, key=latest.__getitem__)
            yield best, _BY_CHAIN if len(chained) == 1 else _NEAREST

    def _attach(
        self, referent: Referent, uses: list[Use], confidence: float, is_short: bool = True
    ) -> None:
        first = uses[0]
        referent.uses += uses
        referent.home = max(referent.home, first.home, key=len)
        if first.listed != UNLISTED:
            referent.listed, self._listed[first.listed] = first.listed, referent
        if is_short and " " not in first.key and first.thing and not first.thing.is_common:
            referent.short_names.add(first.key)
        for use in uses:
            self._of_use[use], use.confidence = referent, confidence
            if use.chain >= 0:
                self._chains.add((referent, use.chain))
            if use.person and use.person.gender:
                referent.gender = use.person.gender

    def _index(self, referent: Referent, use: Use) -> None:
        is_person = referent.kind == PERSON
        index = self._people if is_person else self._things
        for key in self._wanted.intersection(
            use.key.split() if is_person else shortenings(use.key)
        ):
            bearers = index.setdefault(key, [])
            if len(bearers) < _MOST_BEARERS and referent not in bearers:
                bearers.append(referent)


def _aliases_allow(use: Use, bearer: Referent) -> bool:
    """If the user's "Bush" is George Bush, then a document's Jeb Bush does not become him."""
    if use.listed in (UNLISTED, bearer.listed):
        return True
    if bearer.listed != UNLISTED:
        return False
    name = bearer.name.key
    if bearer.kind == PERSON and use.listed_keys:
        return any(fitting_names(key, name) for key in use.listed_keys)
    return not use.listed_keys or stem(name) in map(stem, (use.key, *use.listed_keys))


def _is_usual_name(shorter: str, longer: str) -> bool:
    """Other documents will say Bill Clinton for William J. Clinton."""
    return person_name(shorter).given not in ("", person_name(longer).given)


def _sought(use: Use) -> str:
    return person_name(use.key).family if use.kind == PERSON else stem(use.key)


def _kind(uses: list[Use], but: str = "") -> str:
    if not uses[1:] and uses[0].kind != but:
        return uses[0].kind
    kinds = Counter(use.kind for use in uses if use.kind != but)
    return kinds.most_common(1)[0][0] if kinds else ORGANIZATION


def _fits(bearer: Referent, use: Use) -> bool:
    """ "Mrs Lee" is not Tom Lee, nor "King George" George Washington."""
    gender = use.person.gender if use.person else 0
    if use.person and not ROYAL_TITLES.isdisjoint(use.person.titles):
        name = bearer.name
        is_royal = name.person and not ROYAL_TITLES.isdisjoint(name.person.titles)
        if not is_royal and not _NUMERAL.search(name.key):
            return False
    return not gender or (bearer.gender or person_name(bearer.name.key).gender) in (0, gender)
