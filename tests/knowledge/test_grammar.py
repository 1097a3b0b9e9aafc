"""Genders that leave no doubt, and a pronoun that comes before its subject."""

import pytest

from coref_transforms.features import MentionTable
from coref_transforms.features.facts import Facts
from coref_transforms.knowledge.grammar import state_genders, state_subjects_to_come
from coref_transforms.mentions.detector import given_mentions
from coref_transforms.resolution import Settings, analyse, find_mentions
from schemas.document import Document


def table_of(resolver, text, spans=None):
    model, document = resolver.model, Document("", text)
    analysis = analyse(document, model, Settings())
    found = find_mentions(document, analysis, model, Settings())
    return MentionTable(
        analysis, given_mentions(analysis, spans) if spans else found, model.lexicons
    )


@pytest.mark.parametrize(
    ("text", "spans", "are_apart"),
    [
        ("Madame Roux said that he was late.", [(0, 2), (4, 5)], True),
        ("Madame Roux said that she was late.", [(0, 2), (4, 5)], False),
        ("The old man said that she was late.", [(0, 3), (5, 6)], True),
        ("My uncle spoke to the girl.", [(0, 2), (4, 6)], True),
        ("The chairman said that she was late.", [(0, 2), (4, 5)], False),
        ("George said that she was late.", [(0, 1), (3, 4)], False),
    ],
)
def test_only_a_sure_gender_keeps_two_apart(resolver, text, spans, are_apart):
    facts = Facts(2)
    state_genders(table_of(resolver, text, spans), facts)
    assert facts.are_apart(0, 1) == are_apart


def test_a_group_with_both_genders_keeps_its_pronouns(resolver):
    table = table_of(resolver, "Mr. Hale met Mrs. Hale, and he left.", [(0, 2), (3, 5), (7, 8)])
    facts = Facts(3)
    facts.tie(0, 1, "")
    state_genders(table, facts)
    assert not facts.are_apart(0, 2)


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        ("When he was minister, Owen Tarr built the bridge.", [("he", "owen tarr")]),
        ("In her second novel, Ida Pike returned to the sea.", [("her", "ida pike")]),
        ("Tom was ill. In his absence, Ida Pike ran the shop.", []),
        ("When Tom lost his keys, Owen Tarr opened the door.", []),
        ("He said that Owen Tarr built the bridge.", []),
    ],
)
def test_a_pronoun_that_opens_a_sentence_means_its_subject(resolver, text, ties):
    table = table_of(resolver, text)
    facts = Facts(len(table))
    state_subjects_to_come(table, facts)
    said = [" ".join(words) for words in table.words]
    assert [(said[tie.earlier], said[tie.later]) for tie in facts.ties] == ties
