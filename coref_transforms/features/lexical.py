"""Local features that compare the words of two mentions."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Determiner, Flags, Indices
from coref_transforms.features.pairs import Pairs, feature, id_sets
from coref_transforms.features.pronouns import DETERMINERS
from coref_transforms.features.table import MentionTable, number_values, per_table
from coref_transforms.names.given import same_given_name
from schemas.analysis import TAG
from schemas.document import Floats

_COMPANY_SUFFIXES = frozenset("inc inc. corp corp. co co. ltd ltd. llc plc gmbh".split())
_UNINFORMATIVE = _COMPANY_SUFFIXES | set(DETERMINERS)
_UNINFORMATIVE |= set("of in on at to for with by from and or 's ’s mr. mrs. ms. mr mrs".split())


class WordSets(NamedTuple):
    """Rows of word ids, padded with -1."""

    content: Indices
    before_head: Indices
    after_head: Indices
    name: Indices
    head: Indices


@per_table
def word_sets(table: MentionTable) -> WordSets:
    def informative(words: tuple[str, ...]) -> list[str]:
        return [word for word in words if word not in _UNINFORMATIVE and word[:1].isalnum()]

    ids: dict[str, int] = {}
    heads = table.profiles.head_words
    places = [
        (words, words.index(head) if head in words else place, end)
        for words, head, place, end in zip(
            table.words, heads, table.head - table.start, table.core_end - table.start, strict=True
        )
    ]
    return WordSets(
        id_sets((informative(words[:end]) for words, _, end in places), ids),
        id_sets((informative(words[:head]) for words, head, _ in places), ids, 4),
        id_sets((informative(words[head + 1 : end]) for words, head, end in places), ids, 4),
        id_sets(map(informative, table.names), ids, 4),
        id_sets(([head] if head else [] for head in heads), ids, 1),
    )


def _sizes(pairs: Pairs, sets: Indices) -> tuple[Indices, Indices]:
    return pairs.of((sets >= 0).sum(axis=1))


def _one_contains_other(pairs: Pairs, sets: Indices) -> tuple[Flags, Flags]:
    """Whether both sets have words and one holds the other; whether both have and neither does."""
    smaller = np.minimum(*_sizes(pairs, sets))
    contained = pairs.shared(sets) >= smaller
    return (smaller > 0) & contained, (smaller > 0) & ~contained


def no_pronoun(pairs: Pairs) -> Flags:
    return ~pairs.either(pairs.table.is_pronoun)


def _no_numeral(pairs: Pairs) -> Flags:
    return ~pairs.either(pairs.table.analysis.tags[pairs.table.head] == TAG["CD"])


@feature("StringMatch")
def string_match(pairs: Pairs) -> Flags:
    return pairs.same(pairs.table.text_id)


@feature("SoonStr")
def soon_string(pairs: Pairs) -> Flags:
    return pairs["StringMatch"] & no_pronoun(pairs) & _no_numeral(pairs)


@feature("HeadMatch")
def head_match(pairs: Pairs) -> Flags:
    return pairs.same(pairs.table.head_id)


@feature("NameMatch")
def name_match(pairs: Pairs) -> Flags:
    return pairs.same(pairs.table.name_id)


@feature("FrequentName")
def frequent_name(pairs: Pairs) -> Flags:
    """Both are one name that the document uses often, as a novel does a character's."""
    table = pairs.table
    uses = np.bincount(table.text_id + 1, table.is_name)
    return pairs["StringMatch"] & (uses[table.text_id[pairs.later] + 1] >= ESTABLISHED)


@feature("PartialMatch")
def partial_match(pairs: Pairs) -> np.ndarray:
    """The share of the longer mention's content words that the other has too."""
    content = word_sets(pairs.table).content
    longer = np.maximum(1, np.maximum(*_sizes(pairs, content)))
    return no_pronoun(pairs) * pairs.shared(content) / longer


@feature("Modifier", ("none", "contained", "different"))
def modifier(pairs: Pairs) -> Indices:
    contained, different = _one_contains_other(pairs, word_sets(pairs.table).before_head)
    return contained + 2 * different


@feature("PostModifier")
def post_modifier(pairs: Pairs) -> Flags:
    return _one_contains_other(pairs, word_sets(pairs.table).after_head)[1]


@feature("WordsSubstr")
def words_substring(pairs: Pairs) -> Flags:
    contained = _one_contains_other(pairs, word_sets(pairs.table).content)[0]
    apart = pairs.table.end[pairs.earlier] <= pairs.table.start[pairs.later]
    return contained & apart & no_pronoun(pairs) & _no_numeral(pairs)


