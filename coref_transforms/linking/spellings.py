"""What the words of a name say by themselves, read as a person's and as a thing's."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from coref_transforms.features.categories import Gender
from coref_transforms.features.lexicons import Lexicons
from coref_transforms.features.person_names import (
    GENDER_OF_CODE,
    GENERATIONS,
    PARTICLES,
    TITLES,
    PersonName,
    names_conflict,
)
from coref_transforms.linking import vocabulary as words_for
from coref_transforms.linking.countries import CONTINENTS, COUNTRIES, HOMES, NATIONALITIES
from coref_transforms.models.description import BUNDLED_MODEL, LEXICONS
from coref_transforms.names.spelling import (
    COMPANY_SUFFIXES,
    is_abbreviation,
    name_words,
    without_company_suffix,
)

Words = tuple[str, ...]

PERSON, PLACE, ORGANIZATION = "person", "place", "organization"

_REMEMBERED = 1 << 15
_VARIANTS = {"and": "&", "defence": "defense", "organisation": "organization", "centre": "center"}
_FIRM_WORDS = words_for.BODIES | words_for.LINES_OF_BUSINESS
_NEVER_SURNAMES = _FIRM_WORDS - {"church", "court", "bank"} | {"electric", "county", "airport"}
_LEADS = (
    words_for.OFFICES | words_for.BEFORE_OFFICES | NATIONALITIES.keys() | {*words_for.ROLES, "jr"}
)
_BEFORE_NAMES = (
    words_for.COMMON_NOUNS | words_for.BODIES | words_for.PORTFOLIOS | COMPANY_SUFFIXES | {"for"}
) - {"ab", "hall", "north", "park", "sa", "west"}
_MODEL = re.compile(r"(?=.{4})[a-z]+\d\w*")  # such as A380. A4 is too many things
_SMALL_WORDS = frozenset("of for on the de".split())
_NUMERALS = frozenset("ii iii iv vi vii viii ix".split())
_STORMS = frozenset("cyclone hurricane storm tropical typhoon".split())
_OF_AN_OFFICE = words_for.PORTFOLIOS | {"the", "&"}
_USUAL_PREFIXES = ("united states", "united kingdom")
_NATIONAL_KINDS = frozenset("air armed coast constitutional federal high national supreme".split())


class Thing(NamedTuple):
    key: str
    kind: str = ""  # where the words tell it
    is_firm: bool = False  # it ends in "Ltd" or the like
    home: str = ""  # the country that was taken off its front
    country_tokens: int = 0  # that name that country, where no adjective does
    is_acronym: bool = False
    is_common: bool = False  # such as "the Commission": no name, unless its document completes it
    is_national: bool = False  # such as "Supreme Court": each country has its own


class Person(NamedTuple):
    key: str  # "" for an office alone
    start: int  # of the name itself, in tokens
    employer: int  # the tokens that name one: 2 in "Acme Steel CEO Ann Lee"
    gender: int  # by the title
    titles: Words


@cache
def first_names() -> dict[str, str]:
    return Lexicons(BUNDLED_MODEL / LEXICONS).first_names


@cache
def person_nouns() -> frozenset[str]:
    listed = Lexicons(BUNDLED_MODEL / LEXICONS).person_nouns
    return frozenset([*listed, *words_for.OFFICES, *words_for.ROLES])


@lru_cache(maxsize=4 * _REMEMBERED)
def plain(word: str) -> str:
    """Without case, accents or punctuation. It is empty for a mark, and may be several words."""
    if word.isascii() and word.isalnum():
        return _VARIANTS.get(word := word.lower(), word)
    letters = (
        each for each in unicodedata.normalize("NFKD", word) if not 0x300 <= ord(each) < 0x370
    )
    return " ".join(name_words("".join(letters)))


def key_of(tokens: Words) -> str:
    return " ".join(filter(None, map(plain, tokens)))


@lru_cache(maxsize=_REMEMBERED)
def as_thing(tokens: Words, starts_with_adjective: bool = False) -> Thing | None:
    """None for what names no one thing, such as "Americans"."""
    key = key_of(tokens).removeprefix("the ")
    if key in COUNTRIES:
        return Thing(COUNTRIES[key], PLACE)
    if not key or key in NATIONALITIES or key.removesuffix("s") in NATIONALITIES:
        return None
    written = key.split()
    words = list(without_company_suffix(written))
    is_firm = len(words) < len(written)
    if is_firm and " ".join(words) in HOMES:
        words = written
    is_acronym = is_abbreviation(tokens[-1]) and tokens[-1].rstrip("s").isupper()
    home, words = _without_country(words, starts_with_adjective, is_acronym and not is_firm)
    if words[1:] and words[-2:] == ["international", "airport"] != words:
        del words[-2]
    if _MODEL.fullmatch(words[-1]):
        words[-1] = words[-1].removesuffix("s")
    if len(words) > 2 and words[0] in ("department", "ministry") and words[1] in ("of", "for"):
        words = [*words[2 + (words[2] == "the") :], words[0]]
    head = words[words.index("of") - 1] if "of" in words else words[-1]
    kind = ORGANIZATION if is_firm or head in _FIRM_WORDS else ""
    if not kind and len(words) > 1 and head in words_for.PLACE_NOUNS:
        kind = PLACE
    is_national = (
        words[-1] in words_for.NATIONAL_BODIES
        and (len(words) == 1 or words[-2] in words_for.PORTFOLIOS or words[-2] in _NATIONAL_KINDS)
        and len(words) <= 2
    )
    is_common = len(words) == 1 and not home and _is_common(words[0])
    is_acronym = len(words) == 1 and (is_acronym or tokens[0].isupper()) and words[0].isalpha()
    lengths = range(1, len(tokens)) if home else ()
    country = max((n for n in lengths if key_of(tokens[:n]) in COUNTRIES), default=0)
    return Thing(" ".join(words), kind, is_firm, home, country, is_acronym, is_common, is_national)


def _is_common(word: str) -> bool:
    return (
        word in words_for.COMMON_NOUNS
        or word in words_for.VAGUE_WORDS
        or word.removesuffix("s") in words_for.OFFICES
        or word in GENERATIONS
        or word.isdigit()
        or not word[1:]
    )


def _without_country(
    words: list[str], is_adjective: bool, is_acronym: bool
) -> tuple[str, list[str]]:
    """ "US Air Force" is an Air Force, but "US Airways" is no Airways."""
    for length in range(min(len(words) - 1, 3), 0, -1):
        prefix, rest = " ".join(words[:length]), words[length:]
        country = COUNTRIES.get(prefix) or NATIONALITIES.get(prefix)
        if not country or rest[0] in ("of", "&") or " ".join(words) in HOMES:
            continue
        if len(rest) == 1:
            is_apart = rest[0] in words_for.NATIONAL_BODIES or is_acronym
            is_apart |= is_adjective and rest[0] not in _FIRM_WORDS | words_for.COMMON_NOUNS
        else:
            is_usual = prefix in COUNTRIES and country in _USUAL_PREFIXES
            is_apart = is_usual or is_adjective or not words_for.NATIONAL_BODIES.isdisjoint(rest)
        return (country, rest) if is_apart and country not in CONTINENTS else ("", words)
    return "", words


@lru_cache(maxsize=_REMEMBERED)
def as_person(tokens: Words) -> Person | None:
    """None where the words are surely no person's name."""
    words = list(map(plain, tokens))
    last = max((n for n, word in enumerate(words) if word and word not in GENERATIONS), default=-1)
    if (
        words[0] in _STORMS
        or last < 0
        or words[last] in _NEVER_SURNAMES
        or "&" in words
        or words[last][-1].isdigit()
    ):
        return None
    offices = [n for n in range(last + 1) if words[n] in words_for.OFFICES]
    # The last word is the name even where it could be a title, as in Stephen King.
    if offices[-1:] == [last] and last and _is_surname(words[last], words[last - 1]):
        offices.pop()
    # And a first name may be one, as in Earl Warren.
    if offices[-1:] == [last - 1] and words[last - 1] == "earl":
        offices.pop()
    start = offices[-1] + 1 if offices else 0
    while start <= last and not words[start]:
        start += 1
    if offices and words[start : start + 1] in (["of"], ["for"]):  # Secretary of State
        start += 1
        while start <= last and words[start] in _OF_AN_OFFICE:
            start += 1
    while start < last and _is_lead(words[start], last - start):
        start += 1
    start = _after_common_words(words, start, last)
    employer = offices[0] if offices else 0
    while employer and (words[employer - 1] in words_for.BEFORE_OFFICES or not words[employer - 1]):
        if words[employer - 1] == "house" and employer > 1:
            break
        employer -= 1
    titles = tuple(word for word in words[employer:start] if word)
    gender = next((TITLES[title] for title in reversed(titles) if TITLES.get(title)), 0)
    key = key_of(tokens[start:]) if start <= last else ""
    return None if "of" in key.split() else Person(key, start, employer, gender, titles)


