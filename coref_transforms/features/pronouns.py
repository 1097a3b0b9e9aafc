"""English pronouns and determiners."""

from __future__ import annotations

from typing import NamedTuple

from coref_transforms.features.categories import Animacy, Determiner, Gender, Number, Pronoun


class PronounEntry(NamedTuple):
    family: int
    person: int
    number: int
    gender: int
    animacy: int


_ONE, _MANY = Number.SINGULAR, Number.PLURAL
_LIVING, _THING = Animacy.ANIMATE, Animacy.INANIMATE
_FAMILIES = {
    "i me my mine myself": (Pronoun.ME, 1, _ONE, 0, _LIVING),
    "we us our ours ourselves 's ’s": (Pronoun.WE, 1, _MANY, 0, _LIVING),
    "you your yours yourself yourselves thou thee thy thine ye ya": (Pronoun.YOU, 2, 0, 0, _LIVING),
    "he him his himself": (Pronoun.HE, 3, _ONE, Gender.MALE, _LIVING),
    "she her hers herself": (Pronoun.SHE, 3, _ONE, Gender.FEMALE, _LIVING),
    "it its itself": (Pronoun.IT, 3, _ONE, Gender.NEUTER, _THING),
    "they them their theirs themselves 'em em": (Pronoun.THEY, 3, _MANY, 0, 0),
    "this that": (Pronoun.THAT, 3, _ONE, Gender.NEUTER, _THING),
    "these those": (Pronoun.THOSE, 3, _MANY, 0, 0),
    "who whom whose": (Pronoun.WHO, 3, 0, 0, _LIVING),
    "which where": (Pronoun.WHICH, 3, 0, 0, _THING),
}
PRONOUNS = {
    word: PronounEntry(*entry) for words, entry in _FAMILIES.items() for word in words.split()
}

DETERMINERS = {
    word: determiner
    for words, determiner in (
        ("the", Determiner.THE),
        ("this that these those", Determiner.DEMONSTRATIVE),
        ("my our your his her its their", Determiner.POSSESSIVE),
        ("a an one", Determiner.INDEFINITE),
        ("no any every each some all many most few several another both", Determiner.QUANTIFIER),
    )
    for word in words.split()
}
POSSESSIVE_ENDINGS = frozenset(["'s", "’s", "'", "’"])
