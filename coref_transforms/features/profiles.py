"""What each mention's own words say of its referent: kind, gender, number and so on."""

from __future__ import annotations

from dataclasses import dataclass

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
)
from coref_transforms.features.lexicons import Lexicons
from coref_transforms.features.person_names import (
    GENDER_OF_CODE,
    TITLES,
    PersonName,
    parse_person_names,
)
from coref_transforms.features.pronouns import DETERMINERS, POSSESSIVE_ENDINGS, PRONOUNS
from schemas.analysis import ENTITY_TYPE, RELATION, TAG, Analysis
from schemas.clustering import Mentions
from schemas.document import Span

_NAME_TAGS = frozenset([TAG["NNP"], TAG["NNPS"]])
_PLURAL_TAGS = frozenset([TAG["NNS"], TAG["NNPS"]])
_PERSON, _ORGANIZATION = ENTITY_TYPE["person"], ENTITY_TYPE["organization"]
_LIVING = (_PERSON, ENTITY_TYPE["animal"])
_ASIDES = frozenset([",", "(", "[", "--", "—", "–", ":", ";", "who", "which", "whose", "whom"])
_DEFINITE = (Determiner.THE, Determiner.DEMONSTRATIVE, Determiner.POSSESSIVE)
_PARTICLES = frozenset("de da di du del della la le van von der den bin ibn al el".split())
_COURTESY_TITLES = ("mr", "mrs", "ms", "miss", "sir")
_CONJ, _APPOS = RELATION["conj"], RELATION["appos"]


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


def profile_mentions(analysis: Analysis, mentions: Mentions, lexicons: Lexicons) -> Profiles:
    lower = [word.lower() for word in analysis.words]
    tags = analysis.tags.tolist()
    first_conjunct = _first_dependents(analysis, analysis.relations == _CONJ)
    is_apposed_name = (analysis.relations == _APPOS) & np.isin(analysis.tags, list(_NAME_TAGS))
    apposed_name = _first_dependents(analysis, is_apposed_name)
    name_spans: dict[int, Span] = {}
    rows, all_words, head_words = [], [], []
    texts: list[tuple[str, ...]] = []
    names: list[tuple[str, ...]] = []
    people: list[tuple[str, ...] | None] = []
    for (start, end), head, entity in zip(
        mentions.spans.tolist(),
        mentions.heads.tolist(),
        analysis.entity_types[mentions.heads].tolist(),
        strict=True,
    ):
        end -= end - 1 > head and lower[end - 1] in POSSESSIVE_ENDINGS
        word = lower[head]
        all_words.append(tuple(lower[start:end]))
        is_coordination = head < first_conjunct.get(head, -1) < end
        entry = PRONOUNS.get(word) if not is_coordination else None
        if entry and not (tags[head] in _NAME_TAGS and analysis.words[head].isupper()):
            is_person = entry.animacy == Animacy.ANIMATE
            facts = entry.gender, entry.number, entry.animacy, entry.person, is_person * _PERSON
            rows.append((Kind.PRONOUN, *facts, entry.family, Determiner.BARE, False, end))
            texts.append((word,))
            head_words.append("")
            names.append(())
            people.append(None)
            continue

        core_end = end
        if not is_coordination:
            core_end = next((i for i in range(head + 1, end) if lower[i] in _ASIDES), end)
        determiner = DETERMINERS.get(lower[start], Determiner.BARE) if start < head else 0
        if not determiner and not POSSESSIVE_ENDINGS.isdisjoint(lower[start:head]):
            determiner = Determiner.POSSESSIVE
        has_article = determiner in (
            Determiner.THE,
            Determiner.DEMONSTRATIVE,
            Determiner.INDEFINITE,
        )
        texts.append(tuple(lower[start + has_article : core_end]))
        name: tuple[str, ...] = ()
        noun = word
        # "Her brother, Tobias" is a name too.
        named = head if tags[head] in _NAME_TAGS else apposed_name.get(head, end)
        if head <= named < end and not is_coordination:
            first, last = _name_run(
                analysis, tags, start if named == head else head + 1, named, end
            )
            name_spans[len(rows)] = first, last
            name = tuple(each.replace(".", "") for each in lower[first:last])
            word = lower[last - 1]
        names.append(name)
        people.append(name if entity == _PERSON and tags[head] not in _PLURAL_TAGS else None)
        head_words.append(word + "&" * is_coordination)

        is_plural = is_coordination or tags[head] in _PLURAL_TAGS
        code = lexicons.noun_genders.get(noun, "")
        if not entity:
            is_person = word in lexicons.person_nouns or code in ("m", "f", "a")
            entity = is_person * _PERSON
        gender = Gender.UNKNOWN
        if entity == _PERSON and not is_plural:
            code = lexicons.person_nouns.get(noun, code) if named != head else ""
            gender = GENDER_OF_CODE.get(code, 0) if code != "n" else 0
        elif entity not in _LIVING and not is_plural and (entity or code == "n"):
            gender = Gender.NEUTER
        number = Number.PLURAL if is_plural else Number.SINGULAR
        if entity == _ORGANIZATION and not is_coordination:
            number = Number.UNKNOWN  # a team is "it" or "they"
        animacy = Animacy.ANIMATE if entity == _PERSON else Animacy.INANIMATE
        if not entity or entity in (_ORGANIZATION, ENTITY_TYPE["animal"]):
            animacy = Animacy.UNKNOWN
        kind = Kind.NAME if name else Kind.DEFINITE if determiner in _DEFINITE else Kind.OTHER
        facts = gender, number, animacy, Person.THIRD, entity
        rows.append((kind, *facts, 0, determiner, is_coordination, core_end))

    columns = np.array(rows, np.intp).reshape(-1, 10).T
    person_names = parse_person_names(people, lexicons)
    for row, person in enumerate(person_names):
        if person:
            columns[1, row] = columns[1, row] or person.gender
            *before, last_word = names[row]
            names[row] = (*(each for each in before if each not in TITLES), last_word)
    return Profiles(
        kind=columns[0],
        gender=columns[1],
        number=columns[2],
        animacy=columns[3],
        person=columns[4],
        semantic_type=columns[5],
        pronoun=columns[6],
        determiner=columns[7],
        is_coordination=columns[8] > 0,
        core_end=columns[9],
        words=all_words,
        texts=texts,
        head_words=head_words,
        names=names,
        name_spans=name_spans,
        person_names=person_names,
    )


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
        fits = not word.islower() or words[head].islower() or word in _PARTICLES
        return word == "-" or (tags[token] in _NAME_TAGS and fits)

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
