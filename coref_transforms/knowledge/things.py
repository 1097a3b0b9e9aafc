"""Which names of firms, places and other things are one's, by suffixes, acronyms and repeats."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import ESTABLISHED
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.cast import cast_of
from coref_transforms.knowledge.spans import is_sure
from coref_transforms.names.spelling import acronyms, without_company_suffix

Name = tuple[str, ...]


@per_table
def named_things(table: MentionTable) -> dict[Name, list[int]]:
    """The mentions of each name that is no person's."""
    people = {row for character in cast_of(table) for row in character.rows}
    found: dict[Name, list[int]] = {}
    for row in np.flatnonzero(table.is_name).tolist():
        if row not in people:
            name = tuple(word.replace(".", "") for word in table.profiles.texts[row])
            found.setdefault(name, []).append(row)
    return found


def state_things(table: MentionTable, facts: Facts) -> None:
    sure = is_sure(table)
    things = {name: [r for r in rows if sure[r]] for name, rows in named_things(table).items()}
    things = {name: rows for name, rows in things.items() if rows}
    for rows in things.values():
        if len(rows) >= ESTABLISHED:
            facts.tie_all(rows, "FrequentName")
    if len(things) > 1:
        for reason, pairs in (("CompanyName", _with_suffixes), ("Acronym", _with_acronyms)):
            for one, other in pairs(table, things):
                facts.tie_all(sorted(things[one] + things[other]), reason)


def _with_suffixes(table: MentionTable, things: dict[Name, list[int]]) -> list[tuple[Name, Name]]:
    """ "Acme" is "Acme Holdings Ltd", unless there is an "Acme Inc" as well."""
    by_stem: dict[Name, list[Name]] = {}
    for name in things:
        by_stem.setdefault(without_company_suffix(name), []).append(name)
    found = []
    for names in by_stem.values():
        if len(names) > 1:
            fullest = max(names, key=len)
            if all(fullest[: len(name)] == name for name in names):
                found += [(name, fullest) for name in names if name != fullest]
    return found


def _with_acronyms(table: MentionTable, things: dict[Name, list[int]]) -> list[tuple[Name, Name]]:
    words = table.analysis.words
    short = {
        name[0].upper(): name
        for name, rows in things.items()
        if len(name) == 1 and len(name[0]) > 1 and words[table.head[rows[0]]].isupper()
    }
    spelt: dict[Name, list[Name]] = {}
    for name, rows in things.items() if short else ():
        if len(name) > 1:
            for letters in acronyms(words[table.start[rows[0]] : table.core_end[rows[0]]]):
                if letters in short:
                    spelt.setdefault(short[letters], []).append(name)
    return [(acronym, names[0]) for acronym, names in spelt.items() if len(names) == 1]
