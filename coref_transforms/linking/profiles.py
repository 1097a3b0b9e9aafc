"""What a document tells of each of its referents: all that is shuffled of it.

A profile and its context are strings, which are quick to count, hash and send. Equal ones are
counted, not kept, so a name that is in every document takes no more room than a few of them.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import NamedTuple

from coref_transforms.features.person_names import GENERATIONS
from coref_transforms.linking.spellings import stem
from coref_transforms.names import Entity
from coref_transforms.names.spelling import name_key

GUESSED, REPEATED, TOLD = "012"
"""How a kind is known: by the encoder once, by it several times, or by the words of the text."""

# The first letter of each word of a context tells what it is.
NAME, TOWN, COUNTRY, SETTING, ROLE = "ntcsr"


class Profile(NamedTuple):
    """What the document does not tell is empty."""

    key: str
    kind: str
    sureness: str  # of the kind
    home: str
    listed: str  # the number of its entity in the user's aliases
    form: str  # "acronym", "national" for such as "Senate", or empty
    short_names: str  # parted by spaces
    gender: str = ""
    born: str = ""
    field: str = ""  # of a person's work
    topic: str = ""  # of the document

    def encode(self) -> str:
        return "\t".join(self)

    @classmethod
    def decode(cls, text: str) -> Profile:
        return cls._make(text.split("\t"))


def block_of(key: str) -> str:
    """Names that may be one's have the same block, even if one is taken for the wrong kind.

    A lone word is its own block. Names of other blocks reach it by offers.
    """
    if " " not in key:
        return key
    rest, _, last = stem(key).rpartition(" ")
    return rest.rpartition(" ")[2] if rest and last in GENERATIONS else last


def signature(*parts: str) -> int:
    """A 64-bit number that stands for these strings in any process."""
    digest = blake2b("\n".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def listed_signature(entity: Entity) -> int:
    """That of an entity in the user's aliases."""
    return signature("", name_key(entity.name))
