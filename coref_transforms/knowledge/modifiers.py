"""Modifiers that tell two things of one kind apart: the north gate and the south gate."""

from __future__ import annotations

import re

import numpy as np

from coref_transforms.features.categories import Determiner
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable
from coref_transforms.knowledge.spans import is_sure
from schemas.analysis import RELATION, TAG

# The choices of a line exclude each other. Words joined by "/" are one choice.
_CONTRASTS = """
north/northern south/southern east/eastern west/western central
left right middle
upper/top lower/bottom
front back/rear side
inner/inside/internal/interior outer/outside/external/exterior
first/1st second/2nd third/3rd fourth/4th fifth/5th sixth/6th seventh/7th eighth/8th ninth tenth
old/previous/original new/replacement
former latter
older/elder/eldest/oldest/senior younger/youngest/junior
big/large/bigger/larger/largest small/smaller/smallest
tall/taller/long/longer short/shorter
early/earlier late/later
morning afternoon evening night
red orange yellow green blue purple pink brown black white grey/gray silver
male female
hot/warm cold
public private
primary/main secondary/backup/spare
input/incoming/inbound/source output/outgoing/outbound/destination/target
positive negative
maximum minimum
home away/visiting
winning losing
upstairs downstairs
wooden metal/steel/iron plastic glass stone
"""
_CHOICES = {
    word: (line, choice)
    for line, choices in enumerate(_CONTRASTS.strip().splitlines())
    for choice in choices.split()
    for word in choice.split("/")
}
_AGAIN = frozenset("same whole entire said latter former very".split())
_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_LABEL, _YEARS = -1, -2  # in place of a line: "pump 2" and "gate B"; "the 2019 report"
_MOST_CHOICES = 50


def state_modifiers(table: MentionTable, facts: Facts) -> None:
    rows = np.flatnonzero(
        ~table.is_pronoun & ~table.is_coordination & (table.end - table.start > 1)
    )
    columns = (column[rows].tolist() for column in (table.start, table.head, table.core_end))
    contrasts: dict[tuple[str, int], dict[str, list[int]]] = {}
    for row, start, head, end in zip(rows.tolist(), *columns, strict=True):
        words = table.words[row]
        noun = words[head - start]
        if head + 1 < end and _is_label(table, head + 1):
            by_label = contrasts.setdefault((noun, _LABEL), {})
            by_label.setdefault(words[head + 1 - start], []).append(row)
        for place, word in enumerate(words[: head - start], start):
            if table.analysis.heads[place] == head and (word in _CHOICES or _YEAR.fullmatch(word)):
                line, choice = _CHOICES.get(word, (_YEARS, word))
                contrasts.setdefault((noun, line), {}).setdefault(choice, []).append(row)
    for (_, line), by_choice in contrasts.items():
        groups = list(by_choice.values())[:_MOST_CHOICES]
        for number, own in enumerate(groups):
            if line == _LABEL:
                facts.tie_all([row for row in own if _is_whole(table, row)], "SameLabel")
            if number:
                facts.separate(own, [row for other in groups[:number] for row in other])


def state_contrasts(table: MentionTable, facts: Facts) -> None:
    """A sentence that has "the cheap hotel" and "the dear hotel" has two hotels."""
    is_modified = (table.determiner == Determiner.THE) & (table.head - table.start > 1)
    rows = np.flatnonzero(is_modified & ~table.is_coordination & ~table.is_name)
    last: dict[tuple[int, int], int] = {}
    columns = (column[rows].tolist() for column in (table.sentence, table.head_id))
    for row, sentence, noun in zip(rows.tolist(), *columns, strict=True):
        other = last.get((sentence, noun), -1)
        last[sentence, noun] = row
        if other >= 0 and _modifiers(table, row).isdisjoint(_modifiers(table, other) | _AGAIN):
            facts.separate([other], [row])


def _modifiers(table: MentionTable, row: int) -> set[str]:
    return set(table.words[row][1 : table.head[row] - table.start[row]])


def _is_whole(table: MentionTable, row: int) -> bool:
    return is_sure(table)[row] or (
        table.end[row] - table.start[row] == 2 and table.relation[row] != RELATION["compound"]
    )


def _is_label(table: MentionTable, token: int) -> bool:
    analysis = table.analysis
    word = analysis.words[token]
    is_number = analysis.tags[token] == TAG["CD"] and word[0].isdigit()
    is_letter = len(word) == 1 and word.isupper() and analysis.relations[token] != RELATION["nsubj"]
    return (is_number or is_letter) and analysis.heads[token] == token - 1
