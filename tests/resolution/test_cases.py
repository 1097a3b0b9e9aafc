"""What the bundled model must get right."""

import json

import pytest

from coref_transforms import load
from tests.knowledge.marked import chain_at


def chain_of(annotation, word, after=""):
    start = annotation.text.index(word, annotation.text.index(after))
    return chain_at(annotation, start, start + len(word))


@pytest.mark.parametrize("number", range(10))
def test_cases_that_users_reported(resolver, shared_data, number):
    lines = (shared_data.parent / "cases" / "user-cases.jsonl").read_text().splitlines()
    case = json.loads(lines[number])
    annotation = resolver.resolve(case["text"])
    for one, other in case["same"]:
        assert chain_at(annotation, *one) == chain_at(annotation, *other) is not None
    for one, other in case.get("different", []):
        assert chain_at(annotation, *one) is None or chain_at(annotation, *one) != chain_at(
            annotation, *other
        )
    assert annotation.resolved_text == case.get("resolved", annotation.resolved_text)


def test_resolved_text_that_users_reported(resolver, shared_data):
    """A case may fail only because its chain is wrong, and few do."""
    lines = (shared_data.parent / "cases" / "more-user-cases.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if "resolved" in case]
    wrong_chains = []
    for case in cases:
        found = resolver.resolve(case["text"])
        pairs = [[chain_at(found, *span) for span in pair] for pair in case.get("same", [])]
        is_named = any(chain.aliases and chain.pronouns for chain in found.chains)
        if all(one == other is not None for one, other in pairs) and (pairs or is_named):
            assert found.resolved_text in case["resolved"]
        else:
            wrong_chains.append(case["id"])
    assert len(wrong_chains) < len(cases) / 5, wrong_chains


# The two sentences are quoted by Stoyanov and Eisner (2012), in section 4.4.
def test_conflicting_names_stay_apart(resolver):
    annotation = resolver.resolve(
        "Jack Welch went to court on Monday. He had asked for the files to be sealed. The court "
        "order was requested by Jack Welch's attorney, Daniel K. Webb, who said Welch would likely "
        "be asked about his business dealings, his health and entries in his personal diary."
    )
    welch = chain_of(annotation, "Jack Welch")
    assert welch == chain_of(annotation, "Welch", after="who said") is not None
    assert welch != chain_of(annotation, "Daniel K. Webb")


def test_her_does_not_join_a_male_chain(resolver):
    annotation = resolver.resolve(
        "George Bush says that he has cleaned up Texas. Not all of his voters agree. Tamara "
        "Maschino, for example, a resident of the Clear Lake area of Houston, criticizes Bush for "
        "his lack of attention to pollution problems from chemical plants near her home."
    )
    bush = chain_of(annotation, "George Bush")
    assert bush == chain_of(annotation, "his", after="criticizes") is not None
    assert bush != chain_of(annotation, "her", after="near")


def test_two_quoted_speakers_keep_their_own_i(resolver):
    annotation = resolver.resolve('"I am hungry," said Martha. "I have eaten," said Peter.')
    assert chain_of(annotation, "I") == chain_of(annotation, "Martha") is not None
    assert chain_of(annotation, "I") != chain_of(annotation, "I", after="Martha")


@pytest.mark.parametrize("scheme", ["ontonotes", "gum", "litbank"])
def test_a_character_returns_after_chapters_and_is_not_her_husband(scheme):
    opening = "Mrs. Garland opened the gate, and she waved. Mr. Garland lit his pipe.\n\n"
    chapters = "".join(
        f"On day {n} the rain fell on the fields, and the river rose.\n\n" for n in range(120)
    )
    annotation = load(scheme=scheme).resolve(
        f"{opening}{chapters}At last Mrs. Garland came back. Mr. Garland slept."
    )
    wife, husband = (chain_of(annotation, name) for name in ("Mrs. Garland", "Mr. Garland"))
    assert wife == chain_of(annotation, "Mrs. Garland", after="At last") is not None
    assert wife != husband == chain_of(annotation, "Mr. Garland", after="At last")
