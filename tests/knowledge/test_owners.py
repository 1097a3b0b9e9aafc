"""An owner is not their own sister or doctor, but may be their own master."""

import pytest

from coref_transforms.features import MentionTable
from coref_transforms.features.facts import Facts
from coref_transforms.knowledge.owners import state_owners
from coref_transforms.mentions.detector import given_mentions
from coref_transforms.resolution import Settings, analyse
from schemas.document import Document


@pytest.mark.parametrize(
    ("text", "owner", "phrase", "are_apart"),
    [
        ("Ada wrote to her elder sister.", (3, 4), (3, 6), True),
        ("We met Ada's doctor.", (2, 4), (2, 5), True),
        ("I thank your Ladyship.", (2, 3), (2, 4), False),
        ("Tom is his own master.", (2, 3), (2, 5), False),
        ("We must help our people.", (3, 4), (3, 5), False),
    ],
)
def test_an_owner_is_told_from_one_other_person(resolver, text, owner, phrase, are_apart):
    model = resolver.model
    analysis = analyse(Document("", text), model, Settings())
    table = MentionTable(analysis, given_mentions(analysis, [owner, phrase]), model.lexicons)
    facts = Facts(len(table))
    state_owners(table, facts)
    assert facts.are_apart(0, 1) == are_apart