@feature("ModifierHeadMatch")
def modifier_head_match(pairs: Pairs) -> Flags:
    """Equal heads, and the later mention adds no modifier. The paper does not define it."""
    content = word_sets(pairs.table).content
    return pairs["HeadMatch"] & (pairs.shared(content) >= _sizes(pairs, content)[1])


@feature("DeterminerHeadMatch")
def determiner_head_match(pairs: Pairs) -> Flags:
    """Aligned at the head, so that "a big dog" is matched by "the dog"."""
    determiner = pairs.table.determiner[pairs.later]
    points_back = (determiner == Determiner.THE) | (determiner == Determiner.DEMONSTRATIVE)
    return points_back & pairs["ModifierHeadMatch"]


@feature("HeadIsModifier")
def head_is_modifier(pairs: Pairs) -> Flags:
    sets = word_sets(pairs.table)
    return pairs.shared(sets.head, sets.before_head) + pairs.shared(sets.before_head, sets.head) > 0


@feature("ProperNoun")
def proper_noun(pairs: Pairs) -> Flags:
    """Two names that are no aliases, where the shorter has a word that the longer lacks."""
    return _one_contains_other(pairs, word_sets(pairs.table).name)[1] & ~pairs["Alias"]


@feature("Longer2")
def longer(pairs: Pairs) -> Flags:
    return no_pronoun(pairs) & np.less(*_sizes(pairs, word_sets(pairs.table).content))


@feature("LongerPN2")
def longer_name(pairs: Pairs) -> Flags:
    sizes = _sizes(pairs, word_sets(pairs.table).name)
    return pairs.both(pairs.table.is_name) & np.less(*sizes)


@feature("ShorterPN2")
def shorter_name(pairs: Pairs) -> Flags:
    sizes = _sizes(pairs, word_sets(pairs.table).name)
    return pairs.both(pairs.table.is_name) & np.greater(*sizes)


@per_table
def _acronyms(table: MentionTable) -> tuple[Indices, Indices]:
    """Each mention's letters, if it is in capitals; and the initials that would stand for it."""
    letters, initials = [], []
    for start, end in zip(table.start.tolist(), table.core_end.tolist(), strict=True):
        words = [word for word in table.analysis.words[start:end] if word.lower() != "the"]
        joined = "".join(words).replace(".", "").replace("&", "")
        letters.append([joined] if len(joined) > 1 and joined.isupper() else [])
        capitals = [word for word in words if word[:1].isupper()]
        plain = [word for word in capitals if word.lower() not in _COMPANY_SUFFIXES]
        initials.append(["".join(w[0] for w in each) for each in (capitals, plain) if each[1:]])
    ids: dict[str, int] = {}
    return id_sets(letters, ids, 1), id_sets(initials, ids, 2)


@feature("Acronym")
def acronym(pairs: Pairs) -> Flags:
    letters, initials = _acronyms(pairs.table)
    return pairs.shared(letters, initials) + pairs.shared(initials, letters) > 0


@per_table
def _name_parts(table: MentionTable) -> tuple[Indices, Indices, Indices]:
    people = table.person_names
    given = list(dict.fromkeys(person.given for person in people if person and person.given))
    usual = {name: next(one for one in given if same_given_name(one, name)) for name in given}
    plain = (tuple(w for w in name if w not in _COMPANY_SUFFIXES) for name in table.names)
    return (
        number_values(person and usual.get(person.given) for person in people),
        number_values(person and person.family for person in people),
        number_values(plain),
    )


@feature("Alias")
def alias(pairs: Pairs) -> Flags:
    """People who share a part of their name and clash in none; other names or sums, if equal."""
    given, family, plain = _name_parts(pairs.table)
    clash = pairs.agreement(pairs.table.gender) == 2
    clash |= (pairs.agreement(given + 1) == 2) | (pairs.agreement(family + 1) == 2)
    same_name = (pairs.same(given) | pairs.same(family) | pairs.same(plain)) & ~clash
    return same_name | pairs["Acronym"] | (pairs["StringMatch"] & ~_no_numeral(pairs))


@feature("EditDistance")
def edit_distance(pairs: Pairs) -> Floats:
    """Levenshtein's, by characters, from 0 to 1. It is 1 for a pronoun."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cpdist

    distances = np.ones(len(pairs), np.float32)
    compared = no_pronoun(pairs)
    if compared.any():
        texts = np.array([" ".join(text) for text in pairs.table.profiles.texts], object)
        one, other = pairs.take(compared).of(texts)
        distances[compared] = cpdist(one, other, scorer=Levenshtein.normalized_distance)
    return distances
