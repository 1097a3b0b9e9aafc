"""Random changes to a passage that leave its labels true, so that untidy text is no surprise."""

from __future__ import annotations

import dataclasses

import numpy as np

from coref_transforms.analysis.layout import Layout
from coref_transforms.features import Lexicons
from coref_transforms.training.encoder.passage import Passage
from schemas.analysis import RELATION, TAG, Parse

_POSSESSIVES = {"his": "her", "her": "his"}
_PAIRS = [
    pair.split(":")
    for pair in (
        "he:she him:her his:hers himself:herself man:woman men:women boy:girl boys:girls mr:mrs "
        "mr.:mrs. father:mother dad:mom son:daughter sons:daughters brother:sister uncle:aunt "
        "brothers:sisters husband:wife nephew:niece king:queen prince:princess lord:lady sir:madam "
        "gentleman:lady grandfather:grandmother boyfriend:girlfriend actor:actress duke:duchess "
        "spokesman:spokeswoman chairman:chairwoman mr:miss mr.:ms."
    ).split()
][::-1]
_COUNTERPARTS = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}


def withhold_layout(passage: Passage, random: np.random.Generator) -> Layout:
    """Users' input may lack sentences, paragraphs or speakers, or give sentences alone."""
    layout = dataclasses.replace(passage.layout)
    layout.sentences = passage.sentences if random.random() < 0.5 else None
    if random.random() < 0.3:
        layout.paragraphs = np.zeros_like(layout.paragraphs)
    if random.random() < 0.1:
        layout.speakers = np.full_like(layout.speakers, -1)
    return layout


def lower_case(layout: Layout) -> Layout:
    return dataclasses.replace(layout, words=[word.lower() for word in layout.words])


class GenderSwap:
    """Exchanges pronouns, common gendered nouns and first names, against learned stereotypes."""

    def __init__(self, lexicons: Lexicons) -> None:
        self._genders = {name: code.lower() for name, code in lexicons.first_names.items()}
        self._common = {
            gender: [name for name, code in lexicons.first_names.items() if code == other]
            for gender, other in (("m", "F"), ("f", "M"))
        }

    def apply(self, layout: Layout, parse: Parse, random: np.random.Generator) -> Layout:
        names: dict[str, str] = {}
        words = []
        tags, relations = parse.tags.tolist(), parse.relations.tolist()
        for word, tag, relation in zip(layout.words, tags, relations, strict=True):
            lower = word.lower()
            new = (_POSSESSIVES if tag == TAG["PRP$"] else _COUNTERPARTS).get(lower)
            others = self._common.get(self._genders.get(lower, ""))
            if not new and others and tag == TAG["NNP"] and relation != RELATION["flat"]:
                new = names.setdefault(lower, others[random.integers(len(others))])
            words.append(word if not new else new.capitalize() if word[0].isupper() else new)
        return dataclasses.replace(layout, words=words)
