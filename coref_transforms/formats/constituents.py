"""Dependency arcs from the parse bits of CoNLL-2012, roughly as Universal Dependencies."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

_BIT = re.compile(r"\([^()*]+|\*|\)")
_PUNCTUATION = frozenset(". , : `` '' -LRB- -RRB- HYPH NFP".split())
_NOUN_PHRASES = ("NP", "NML", "NX", "WHNP", "NAC")
_CLAUSES = ("S", "SINV", "SQ", "SBAR", "SBARQ")
# The label prefixes that head a phrase, in order of preference. Content words win.
_HEADS = {
    "VP": ("VP", "VB", "MD", "ADJP", "NP"),
    "PP": ("NP", "WHNP", "S", "PP", "ADJP", "ADVP"),
    "ADJP": ("JJ", "ADJP", "VB", "NN", "CD"),
    "ADVP": ("RB", "ADVP"),
    **dict.fromkeys(_CLAUSES, ("VP", "S", "VB", "ADJP", "NP")),
}
_MODIFIERS = {
    **dict.fromkeys(["DT", "PDT", "WDT"], "det"),
    **dict.fromkeys(["JJ", "JJR", "JJS", "ADJP", "VBN", "VBG"], "amod"),
    **dict.fromkeys(["CD", "QP"], "nummod"),
    **{"PRP$": "nmod:poss", "POS": "case", "PP": "nmod", "SBAR": "acl:relcl", "VP": "acl"},
    **{"S": "acl", "PRN": "appos", "RB": "advmod", "ADVP": "advmod"},
}
_OF_VERBS = {"PP": "obl", "S": "xcomp", "SBAR": "ccomp", "ADJP": "xcomp", "PRT": "compound:prt"}
_OF_VERBS |= {"ADVP": "advmod", "RB": "advmod", "MD": "aux", "TO": "mark", "IN": "mark"}


class _Node(NamedTuple):
    label: str
    head: int
    last_tag: str


def dependencies(
    words: Sequence[str], tags: Sequence[str], bits: Sequence[str]
) -> tuple[list[int], list[str]] | None:
    """One sentence's heads (-1 for the root) and relations; None unless the bits make a tree."""
    heads, relations = [-1] * len(words), ["root"] * len(words)
    stack: list[tuple[str, list[_Node]]] = [("", [])]
    for word, (tag, bit) in enumerate(zip(tags, bits, strict=True)):
        if bit.count("*") != 1:
            return None
        for part in _BIT.findall(bit):
            if part == "*":
                stack[-1][1].append(_Node(tag, word, tag))
            elif part != ")":
                stack.append((re.split(r"[-=]", part[1:])[0], []))
            elif len(stack) == 1 or not stack[-1][1]:
                return None
            else:
                label, children = stack.pop()
                chosen = _head_child(label, children)
                for index, child in enumerate(children):
                    if index != chosen:
                        heads[child.head] = children[chosen].head
                        relations[child.head] = _relation(label, children, index, chosen)
                stack[-1][1].append(_Node(label, children[chosen].head, children[-1].last_tag))
    return (heads, relations) if len(stack) == 1 and len(stack[0][1]) == 1 else None


def _head_child(label: str, children: list[_Node]) -> int:
    labels = [child.label for child in children]
    if label in _NOUN_PHRASES:
        first_part = labels[: labels.index("CC", 1)] if "CC" in labels[1:] else labels
        nouns = [i for i, each in enumerate(first_part) if each.startswith(("NN", "PRP", "NX"))]
        phrases = [i for i, c in enumerate(children) if c.label == "NP" and c.last_tag != "POS"]
        others = [i for i, each in enumerate(labels) if each not in _PUNCTUATION | {"POS"}]
        return nouns[-1] if nouns else phrases[0] if phrases else others[-1] if others else 0
    for prefix in _HEADS.get(label, ()):
        for index, each in enumerate(labels):
            if each.startswith(prefix):
                return index
    return next((i for i, each in enumerate(labels) if each not in _PUNCTUATION), 0)


def _relation(label: str, children: list[_Node], index: int, chosen: int) -> str:
    child = children[index]
    if child.label in _PUNCTUATION:
        return "punct"
    if child.label in ("CC", "CONJP"):
        return "cc"
    is_coordination = any(other.label in ("CC", "CONJP") for other in children[chosen:])
    if is_coordination and index > chosen and child.label[:2] == children[chosen].label[:2]:
        return "conj"
    if label in _NOUN_PHRASES:
        if child.label == "NP":
            return "nmod:poss" if child.last_tag == "POS" else "appos"
        return _MODIFIERS.get(child.label, "compound")
    if label == "PP" and index < chosen:
        return "case"
    if child.label in _NOUN_PHRASES:
        return "nsubj" if label in _CLAUSES else "obj"
    return "aux" if child.label.startswith("VB") else _OF_VERBS.get(child.label, "dep")
