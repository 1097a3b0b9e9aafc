"""From a batch of an archive's records to their referents' profiles and mentions."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from coref_transforms.features.categories import Gender
from coref_transforms.features.pronouns import PRONOUNS
from coref_transforms.linking import profiles
from coref_transforms.linking import vocabulary as words_for
from coref_transforms.linking.countries import (
    CONTINENTS,
    COUNTRIES,
    HOMES,
    NATIONALITIES,
    country_of,
)
from coref_transforms.linking.descriptions import Describer
from coref_transforms.linking.profiles import GUESSED, REPEATED, TOLD, Profile
from coref_transforms.linking.referents import Referent, find_referents
from coref_transforms.linking.spellings import (
    ORGANIZATION,
    PERSON,
    PLACE,
    person_name,
    person_nouns,
    plain,
)
from coref_transforms.linking.spotting import find_runs, topics, word_flags
from coref_transforms.linking.tokens import ChainMention, Tokens
from coref_transforms.linking.usage import speaks_of_a_firm
from coref_transforms.linking.uses import UNLISTED, Use, find_uses
from coref_transforms.names import Aliases

_LEADING_NAMES = 6  # of a document, which are in the context of all its referents
_NEIGHBOURS = 3  # on each side of a person's first use
_MOST_DESCRIBED = 8  # uses of a referent, the first ones
_SURELY_A_PERSON = 3  # pronouns and descriptions
_MIXED_CHAIN = 0.6  # the confidence that a pronoun means the last name of a chain that has several
_OF_PEOPLE = {*"he him his she her i".split(), *words_for.ROLES, *words_for.OFFICES}
_ORIGINS = {
    word: home for word, home in (COUNTRIES | NATIONALITIES).items() if home not in CONTINENTS
}
_COURTESIES = {profiles.ROLE + each for each in words_for.COURTESIES}
_KIND_OF_NOUN = dict.fromkeys(words_for.FIRM_NOUNS, ORGANIZATION)
_KIND_OF_NOUN |= dict.fromkeys(words_for.PLACE_NOUNS, PLACE)


class Mention(NamedTuple):
    start: int
    end: int
    chain: int | None
    confidence: float  # that it means this referent
    spelling: str  # of the name in it; empty for a pronoun or a description


class Sighting(NamedTuple):
    """One referent of one document."""

    profile: Profile
    context: str  # words parted by "|"
    name: str
    descriptions: list[str]
    mentions: list[Mention]


def sight(
    batch: pa.RecordBatch, aliases: Aliases | None
) -> Iterator[tuple[str, str, list[Sighting]]]:
    """Each document's id, text and sightings. They depend on no other document."""
    tokens = Tokens(batch)
    flags = word_flags(tokens)
    runs = find_runs(tokens, flags)
    describer = Describer(tokens, runs)
    cuts = np.searchsorted([run.start for run in runs], tokens.bounds).tolist()
    for number, (topic, mentions) in enumerate(
        zip(topics(tokens, flags), tokens.chain_mentions(), strict=True)
    ):
        own = runs[cuts[number] : cuts[number + 1]]
        uses, equations = find_uses(tokens, number, own, mentions, aliases)
        document = _Document(tokens, number, describer, find_referents(uses, equations), topic)
        yield tokens.ids[number], tokens.texts[number], document.sightings(mentions)


