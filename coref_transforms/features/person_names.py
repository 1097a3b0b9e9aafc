"""The parts of people's names, by which Jane Smith is told from Jason Smith.

Nothing here depends on a document: names come as their words, in lower case and without dots.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from coref_transforms.features.categories import Gender
from coref_transforms.features.lexicons import Lexicons
from coref_transforms.names.given import is_nickname, same_given_name

TITLES = {
    title: gender
    for titles, gender in (
        ("mr sir lord king prince duke count earl uncle father brother master pope", Gender.MALE),
        ("monsieur herr señor signor mister baron marquis viscount sheikh", Gender.MALE),
        ("mrs ms miss lady madam madame mme dame queen princess duchess countess", Gender.FEMALE),
        ("aunt mother sister mademoiselle frau señora signora mistress auntie", Gender.FEMALE),
        ("baroness marchioness contessa fraulein fräulein señorita signorina mlle", Gender.FEMALE),
        ("granny grandma grandmother grandmamma", Gender.FEMALE),
        ("grandpa grandfather grandpapa", Gender.MALE),
        ("dr doctor prof professor president minister senator sen rep representative", 0),
        ("gov governor mayor judge justice captain capt colonel col general gen major", 0),
        ("lieutenant lt sergeant sgt admiral rev reverend bishop chancellor secretary", 0),
        ("chairman director coach officer inspector detective saint st cousin dear", 0),
        ("comrade councillor councilor treasurer ambassador commissioner constable nurse", 0),
        ("superintendent sheriff commander corporal rabbi pastor archbishop cardinal ceo", 0),
        ("chairwoman spokesman spokeswoman congressman congresswoman premier mx old poor", 0),
    )
    for title in titles.split()
}
GENDER_OF_CODE = {"m": Gender.MALE, "f": Gender.FEMALE, "n": Gender.NEUTER}
PARTICLES = frozenset("de da di du del della la le van von der den bin ibn al el".split())
MARRIED = frozenset("mrs madame mme frau señora signora".split())
UNMARRIED = frozenset("miss mademoiselle mlle fraulein fräulein señorita signorina".split())

_BEFORE_FIRST_NAMES = frozenset(
    "sir dame king queen prince princess pope aunt auntie uncle".split()
)
GENERATIONS = frozenset("jr sr ii iii iv".split())
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")  # without a dash or mark that clings to it
_STRAY = 10
_LONGEST_NICKNAME = 5
_SUFFIXES = GENERATIONS | set("esq phd md obe mbe cbe kbe dbe frs frse qc kc mp mep".split())


class PersonName(NamedTuple):
    """Parts that the mention lacks are empty."""

    given: str
    family: str
    gender: int
    title: str
    middle: str = ""  # the initial of a second given name
    generation: str = ""  # such as "jr"


def names_conflict(one: PersonName, other: PersonName) -> bool:
    """Whether some part that both have shows them to be two people."""
    parts = (
        (one.family, other.family),
        (one.gender, other.gender),
        (one.middle, other.middle),
        (one.generation, other.generation),
    )
    titles = {one.title, other.title}
    return (
        any(mine and theirs and mine != theirs for mine, theirs in parts)
        or bool(one.given and other.given and not same_given_name(one.given, other.given))
        or bool(one.family and other.family and titles & MARRIED and titles & UNMARRIED)
    )


def parse_person_names(
    names: Sequence[tuple[str, ...] | None], lexicons: Lexicons
) -> list[PersonName | None]:
    """A lone word is a first name or a surname as the full names among these have it."""
    split = {name: _without_titles(name) for name in set(filter(None, names))}
    given, families = _uses_of_parts([split[name] for name in names if name], lexicons)
    parsed = {}
    for name, (titles, words) in split.items():
        if not words:
            continue
        first, last = words[0], words[-1]
        code = lexicons.first_names.get(first, "")
        if len(words) == 1:
            if titles and titles[-1] not in ("old", "poor", "dear", "cousin"):
                is_given = titles[-1] in _BEFORE_FIRST_NAMES or given[first] > families[first]
            else:
                is_given = given[first] > families[first] or (
                    not families[first] and code.isupper()
                )
            first, last = (first, "") if is_given else ("", last)
        gendered = [title for title in titles if TITLES.get(title)]
        title = "".join((gendered or titles)[-1:])
        gender = TITLES.get(title) or (GENDER_OF_CODE.get(code.lower(), 0) if first else 0)
        if first and not title and _may_be_either(first, code, given, lexicons):
            gender = Gender.UNKNOWN
        middle = words[1][0] if len(words) > 2 else ""
        generation = name[-1] if name[-1] in GENERATIONS else ""
        parsed[name] = PersonName(first, last, gender, title, middle, generation)
    return [parsed.get(name) if name else None for name in names]


def _may_be_either(name: str, code: str, given: Iterable[str], lexicons: Lexicons) -> bool:
    """Sam is mostly a man, but not so surely where there is a Samantha."""
    return len(name) <= _LONGEST_NICKNAME and any(
        is_nickname(name, full) and lexicons.first_names.get(full, code).lower() != code.lower()
        for full in given
    )


def _uses_of_parts(
    names: list[tuple[list[str], list[str]]], lexicons: Lexicons
) -> tuple[Counter[str], Counter[str]]:
    """How often each word begins a full name, and how often it ends one."""
    alone = Counter(words[0] for _, words in names if len(words) == 1)
    full = Counter((words[0], words[-1]) for _, words in names if len(words) > 1)
    formal = {(words[0], words[-1]) for titles, words in names if words and "mr" in titles}
    given, families, known = Counter[str](), Counter[str](), lexicons.first_names
    for (first, last), count in full.items():
        # One "Dearest Lucy" among many a "Lucy" gives her no surname.
        is_rare = count < 3 and alone[last] > _STRAY * (_STRAY if first in known else 1)
        if (first, last) in formal or not (is_rare and known.get(last, "").isupper()):
            given[first] += count
            families[last] += count
    return given, families


def _without_titles(name: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The titles, and the other words. "van der Berg" and "Weller-Smith" are one word each."""
    kept = (word for word in name if word not in _SUFFIXES)
    parts = " ".join(kept).replace(" - ", "-").split()
    words = [match[0] for match in map(_NAME_WORD.search, parts) if match]
    # The last word is the name even where it could be a title, as in Stephen King.
    count = max((index + 1 for index, word in enumerate(words[:-1]) if word in TITLES), default=0)
    if len(words) == 1 and words[0] in TITLES:
        return words, []
    titles, words = words[:count], words[count:]
    while len(words) > 1 and words[-2] in PARTICLES and words[:-1] != ["al"]:
        del words[-2]
    return titles, words