def _after_common_words(words: list[str], start: int, last: int) -> int:
    """Where the name begins in "Air Force Ann Lee" and "Mission Specialists Ann Lee"."""
    if last - start < 2 or words[start] in first_names():
        return start
    for place in range(start + 1, last):
        if words[place] in first_names() and words[place] not in _BEFORE_NAMES:
            before = words[place - 1].removesuffix("s")
            if before in _LEADS or before in person_nouns():
                return place
            return start if _BEFORE_NAMES.isdisjoint(words[start:place]) else place
    return start


def _is_surname(office: str, before: str) -> bool:
    if before in words_for.COURTESIES:  # Mr King has one, and Mr Speaker has none
        return office in words_for.OFFICES_AS_SURNAMES
    return len(before) == 1 or (before in first_names() and before not in _LEADS)


def _is_lead(word: str, words_after: int) -> bool:
    """A word before a name, as in "Democrat Ann Lee"."""
    return not word or (word in _LEADS and (words_after > 1 or word not in first_names()))


@lru_cache(maxsize=_REMEMBERED)
def person_name(key: str) -> PersonName:
    """A lone word counts as a surname."""
    words = key.split()
    generation = words.pop() if len(words) > 1 and words[-1] in GENERATIONS else ""
    *before, family = words
    before = [word for n, word in enumerate(before) if word not in PARTICLES or not n]
    if before and before[0] in PARTICLES and before[0] not in ("al", "della", "di"):
        del before[0]
    given = before[0] if before else ""
    gender = GENDER_OF_CODE.get(first_names().get(given, "").lower(), Gender.UNKNOWN)
    return PersonName(given, family, gender, "", before[1][0] if before[1:] else "", generation)


