"""Quotations, members, aliases and kinds, as a record gives them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms import load
from schemas.annotation import MENTION_KINDS


def speakers(annotation):
    return [
        None if each.speaker is None else annotation.chains[each.speaker].name
        for each in annotation.quotations
    ]


def chain_with(annotation, text):
    (chain,) = (c for c in annotation.chains if any(each.text == text for each in c.mentions))
    return chain


@pytest.mark.parametrize(
    ("paragraphs", "wanted"),
    [
        (['"It is late," said Nora.', 'Hugh replied, "Then go."'], ["Nora", "Hugh"]),
        (['"It is late," said Nora, "and the road is dark."'], ["Nora", "Nora"]),
        (["Hugh had gone out.", 'Nora shut the book. "That will do."'], ["Nora"]),
        (['Nora met Hugh at the gate. "It is late," she said.'], ["Nora"]),
        (
            ['"Is it far?" asked Nora.', '"A mile," said Hugh.', '"Uphill?"', '"All the way."'],
            ["Nora", "Hugh", "Nora", "Hugh"],
        ),
        (
            ["Nora and Hugh sat by the fire.", '"Are you cold, Hugh?"', '"A little, Nora."'],
            ["Nora", "Hugh"],
        ),
        (['The sign on the door read "Closed".'], [None]),
    ],
    ids=["verb", "interrupted", "subject", "pronoun", "turns", "vocatives", "nobody"],
)
def test_each_cue_gives_a_quotation_its_speaker(resolver, paragraphs, wanted):
    assert speakers(resolver.resolve("\n\n".join(paragraphs))) == wanted


@pytest.mark.parametrize("marks", ['""', "“”", "‘’"])
def test_a_quotation_takes_in_its_marks(resolver, marks):
    quoted = f"{marks[0]}I have the map,{marks[1]}"
    found = resolver.resolve(f"It was dark. {quoted} said Nora.")
    (quotation,) = found.quotations
    assert found.text[quotation.start : quotation.end] == quoted
    assert quotation.speaker == chain_with(found, "I").id and quotation.confidence > 0.8


@pytest.mark.parametrize(
    ("text", "pronoun", "members"),
    [
        ("Nora met Hugh at the station. They took the night train.", "They", ["Nora", "Hugh"]),
        ("I met Hugh at the station. We took the night train.", "We", ["I", "Hugh"]),
        ("Nora showed Hugh the tickets. They were torn.", "They", []),
    ],
)
def test_a_plural_for_people_named_apart_has_members(resolver, text, pronoun, members):
    found = resolver.resolve(text)
    chains = [found.chains[number] for number in chain_with(found, pronoun).members]
    assert [chain.mentions[0].text for chain in chains] == members


def test_a_chain_counts_its_aliases_and_pronouns(resolver):
    found = resolver.resolve(
        "Elizabeth Crane runs the mill. She bought it in May. Liz lives there with her dog, and "
        "Liz says that she will stay."
    )
    chain = chain_with(found, "Elizabeth Crane")
    counted = [[(each.text, each.count) for each in own] for own in (chain.aliases, chain.pronouns)]
    assert counted == [[("Liz", 2), ("Elizabeth Crane", 1)], [("she", 2), ("her", 1)]]
    kinds = [each.kind for each in chain_with(found, "the mill").mentions + chain.mentions[:1]]
    assert (kinds[0], kinds[1], kinds[-1]) == ("noun phrase", "pronoun", "name")


@pytest.mark.parametrize("scheme", ["ontonotes", "gum", "litbank"])
def test_lone_names_are_kept_on_request(scheme):
    found = load(scheme=scheme, keep_names=True).resolve("Nora Vance sold Volvo a site in Leeds.")
    assert {"Nora Vance", "Volvo", "Leeds"} <= {chain.name for chain in found.chains}


def test_lone_names_are_dropped_by_default(resolver):
    assert resolver.resolve("Nora Vance sold Volvo a site in Leeds.").chains == []


PIECES = [
    *"\" “ ” ' ( ) , . : > \n \n\n".split(" "),
    *"Nora|Mr. Lee|Acme Ltd|I|we|you|they|hers|said|known as|née|means|name|am|wrote".split("|"),
    *"From:|To:|Hi|Thanks,|the firm|the north gate|Pt|pump 2|TNF|hereinafter|the".split("|"),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map(" ".join).filter(str.strip))
def test_any_jumble_of_cues_gives_a_consistent_record(resolver, text):
    found = resolver.resolve(text)
    ids = set(range(len(found.chains)))
    mentions = [each for chain in found.chains for each in chain.mentions]
    assert len({(each.start, each.end) for each in mentions}) == len(mentions)
    assert all(each.kind in MENTION_KINDS for each in mentions)
    assert all(set(chain.members) <= ids - {chain.id} for chain in found.chains)
    for each in found.quotations:
        assert 0 <= each.start < each.end <= len(found.text)
        assert each.speaker in {None, *ids} and 0 <= each.confidence <= 1


def test_a_dash_that_clings_to_a_name_is_no_part_of_its_alias(resolver):
    found = resolver.resolve('Nora sat down. "Nora--" he began, but Nora had gone.')
    assert [alias.text for alias in found.chains[0].aliases] == ["Nora"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Secretary of State Laura Penn flew home. She was tired.", "Laura Penn"),
        ("Agency Administrator Owen Tarr spoke first. He was brief.", "Owen Tarr"),
        ("Prime Minister Tarr has won. Owen Tarr said that he was glad.", "Owen Tarr"),
        ("Mary Church Tarr taught Latin. She liked it.", "Mary Church Tarr"),
    ],
)
def test_an_office_is_no_part_of_a_name(resolver, text, name):
    assert resolver.resolve(text).chains[0].name == name


def test_a_name_after_a_role_is_a_name(resolver):
    text = "Leeds striker Owen Tarr scored twice. Tarr said that he was glad."
    (chain,) = resolver.resolve(text).chains
    assert (chain.name, chain.type, chain.mentions[0].kind) == ("Owen Tarr", "person", "name")
