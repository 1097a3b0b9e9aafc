"""The values of the mention table's columns. Zero means unknown wherever a value can be unknown.

They are plain integers, because NumPy compares an array with an enum member much more slowly.
"""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

ESTABLISHED = 6  # mentions by name; from here on, a name is someone of their own


class Kind:
    """The four types of mention by which the easy-first paper selects pairs."""

    NAME, PRONOUN, DEFINITE, OTHER = range(4)
    LABELS = ("name", "pronoun", "definite", "other")


class Gender:
    UNKNOWN, MALE, FEMALE, NEUTER = range(4)


class Number:
    UNKNOWN, SINGULAR, PLURAL = range(3)


class Animacy:
    UNKNOWN, ANIMATE, INANIMATE = range(3)


class Person:
    FIRST, SECOND, THIRD = 1, 2, 3


class Pronoun:
    """A pronoun's family: "he", "him", "his" and "himself" are all HE."""

    NONE, ME, WE, YOU, HE, SHE, IT, THEY, THAT, THOSE, WHO, WHICH = range(12)
    LABELS = tuple("none I we you he she it they that those who which".split())


class Determiner:
    """How a phrase begins."""

    BARE, THE, DEMONSTRATIVE, POSSESSIVE, INDEFINITE, QUANTIFIER = range(6)
    LABELS = ("bare", "the", "demonstrative", "possessive", "indefinite", "quantifier")
