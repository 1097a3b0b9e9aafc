"""Plural antecedents: "they" or "we" for people who were named apart."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from coref_transforms.features.categories import Number, Person, Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.referents import referents_of
from schemas.analysis import ENTITY_TYPE, RELATION

_PLURAL_LINK = 0.5  # the encoder's belief in an antecedent that is plural by itself
_REACH = 2  # sentences
_MOST_MEMBERS = 3
_PERSON = ENTITY_TYPE["person"]


@per_table
def split_antecedents(table: MentionTable) -> dict[int, list[int]]:
    """For each such pronoun, a mention of each member."""
    rows = np.flatnonzero((table.pronoun == Pronoun.THEY) | (table.pronoun == Pronoun.WE))
    if not len(rows):
        return {}
    links = table.links
    may_be_plural = table.number[links.antecedents[rows]] != Number.SINGULAR
    rows = rows[(links.scores[rows] * may_be_plural).sum(axis=1) < _PLURAL_LINK]
    rows = rows[table.analysis.entity_types[table.head[rows]] == _PERSON]
    return {row: members for row in rows.tolist() if (members := _members(table, row))}


def state_plurals(table: MentionTable, facts: Facts) -> None:
    for row, members in split_antecedents(table).items():
        facts.separate([row], members)
    # "We" is never the one who says it.
    says_we, says_i = (np.flatnonzero(table.pronoun == each) for each in (Pronoun.WE, Pronoun.ME))
    facts.separate(says_we.tolist(), says_i.tolist() if len(says_we) else ())


def find_members(table: MentionTable, chains: Sequence[Sequence[int]]) -> dict[int, list[int]]:
    """For each chain that stands for several others, those. All are indices into `chains`."""
    split = split_antecedents(table)
    if not split:
        return {}
    chain_of = {row: number for number, rows in enumerate(chains) for row in rows}
    found = {}
    for number, rows in enumerate(chains):
        if rows and rows[0] in split and all(row in chain_of for row in split[rows[0]]):
            members = sorted({chain_of[row] for row in split[rows[0]]})
            if len(members) > 1:
                found[number] = members
    return found


def _members(table: MentionTable, pronoun: int) -> list[int]:
    """The two or three people who were last spoken of together, if no group was."""
    says_we = table.pronoun[pronoun] == Pronoun.WE
    sentence = table.sentence[pronoun]
    people: dict[int, int] = {}  # the latest mention of each
    for back in range(_REACH + 1):
        start, end = np.searchsorted(table.sentence, [sentence - back, sentence - back + 1])
        rows = np.arange(start, min(end, pronoun))
        rows = rows[table.quote[rows] == table.quote[pronoun]]
        rows = rows[table.end[rows] <= table.start[pronoun]]
        rows = rows[table.semantic_type[rows] == _PERSON]
        if ((table.number[rows] == Number.PLURAL) & (says_we | (table.person[rows] > 1))).any():
            return []
        rows = rows[table.number[rows] == Number.SINGULAR]
        rows = rows[table.relation[rows] != RELATION["appos"]]
        if not says_we:
            rows = rows[table.person[rows] == Person.THIRD]
        rows = rows[table.is_pronoun[rows] | (table.relation[rows] != RELATION["nmod:poss"])]
        for row in rows[::-1].tolist():
            fallback = -1 if table.pronoun[row] == Pronoun.ME else row
            people.setdefault(referents_of(table).of_row.get(row, fallback), row)
        if len(people) > 1:
            break
    members = sorted(people.values())
    if not 1 < len(members) <= _MOST_MEMBERS or (
        len(members) > 2 and not table.is_name[members].all()
    ):
        return []
    if says_we:
        speakers = (table.pronoun[members] == Pronoun.ME).sum()
        return members if speakers == 1 and _act_together(table, members) else []
    return members if _act_together(table, members) or table.is_subject[members].all() else []


def _act_together(table: MentionTable, rows: list[int]) -> bool:
    """They are in one sentence, and none is only a part of another's description."""
    return len(set(table.sentence[rows].tolist())) == 1 and all(
        table.end[one] <= table.start[other] or table.is_pronoun[other]
        for one, other in zip(rows, rows[1:], strict=False)
    )
