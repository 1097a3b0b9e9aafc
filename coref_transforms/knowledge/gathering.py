"""Every kind of knowledge, in the order of its authority. What is declared outright comes first."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge import (
    cast,
    definitions,
    descriptions,
    grammar,
    letters,
    notes,
    presumptions,
    voices,
)
from coref_transforms.knowledge.declared import declared_facts
from coref_transforms.knowledge.modifiers import state_contrasts, state_modifiers
from coref_transforms.knowledge.owners import state_owners
from coref_transforms.knowledge.plurals import state_plurals
from coref_transforms.knowledge.things import state_things
from schemas.analysis import Analysis
from schemas.document import Span

Source = Callable[[MentionTable, Facts], None]

SOURCES: list[Source] = [
    state_modifiers,
    state_contrasts,
    cast.state_cast,
    state_things,
    voices.state_letters,
    voices.state_participants,
    cast.distinguish_cast,
    voices.state_narrator,
    voices.state_quotations,
    state_plurals,
    descriptions.state_descriptions,
    presumptions.state_company_voice,
    presumptions.state_introduction,
    presumptions.state_singular_they,
    presumptions.state_lone_they,
    presumptions.state_possessives,
    notes.state_notes,
    state_owners,
    grammar.state_genders,
    grammar.state_subjects_to_come,
    voices.state_we_and_you,
]


@per_table
def all_facts(table: MentionTable) -> Facts:
    facts = declared_facts(table).copy()
    for source in SOURCES if len(table) > 1 else ():
        source(table, facts)
    return facts


def needed_spans(analysis: Analysis) -> Iterator[Span]:
    """Phrases that the sources speak of, which must be mentions though the detector doubts them."""
    yield from definitions.defined_spans(analysis)
    yield from descriptions.described_spans(analysis)
    yield from voices.label_spans(analysis)
    yield from letters.named_spans(analysis)
    yield from notes.noted_spans(analysis)
    yield from presumptions.presumed_spans(analysis)
