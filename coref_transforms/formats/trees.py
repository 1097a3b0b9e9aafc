"""Checks and conversions for the syntax that an input gives."""

from __future__ import annotations

from collections.abc import Sequence

from schemas.analysis import TAG

_PENN_OF_UNIVERSAL = {
    "ADJ": "JJ",
    "ADP": "IN",
    "ADV": "RB",
    "AUX": "VB",
    "CCONJ": "CC",
    "DET": "DT",
    "INTJ": "UH",
    "NOUN": "NN",
    "NUM": "CD",
    "PART": "RP",
    "PRON": "PRP",
    "PROPN": "NNP",
    "PUNCT": ".",
    "SCONJ": "IN",
    "SYM": "SYM",
    "VERB": "VB",
}
_UNIVERSAL_OF_PENN = {penn: name for name, penn in reversed(_PENN_OF_UNIVERSAL.items())}
_UNIVERSAL_OF_PENN |= {"VB": "VERB", "MD": "AUX", "TO": "PART", "POS": "PART", "RP": "ADP"}
_UNIVERSAL_OF_PENN |= {"WP": "PRON", "WDT": "PRON", "EX": "PRON", "WRB": "ADV", "PDT": "DET"}
_BY_RELATION = {"punct": "PUNCT", "aux": "AUX", "cop": "AUX"}


def penn_tag(xpos: str, upos: str, features: str) -> str:
    """A word's Penn Treebank tag: its own, or else the nearest to its universal tag."""
    if xpos in TAG:
        return xpos
    tag = _PENN_OF_UNIVERSAL.get(upos, "")
    if tag in ("NN", "NNP") and "Number=Plur" in features:
        return tag + "S"
    if tag in ("PRP", "DT") and "Poss=Yes" in features:
        return "PRP$"
    return tag


def is_forest(heads: Sequence[int]) -> bool:
    """Whether each word leads to a root (-1), with no cycle and no head out of range."""
    if any(head >= len(heads) for head in heads):
        return False
    reached_from = [-1] * len(heads)
    for word in range(len(heads)):
        node = word
        while node >= 0 and reached_from[node] < 0:
            reached_from[node] = word
            node = heads[node]
        if node >= 0 and reached_from[node] == word:
            return False
    return True


def universal_tag(tag: str, relation: str) -> str:
    """The nearest universal tag to a Penn Treebank one."""
    return _BY_RELATION.get(relation) or _UNIVERSAL_OF_PENN.get(
        tag[:3], _UNIVERSAL_OF_PENN.get(tag[:2], "X")
    )
