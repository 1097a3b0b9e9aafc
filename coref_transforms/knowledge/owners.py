"""Nobody is their own sister: "her" is not "her sister", and Ann is not "Ann's friend"."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Number
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable
from coref_transforms.names.spelling import STYLES
from schemas.analysis import ENTITY_TYPE, RELATION

# "Your Majesty", "his own master" and "her old self" do mean the owner.
_OF_THE_OWNER = frozenset("own self body soul heart".split()) | {each.lower() for each in STYLES}


def state_owners(table: MentionTable, facts: Facts) -> None:
    owners = np.flatnonzero(table.relation == RELATION["nmod:poss"])
    if not len(owners):
        return
    is_one_person = (table.semantic_type == ENTITY_TYPE["person"]) & (
        table.number == Number.SINGULAR
    )
    people = np.flatnonzero(is_one_person)
    person_at = dict(zip(table.head[people].tolist(), people.tolist(), strict=True))
    for owner, noun in zip(owners.tolist(), table.governor[owners].tolist(), strict=True):
        between = table.analysis.words[table.end[owner] : noun + 1]
        if noun in person_at and _OF_THE_OWNER.isdisjoint(map(str.lower, between)):
            facts.distinguish([owner, person_at[noun]])
