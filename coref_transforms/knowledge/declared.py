"""What the user and the text say outright, on which every guess builds."""

from __future__ import annotations

from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.definitions import state_definitions
from coref_transforms.knowledge.user import state_aliases


@per_table
def user_facts(table: MentionTable) -> Facts:
    facts = Facts(len(table))
    state_aliases(table, facts)
    return facts


@per_table
def declared_facts(table: MentionTable) -> Facts:
    facts = user_facts(table).copy()
    if len(table) > 1:
        state_definitions(table, facts)
    return facts