def fitting_names(one: str, other: str) -> bool:
    """Whether one person can bear these two full names. Elizabeth II has no other."""
    mine, theirs = person_name(one), person_name(other)
    if one == other:
        return True
    shorter, longer = sorted((one, other), key=len)
    if longer.endswith(f" {shorter}") and not mine.generation:  # Gary Gygax, Ernest Gary Gygax
        return True
    if not mine.given or not theirs.given:
        return False
    # A nickname's gender says little: Chris, Pat and Sam are anyone's.
    return not names_conflict(mine._replace(gender=0), theirs)


@lru_cache(maxsize=_REMEMBERED)
def stem(key: str) -> str:
    """What is left of a thing's name without its line of business; of a model's, its number."""
    words = key.split()
    if _MODEL.fullmatch(words[-1]):
        return words[-1]
    if not words[-1].isalpha():
        return key.removesuffix("s")
    while words[1:] and (words[-1] in words_for.LINES_OF_BUSINESS or words[-1] == "index"):
        words.pop()
    shorter = " ".join(words)
    is_vague = shorter in HOMES or shorter in words_for.VAGUE_STEMS or words[-1] in ("of", "&")
    return key if is_vague else shorter


def initials(key: str) -> tuple[str, str]:
    """With and without its small words: "doj" and "dj". A numeral stays whole: "wwii"."""
    words = [word for word in key.split() if word != "&"]
    letters = [word if word in _NUMERALS else word[0] for word in words]
    main = (own for own, word in zip(letters, words, strict=True) if word not in _SMALL_WORDS)
    return "".join(letters), "".join(main)


@lru_cache(maxsize=_REMEMBERED)
def shortenings(key: str) -> tuple[str, ...]:
    """All that may stand for a thing's name: itself, its stem, initials, beginnings and endings."""
    if " " not in key:
        return (key,)
    cuts = [place for place, letter in enumerate(key) if letter == " "]
    return key, stem(key), *initials(key), *[key[:n] for n in cuts], *[key[n + 1 :] for n in cuts]
