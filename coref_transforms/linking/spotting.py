"""Finding every name in a batch by its tags, whether or not a chain holds it."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from coref_transforms.features.categories import Flags
from coref_transforms.features.person_names import PARTICLES
from coref_transforms.linking import vocabulary as words_for
from coref_transforms.linking.countries import COUNTRIES, NATIONALITIES
from coref_transforms.linking.spellings import plain
from coref_transforms.linking.tokens import Tokens
from schemas.analysis import ENTITY_TYPE, RELATION, RELATIONS, TAG, TAGS
from schemas.document import Ints

(
    _LOWER,
    _CAPITAL,
    _NEVER,
    _MONTH,
    _NUMBER,
    _NATIONALITY,
    _COUNTRY,
    _PARTICLE,
    _HYPHEN,
    _AMPERSAND,
    _AND,
    _TAKES_AND,
    _OF,
    _THE,
    _TAKES_OF,
    _POSSESSIVE,
    _TAKES_APOSTROPHE,
    _MINISTER,
) = (1 << bit for bit in range(18))

_SMALL_WORDS = {
    "-": _HYPHEN,
    **dict.fromkeys(("'", "’"), _HYPHEN | _POSSESSIVE),
    **dict.fromkeys(("of", "for", "on"), _OF),
    **dict.fromkeys(("'s", "’s"), _POSSESSIVE),
    **{"&": _AMPERSAND, "and": _AND, "the": _THE},
}
_FLAGGED = (
    (words_for.NO_NAMES, _NEVER),
    (words_for.MONTHS, _MONTH),
    (NATIONALITIES, _NATIONALITY),
    (COUNTRIES, _COUNTRY),
    (PARTICLES, _PARTICLE),
    (words_for.PORTFOLIOS | {"bosnia", "trinidad"}, _TAKES_AND),
    (words_for.TAKES_OF, _TAKES_OF),
    (("minister", "secretary"), _MINISTER),
    (words_for.TAKES_APOSTROPHE, _TAKES_APOSTROPHE),
)
_FIELDS = sorted(set(words_for.TOPICS.values()))
_FIELD_SHIFT = 20
_LEAST_TOPIC_WORDS = 2
_MODEL_NUMBER = re.compile(r"\d{1,4}|\d{3}s|[A-Z]\d{2,4}s?")
_LONGEST_NAME = 14  # tokens. Longer runs are lists or headlines
_PERSON = ENTITY_TYPE["person"]


class Run(NamedTuple):
    """The tokens of a name, with any titles before it."""

    start: int
    end: int
    head: int
    type: int
    last_type: int


@cache
def _listed_flags() -> dict[str, int]:
    flags = {word: _FIELDS.index(of) + 1 << _FIELD_SHIFT for word, of in words_for.TOPICS.items()}
    for words, flag in _FLAGGED:
        for word in words:
            flags[word] = flags.get(word, 0) | flag
    return flags


@lru_cache(maxsize=1 << 17)
def _flags(word: str) -> int:
    flags = _SMALL_WORDS.get(word, 0) | (
        _LOWER if word.islower() else _CAPITAL * word[:1].isupper()
    )
    if word.isalpha():
        return flags | _listed_flags().get(word.lower(), 0) | _NUMBER * (word in ("II", "III"))
    key = plain(word)
    flags |= _listed_flags().get(key, 0) | _NUMBER * bool(_MODEL_NUMBER.fullmatch(word))
    return flags | _NEVER * (key in ("", "&") or not set(word).isdisjoint("$@/€£"))


def word_flags(tokens: Tokens) -> Ints:
    return np.array(list(map(_flags, tokens.vocabulary)), np.int32)[tokens.codes]


def topics(tokens: Tokens, flags: Ints) -> list[str]:
    """The field that each document has the most words of; "" where none stands out."""
    width = len(_FIELDS) + 1
    cells = tokens.documents * width + (flags >> _FIELD_SHIFT)
    counts = np.bincount(cells, minlength=len(tokens.ids) * width).reshape(-1, width)
    counts[:, 0] = _LEAST_TOPIC_WORDS - 1
    return [_FIELDS[best - 1] if best else "" for best in counts.argmax(axis=1).tolist()]


def one_of(column: Ints, table: tuple[str, ...], names: str) -> Flags:
    """Whether each tag or relation is among these."""
    return _lookup(table, names)[column]


@lru_cache
def _lookup(table: tuple[str, ...], names: str) -> Flags:
    return np.array([name in names.split() for name in table])


def _before(column: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros(1, column.dtype), column[:-1]])


def _after(column: np.ndarray) -> np.ndarray:
    return np.concatenate([column[1:], np.zeros(1, column.dtype)])


def find_runs(tokens: Tokens, flags: Ints) -> list[Run]:
    if not tokens.words:
        return []
    goes_on = np.ones(len(flags), bool)  # the sentence does
    for column in (tokens.sentences, tokens.paragraphs, tokens.documents):
        goes_on &= column == _before(column)
    goes_on[0] = False
    is_proper, inside = _name_words(tokens, flags, goes_on)
    inside |= _joining_words(tokens, flags, inside, goes_on)

    # "In London Ann Lee said" holds two names.
    is_object = one_of(tokens.relations, RELATIONS, "obl nmod obj iobj") & (tokens.types != _PERSON)
    is_subject = (tokens.relations == RELATION["nsubj"]) & (tokens.types == _PERSON)
    continues = inside & _before(inside) & goes_on & ~(_before(is_object) & is_subject)
    starts = np.flatnonzero(inside & ~continues)
    ends = np.flatnonzero(inside & ~_after(continues)) + 1
    propers = np.append(0, np.cumsum(is_proper))
    kept = (propers[ends] > propers[starts]) & (ends - starts <= _LONGEST_NAME)
    starts, ends = starts[kept], ends[kept]

    # The head is the first word that modifies no other, or else the last one.
    modifies = one_of(tokens.relations, RELATIONS, "compound amod nmod:desc flat punct nummod")
    places = np.arange(len(flags))
    free = np.append(places[~modifies], len(flags))
    heads = free[np.searchsorted(free, starts)]
    last_whole = np.maximum.accumulate(places * (tokens.relations != RELATION["flat"]))
    heads = np.where(heads < ends, heads, np.maximum(starts, last_whole[ends - 1]))
    columns = starts, ends, heads, tokens.types[heads], tokens.types[ends - 1]
    return list(map(Run._make, zip(*(each.tolist() for each in columns), strict=True)))


def _name_words(tokens: Tokens, flags: Ints, goes_on: Flags) -> tuple[Flags, Flags]:
    """The words that make a name, and those that may stand in one."""
    is_lower, is_person = flags & _LOWER > 0, tokens.types == _PERSON
    is_barred = (flags & _NEVER > 0) | ((flags & _MONTH > 0) & ~is_person)
    is_tagged = one_of(tokens.tags, TAGS, "NNP NNPS") & ~is_barred
    # Case tells nothing in a document that has little, such as a transcript.
    lower, tagged = (
        np.bincount(tokens.documents[each], minlength=len(tokens.ids))
        for each in (is_tagged & is_lower, is_tagged)
    )
    is_proper = is_tagged & (~is_lower | (2 * lower > tagged)[tokens.documents])
    is_capital = (flags & _CAPITAL > 0) & one_of(tokens.tags, TAGS, "NN NNS JJ") & ~is_barred
    is_first = ~goes_on | _before(one_of(tokens.tags, TAGS, "`` :"))
    inside = is_proper | is_capital & (~is_first | (flags & _NATIONALITY > 0))

    # The numbers of "Boeing 787" and "World War II".
    distances = tokens.heads - np.arange(len(flags))
    is_compound = tokens.relations == RELATION["compound"]
    is_apposed = (distances < 0) & (distances > -4)
    is_apposed &= one_of(tokens.relations, RELATIONS, "flat dep nummod compound")
    is_modified = _before(is_compound & (distances > 0)) & (tokens.relations != RELATION["nummod"])
    is_year = (tokens.types == ENTITY_TYPE["time"]) & (tokens.ends - tokens.starts == 4)
    is_number = (flags & _NUMBER > 0) & _before(is_proper) & goes_on & ~is_year
    return is_proper, inside | is_number & (is_apposed | is_modified)


def _joining_words(tokens: Tokens, flags: Ints, inside: Flags, goes_on: Flags) -> Flags:
    def has(flag: int) -> Flags:
        return flags & flag > 0

    follows, precedes = _before(inside) & goes_on, _after(inside & goes_on)
    clings = tokens.starts == _before(tokens.ends)
    is_tight = has(_HYPHEN) & clings & _after(clings) & ~_before(has(_COUNTRY | _NATIONALITY))
    is_lower_name = has(_LOWER) & (tokens.tags == TAG["NNP"])
    is_of = has(_OF) & _before(has(_TAKES_OF)) & follows
    is_of |= has(_OF) & _before(has(_MINISTER)) & _after(has(_TAKES_AND)) & follows
    joins = is_tight | has(_AMPERSAND) | is_of | has(_PARTICLE)
    joins |= has(_AND) & _before(has(_TAKES_AND))
    joins |= has(_POSSESSIVE) & _before(has(_TAKES_APOSTROPHE))

    of_the = is_of & _after(has(_THE) & precedes)  # Department of the Interior
    particles = follows & has(_PARTICLE) & _after(has(_PARTICLE) & precedes)  # van der Berg
    ending = follows & is_tight & _after(is_lower_name)  # Ki-moon
    article = has(_PARTICLE) & has(_LOWER) & _after(is_tight & precedes)  # al-Qaeda
    pairs = of_the | particles | ending | article
    opening = has(_PARTICLE) & is_lower_name & precedes  # bin Laden
    return joins & follows & precedes | pairs | _before(pairs) | opening
