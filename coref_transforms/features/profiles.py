"""What each mention's own words say of its referent: kind, gender, number and so on."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from coref_transforms.features.categories import (
    Animacy,
    Determiner,
    Flags,
    Gender,
    Indices,
    Kind,
    Number,
    Person,
    Pronoun,
)
from coref_transforms.features.lexicons import Lexicons
from coref_transforms.features.person_names import (
    GENDER_OF_CODE,
    PARTICLES,
    TITLES,
    PersonName,
    parse_person_names,
)
from coref_transforms.features.pronouns import DETERMINERS, POSSESSIVE_ENDINGS, PRONOUNS
from schemas.analysis import ENTITY_TYPE, NAME_TAGS, RELATION, TAG, Analysis
from schemas.clustering import Mentions
from schemas.document import Span

_PLURAL_TAGS = frozenset([TAG["NNS"], TAG["NNPS"]])
_PERSON, _ORGANIZATION = ENTITY_TYPE["person"], ENTITY_TYPE["organization"]
_LIVING = (_PERSON, ENTITY_TYPE["animal"])
_ASIDES = frozenset([",", "(", "[", "--", "—", "–", ":", ";", "who", "which", "whose", "whom"])
_DEFINITE = (Determiner.THE, Determiner.DEMONSTRATIVE, Determiner.POSSESSIVE)
_ARTICLES = (Determiner.THE, Determiner.DEMONSTRATIVE, Determiner.INDEFINITE)
_COURTESY_TITLES = ("mr", "mrs", "ms", "miss", "sir")
_CONJ, _APPOS = RELATION["conj"], RELATION["appos"]
_NUMERAL = re.compile(r"[ivx]+\W*")
_NUMBERS = 10  # fields of a _Profile


@dataclass
class Profiles:
    """One entry a mention. MentionTable explains each."""

    kind: Indices
    gender: Indices
    number: Indices
    animacy: Indices
    person: Indices
    semantic_type: Indices
    pronoun: Indices
    determiner: Indices
    is_coordination: Flags
    core_end: Indices
    words: list[tuple[str, ...]]
    texts: list[tuple[str, ...]]
    head_words: list[str]
    names: list[tuple[str, ...]]
    name_spans: dict[int, Span]  # by mention
    person_names: list[PersonName | None]


class _Profile(NamedTuple):
    """One row of Profiles. The numbers come first."""

    kind: int
    gender: int
    number: int
    animacy: int
    person: int
    semantic_type: int
    pronoun: int
    determiner: int
    is_coordination: bool
    core_end: int
    words: tuple[str, ...]
    text: tuple[str, ...]
    head_word: str = ""
    name: tuple[str, ...] = ()
    name_span: Span | None = None
    names_a_person: bool = False


def profile_mentions(analysis: Analysis, mentions: Mentions, lexicons: Lexicons) -> Profiles:
    entities = analysis.entity_types[mentions.heads].tolist()
    profile = _Profiler(analysis, lexicons).profile
    rows = list(map(profile, mentions.spans.tolist(), mentions.heads.tolist(), entities))
    numbers = np.array([*islice(zip(*rows, strict=True), _NUMBERS)], np.intp).reshape(_NUMBERS, -1)
    columns: dict[str, Any] = dict(zip(_Profile._fields, numbers, strict=False))
    columns["is_coordination"] = columns["is_coordination"] > 0

    names = [row.name for row in rows]
    people = parse_person_names([r.name if r.names_a_person else None for r in rows], lexicons)
    for index, person in enumerate(people):
        if person:
            columns["gender"][index] = rows[index].gender or person.gender
            *before, last_word = names[index]
            names[index] = (*(each for each in before if each not in TITLES), last_word)
    return Profiles(
        **columns,
        words=[row.words for row in rows],
        texts=[row.text for row in rows],
        head_words=[row.head_word for row in rows],
        names=names,
        name_spans={index: row.name_span for index, row in enumerate(rows) if row.name_span},
        person_names=people,
    )


class _Profiler:
    def __init__(self, analysis: Analysis, lexicons: Lexicons) -> None:
        self._analysis, self._lexicons = analysis, lexicons
        self._lower = list(map(str.lower, analysis.words))
        self._tags: list[int] = analysis.tags.tolist()
        self._first_conjunct = _first_dependents(analysis, analysis.relations == _CONJ)
        is_name = (analysis.tags == TAG["NNP"]) | (analysis.tags == TAG["NNPS"])
        self._apposed_name = _first_dependents(analysis, is_name & (analysis.relations == _APPOS))

    def profile(self, span: list[int], head: int, entity: int) -> _Profile:
        (start, end), word = span, self._lower[head]
        end -= end - 1 > head and self._lower[end - 1] in POSSESSIVE_ENDINGS
        is_coordination = head < self._first_conjunct.get(head, -1) < end
        entry = None if is_coordination else PRONOUNS.get(word)
        if not entry or (self._tags[head] in NAME_TAGS and self._analysis.words[head].isupper()):
            return self._noun_phrase(start, head, end, entity, is_coordination)
        entity = _PERSON * (entry.animacy == Animacy.ANIMATE)
        facts = entry.gender, entry.number, entry.animacy, entry.person, entity, entry.family
        words = tuple(self._lower[start:end])
        return _Profile(Kind.PRONOUN, *facts, Determiner.BARE, False, end, words, (word,))

    def _noun_phrase(
        self, start: int, head: int, end: int, entity: int, is_coordination: bool
    ) -> _Profile:
        lower, tag = self._lower, self._tags[head]
        core_end = end
        if end > head + 1 and not is_coordination:
            core_end = next((i for i in range(head + 1, end) if lower[i] in _ASIDES), end)
        determiner = DETERMINERS.get(lower[start], Determiner.BARE) if start < head else 0
        if not determiner and not POSSESSIVE_ENDINGS.isdisjoint(lower[start:head]):
            determiner = Determiner.POSSESSIVE

        # "Her brother, Tobias" is a name too.
        named = head if tag in NAME_TAGS else self._apposed_name.get(head, end)
        name: tuple[str, ...] = ()
        word, name_span = lower[head], None
        if head <= named < end and not is_coordination:
            first = start if named == head else head + 1
            name_span = _name_run(self._analysis, self._tags, first, named, end)
            if entity == _PERSON and name_span[1] - name_span[0] > 2:
                name_span = self._without_office(*name_span), name_span[1]
            name = tuple([each.replace(".", "") for each in lower[slice(*name_span)]])
            word = lower[name_span[1] - 1]
        names_a_person = entity == _PERSON and tag not in _PLURAL_TAGS

        code = self._lexicons.noun_genders.get(lower[head], "")
        if not entity and (word in self._lexicons.person_nouns or code in ("m", "f", "a")):
            entity = _PERSON
        if entity == _PERSON:
            code = "" if named == head else self._lexicons.person_nouns.get(lower[head], code)
        return _Profile(
            Kind.NAME if name else Kind.DEFINITE if determiner in _DEFINITE else Kind.OTHER,
            *_noun_properties(entity, code, tag in _PLURAL_TAGS, is_coordination),
            Person.THIRD,
            entity,
            Pronoun.NONE,
            determiner,
            is_coordination,
            core_end,
            tuple(lower[start:end]),
            tuple(lower[start + (determiner in _ARTICLES) : core_end]),
            word + "&" * is_coordination,
            name,
            name_span,
            names_a_person,
        )

    def _without_office(self, first: int, last: int) -> int:
        """Where a name starts, after "Goalkeeper" or the "State" of "Secretary of State"."""
        lower, lexicons = self._lower, self._lexicons
        last -= bool(_NUMERAL.fullmatch(lower[last - 1]))  # a ruler is known by the title
        for given in range(first, last - 1):
            word = lower[given]
            if word in lexicons.first_names and word not in TITLES and word not in PARTICLES:
                break
        else:
            given = first + (lower[first - 1] == "of" and lower[first - 2] in TITLES)
        before = lower[given - 1]
        return (
            given if given > first and before not in TITLES and lexicons.senses(before) else first
        )


@cache
def _noun_properties(
    entity: int, code: str, is_plural: bool, is_coordination: bool
) -> tuple[int, int, int]:
    """Gender, number and animacy. `code` is the gender that the lexicons give the noun."""
    is_plural |= is_coordination
    gender = Gender.UNKNOWN
    if entity == _PERSON and not is_plural and code != "n":
        gender = GENDER_OF_CODE.get(code, Gender.UNKNOWN)
    elif entity not in _LIVING and not is_plural and (entity or code == "n"):
        gender = Gender.NEUTER
    number = Number.PLURAL if is_plural else Number.SINGULAR
    if entity == _ORGANIZATION and not is_coordination:
        number = Number.UNKNOWN  # a team is "it" or "they"
    animacy = Animacy.ANIMATE if entity == _PERSON else Animacy.INANIMATE
    if not entity or entity in (_ORGANIZATION, ENTITY_TYPE["animal"]):
        animacy = Animacy.UNKNOWN
    return gender, number, animacy


def _first_dependents(analysis: Analysis, chosen: Flags) -> dict[int, int]:
    tokens = np.flatnonzero(chosen)[::-1]
    return dict(zip(analysis.heads[tokens].tolist(), tokens.tolist(), strict=True))


def _name_run(analysis: Analysis, tags: list[int], start: int, head: int, end: int) -> Span:
    """The proper nouns around the head, with any hyphens between them.

    One mistagged word would give someone a false surname, so letter case must agree too.
    """
    words = analysis.words

    def belongs(token: int) -> bool:
        word = words[token]
        fits = not word.islower() or words[head].islower() or word in PARTICLES
        return word == "-" or (tags[token] in NAME_TAGS and fits)

    def starts_another(token: int) -> bool:
        return words[token].lower().rstrip(".") in _COURTESY_TITLES

    first, last = head, head + 1
    while first > start and belongs(first - 1) and not starts_another(first):
        first -= 1
    while last < end and belongs(last) and not starts_another(last):
        last += 1
    return first + (words[first] == "-" and first < head), last - (
        words[last - 1] == "-" and last - 1 > head
    )
