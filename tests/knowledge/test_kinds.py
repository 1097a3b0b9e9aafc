"""What the bundled model makes of each kind of knowledge."""

import json
from pathlib import Path

import pytest

from coref_transforms import load
from schemas.choices import DECODERS
from tests.knowledge.marked import chain_at, mistakes


def read_kinds():
    _, *blocks = Path(__file__).with_name("kinds.txt").read_text(encoding="utf-8").split("\n\n")
    kinds = (block.splitlines() for block in blocks)
    return {name[1:-1]: [text.replace("\\n", "\n") for text in texts] for name, *texts in kinds}


KINDS = read_kinds()


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, id=f"{kind} {number}")
        for kind, texts in KINDS.items()
        for number, text in enumerate(texts, 1)
    ],
)
def test_the_default_decoder_knows_each_kind(resolver, text):
    assert mistakes(resolver, text) == []


@pytest.mark.parametrize("decoder", DECODERS)
def test_every_decoder_shares_the_knowledge(decoder):
    resolver = load(decoder=decoder)
    for kind in ("definitions", "names", "clashing modifiers", "chats", "mail"):
        assert mistakes(resolver, KINDS[kind][0]) == []


@pytest.mark.parametrize("scheme", ["ontonotes", "gum"])
def test_a_definition_holds_for_the_whole_document(scheme):
    clauses = "".join(f"Clause {n} covers the fees for month {n}.\n\n" for n in range(150))
    text = (
        '{Wrenfield Glass Ltd|1} (the "Seller") contracts with {Ada Pike|2} (the "Client").\n\n'
        + clauses
        + "{The Client|2} may return the goods to {the Seller|1}."
    )
    assert mistakes(load(scheme=scheme), text) == []


def test_a_firm_is_not_its_site_and_we_is_not_one_man(resolver):
    text = (
        "{Pellam Energy|1} will build a plant in Fife. {Its director, Owen Tarr|2}, chose "
        '{the site|3}. "{We|1} start in May," {he|2} said.'
    )
    assert mistakes(resolver, text) == []


def test_most_cases_that_users_reported(resolver, shared_data):
    lines = (shared_data.parent / "cases" / "more-user-cases.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if "resolved" not in case]
    wrong = []
    for case in cases:
        found = resolver.resolve(case["text"])
        for key in ("same", "different"):
            for pair in case.get(key, []):
                one, other = (chain_at(found, *span) for span in pair)
                if (one == other is not None) != (key == "same"):
                    wrong.append(case["id"])
    assert len(set(wrong)) <= 0.15 * len(cases), wrong


def test_a_guess_about_a_married_name_does_not_weld_two_sisters(resolver):
    call = '"Sit down, {Mrs. Thorne|1}," said Tom.\n\n"She will not," said {Edith|2}.\n\n'
    text = (
        "{Mrs. Thorne|1}, born {Harriet Lowe|1}, lived at the mill. {Harriet|1} kept bees.\n\n"
        + "{Edith|2} came every day, for {Edith|2} was fond of honey.\n\n"
        + 3 * call
    )
    assert mistakes(resolver, text) == []


def test_in_a_novel_i_is_mostly_the_quotations_speaker(resolver, shared_data):
    novel = next(shared_data.glob("text/books/*room_with_a_view*"))
    found = resolver.resolve(novel.read_text(encoding="utf-8")[:150_000])
    says_i = [(m.start, c.id) for c in found.chains for m in c.mentions if m.text == "I"]
    agree = [
        chain == each.speaker
        for each in found.quotations
        for start, chain in says_i
        if each.speaker is not None and each.start <= start < each.end
    ]
    assert sum(agree) > 0.8 * len(agree) > 0
