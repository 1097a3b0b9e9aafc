"""Spellings of one name: case and dots, company suffixes, and abbreviations."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

COMPANY_SUFFIXES = frozenset(
    "inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag sa nv bv ab "
    "spa pty pte group holdings".split()
)
STYLES = frozenset(
    "Majesty Majesties Highness Holiness Excellency Eminence Grace Honour Honor Lordship "
    "Ladyship".split()
)
_WORD = re.compile(r"\w+|[&+#]")
_LONGEST_ABBREVIATION = 10


def name_words(text: str) -> list[str]:
    """The words of a name, without case or punctuation."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace(".", ""))


def name_key(text: str) -> str:
    """Equal for spellings that differ only in case, punctuation or a leading "the"."""
    return " ".join(name_words(text)).removeprefix("the ")


def label_key(text: str) -> str:
    """For a speaker's label, which is also written "NoraVance" or "nora_vance"."""
    return name_key(text).replace(" ", "").replace("_", "")


def without_company_suffix(words: Sequence[str]) -> tuple[str, ...]:
    """ "acme holdings ltd" gives "acme". The words are in lower case, without dots."""
    end = len(words)
    while end > 1 and (words[end - 1] in COMPANY_SUFFIXES or words[end - 1] in (",", "&")):
        end -= 1
    return tuple(words[:end])


def acronyms(words: Sequence[str]) -> set[str]:
    """What may stand for a name: "Department of Justice" gives DJ and DOJ."""
    words = [word for word in words if word[:1].isalpha() and word.lower() != "the"]
    plain = words[: len(without_company_suffix([word.lower().rstrip(".") for word in words]))]
    choices = (words, plain, *([w for w in each if w[0].isupper()] for each in (words, plain)))
    return {"".join(word[0] for word in each).upper() for each in choices if len(each) > 1}


def is_abbreviation(word: str) -> bool:
    """Such as TNF, mRNA, IL6 or U.N."""
    capitals = sum(map(str.isupper, word))
    is_mixed = capitals > 1 or (capitals == 1 and not word.istitle())
    return is_mixed and 2 <= len(word) <= _LONGEST_ABBREVIATION


def spelt_out_length(abbreviation: str, words: Sequence[str]) -> int:
    """How many of the last words the abbreviation stands for; 0 if it does not fit them.

    Its letters must occur in them in order, and the first must begin a word.
    """
    letters = [letter for letter in abbreviation.lower() if letter.isalnum()]
    if abbreviation.endswith("s") and len(letters) > 2:
        letters.pop()
    most = min(len(words), len(letters) + 5, 2 * len(letters) + 1)
    for length in range(1, most + 1):
        text = "".join(words[-length:]).lower()
        rest = iter(text[1:])
        fits = [text[0]] == letters[:1] and all(letter in rest for letter in letters[1:])
        if fits and len(text) > len(abbreviation) + 1:
            return length
    return 0