class _Document:
    def __init__(
        self,
        tokens: Tokens,
        number: int,
        describer: Describer,
        referents: list[Referent],
        topic: str,
    ) -> None:
        self._words, self._lists, self._text = tokens.words, tokens.lists, tokens.texts[number]
        self._tokens, self._describer, self._topic = tokens, describer, topic
        self._firms = {r.name.key for r in referents if r.name.thing and r.name.thing.is_firm}
        self._referents = sorted(referents, key=lambda each: each.uses[0].start)
        self._clues = list(map(_clue, self._referents))
        by_weight = sorted(range(len(referents)), key=lambda n: -len(self._referents[n].uses))
        self._leading = [self._clues[n] for n in by_weight[:_LEADING_NAMES]]

        countries = Counter[str]()
        for each in self._referents:
            if (home := each.home or HOMES.get(each.name.key)) and home not in CONTINENTS:
                countries[country_of(home)] += len(each.uses)
        self._setting = countries.most_common(1)[0][0] if countries else ""
        if self._setting:
            self._leading.append(profiles.SETTING + self._setting)

    def sightings(self, mentions: list[ChainMention]) -> list[Sighting]:
        followers = self._followers(mentions)
        return [
            self._sighting(number, referent, followers.get(referent, []))
            for number, referent in enumerate(self._referents)
        ]

    def _followers(
        self, mentions: list[ChainMention]
    ) -> dict[Referent, list[tuple[ChainMention, float]]]:
        """A chain's pronouns and descriptions go to the last name before them, or to its first."""
        named: dict[int, list[tuple[int, Use, Referent]]] = {}
        for referent in self._referents:
            for use in referent.uses:
                if use.mention:
                    named.setdefault(use.chain, []).append((use.start, use, referent))
        taken: set[ChainMention | None] = set()
        mixed = set()
        for chain, names in named.items():
            names.sort(key=lambda name: name[0])
            taken.update(use.mention for _, use, _ in names)
            if any(referent is not names[0][2] for _, _, referent in names):
                mixed.add(chain)
        followers: dict[Referent, list[tuple[ChainMention, float]]] = {}
        for mention in mentions:
            if mention.chain in named and mention not in taken:
                names = named[mention.chain]
                before = bisect_left(names, mention.token_start, key=lambda name: name[0])
                _, use, referent = names[max(before - 1, 0)]
                doubt = _MIXED_CHAIN if mention.chain in mixed else 1.0
                confidence = mention.confidence * use.confidence * doubt
                followers.setdefault(referent, []).append((mention, confidence))
        return followers

    def _sighting(
        self, number: int, referent: Referent, followers: list[tuple[ChainMention, float]]
    ) -> Sighting:
        starts, ends, name = self._lists.starts, self._lists.ends, referent.name
        mentions = [
            Mention(
                *(
                    use.mention[:2]
                    if use.mention
                    else (starts[use.run.start], ends[use.run.end - 1])
                ),
                use.chain if use.mention else None,
                use.confidence,
                self._written(use.start, use.run.end),
            )
            for use in referent.uses
        ]
        mentions += [Mention(m.start, m.end, m.chain, sure, "") for m, sure in followers]
        is_person = referent.kind == PERSON
        spans = [
            span
            for use in referent.uses[:_MOST_DESCRIBED]
            if (span := self._describer.phrase(use.run, use.start, is_person))
        ]
        nouns = [plain(self._words[span.noun]) for span in spans]
        heads = [plain(self._words[m.head]) for m, sure in followers if sure > _MIXED_CHAIN]
        if is_person and self._is_a_firm(referent, nouns + heads):
            is_person, referent.kind, heads = False, ORGANIZATION, ["firm"]
        if is_person:
            spans = [
                span for span, noun in zip(spans, nouns, strict=True) if noun in person_nouns()
            ]
            said = [plain(word) for start, end, _ in spans for word in self._words[start:end]]
            profile, context = self._person(number, referent, said, heads)
            context += [profiles.ROLE + plain(self._words[span.noun]) for span in spans]
        else:
            profile, context = self._thing(referent, nouns + heads)
        descriptions = list(dict.fromkeys(self._written(start, end) for start, end, _ in spans))
        own = self._clues[number]
        clues = "|".join(sorted(set(context) - _COURTESIES - {own}))
        return Sighting(
            profile, clues, self._written(name.start, name.run.end), descriptions, mentions
        )

    def _is_a_firm(self, referent: Referent, nouns: list[str]) -> bool:
        """The encoder takes many for people, as in "the airline Aer Lingus"."""
        uses = referent.uses[:_MOST_DESCRIBED]
        if any(use.person and use.person.titles for use in referent.uses):
            return False
        of_people = sum(noun in _OF_PEOPLE for noun in nouns)
        if of_people >= _SURELY_A_PERSON:
            return False
        of_firms = sum(noun in words_for.FIRM_NOUNS for noun in nouns)
        of_firms += sum(speaks_of_a_firm(self._tokens, use.run) for use in uses)
        return of_firms + (referent.name.key in self._firms) > of_people

    def _person(
        self, number: int, referent: Referent, said: list[str], heads: list[str]
    ) -> tuple[Profile, list[str]]:
        key, uses = referent.name.key, referent.uses[:_MOST_DESCRIBED]
        genders = [PRONOUNS[word].gender for word in heads if word in PRONOUNS]
        men, women = genders.count(Gender.MALE), genders.count(Gender.FEMALE)
        gender = (
            referent.gender or Gender.MALE * (men > 2 * women) or Gender.FEMALE * (women > 2 * men)
        )
        roles = [word for word in (*said, *heads) if word in words_for.ROLES]
        fields = {words_for.ROLES[role] for role in roles}
        fields |= {words_for.TRADES[word] for word in said if word in words_for.TRADES}
        offices = [word for word in said if word in words_for.OFFICES]
        is_known = " " in key and person_name(key).gender
        pairs = map(" ".join, pairwise(said))
        home = next((_ORIGINS[each] for each in (*pairs, *said) if each in _ORIGINS), "")
        if "president" in said and not fields and (home or len(set(said)) == 1):
            fields.add("politics")
        profile = Profile(
            key,
            PERSON,
            TOLD if gender or roles or offices else REPEATED if is_known else GUESSED,
            home,
            _listed(referent),
            "",
            " ".join(sorted(referent.short_names.difference(key.split()))),
            str(gender or ""),
            next(filter(None, (self._describer.birth_year(use.run) for use in uses)), ""),
            " ".join(sorted(fields)),
            self._topic,
        )
        near = self._clues[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1]
        near += [profiles.COUNTRY + home] * bool(home)
        return profile, [*self._leading, *near, *(profiles.ROLE + each for each in roles + offices)]

    def _thing(self, referent: Referent, nouns: list[str]) -> tuple[Profile, list[str]]:
        key, kind, uses = referent.name.key, referent.kind, referent.uses
        thing, home = referent.name.thing, referent.home
        if key in COUNTRIES:
            return Profile(key, PLACE, TOLD, "", _listed(referent), "", ""), []
        is_told = any(use.thing and use.thing.kind == kind for use in uses) or bool(home)
        is_told = is_told or kind in map(_KIND_OF_NOUN.get, nouns)
        is_repeated = sum(use.kind == kind for use in uses) > 1
        form = ""
        if thing and thing.is_national:
            form, home = "national", home or self._setting
        elif thing and thing.is_acronym:
            form = "acronym"
        profile = Profile(
            key,
            kind,
            TOLD if is_told else REPEATED if is_repeated else GUESSED,
            home,
            _listed(referent),
            form,
            " ".join(sorted(referent.short_names - {key})),
        )
        is_plain = kind == PLACE and " " in key
        return profile, [] if is_plain else self._leading

    def _written(self, start: int, end: int) -> str:
        text = self._text[self._lists.starts[start] : self._lists.ends[end - 1]]
        return " ".join(text.split()) if end > start + 1 else text


def _listed(referent: Referent) -> str:
    return "" if referent.listed == UNLISTED else str(referent.listed)


def _clue(referent: Referent) -> str:
    """What it adds to the contexts of others. A person counts by surname, as texts call them."""
    key = referent.name.key
    if referent.kind == PERSON:
        return profiles.NAME + person_name(key).family
    if key in COUNTRIES:
        return profiles.COUNTRY + key
    return (profiles.TOWN if referent.kind == PLACE else profiles.NAME) + key
