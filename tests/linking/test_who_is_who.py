"""Which names are joined, and which stay apart."""

import pytest


def said(name, kind, more=""):
    return f"Today {{{name}|{kind}}} spoke {more} ."


BESIDE = "with {Quillfeather|organization} in {Pellwick|place}"


@pytest.mark.parametrize(
    "one, other, kind",
    [
        ("Mara Voskuil", "President Mara Voskuil", "person"),
        ("Mara Voskuil", "MARA VOSKUIL", "person"),
        ("Mara J. Voskuil", "Mara Voskuil", "person"),
        ("Zoë Voskuil", "Zoe Voskuil", "person"),
        ("Robert Voskuil", "Bob Voskuil", "person"),
        ("Mara Voskuil", "Ms Voskuil", "person"),
        ("Mara Voskuil", "Air Force for Acquisition Mara Voskuil", "person"),
        ("Mara Voskuil", "Thistle Capital Group Mara Voskuil", "person"),
        ("Mara Voskuil", "Mission Specialists Mara Voskuil", "person"),
        ("Thistle Inc.", "Thistle", "organization"),
        ("Thistle Motor Company", "Thistle", "organization"),
        ("Harbour Safety Board", "HSB", "organization"),
        ("Harbour Fund II", "HFII", "organization"),
        ("US Department of Labor", "United States Labor Department", "organization"),
        ("Smith & Wick", "Smith & Wick Ltd", "organization"),
        ("U.K.", "Britain", "place"),
        ("Gullwhistle International Airport", "Gullwhistle Airport", "place"),
        ("Thistle Index", "Thistle", "abstract"),
        ("Thistle K380", "K380s", "object"),
    ],
)
def test_spellings_of_one_name_are_joined(linked, one, other, kind):
    result = linked(said(one, kind, BESIDE), said(other, kind, BESIDE))
    assert result.of(0, one) is result.of(1, other)
    assert result.of(0, one).documents == 2


@pytest.mark.parametrize(
    "one, other, kind",
    [
        ("Mara Voskuil", "Ines Voskuil", "person"),
        ("George W. Thistle", "George H. Thistle", "person"),
        ("Tom Thistle Jr.", "Tom Thistle Sr.", "person"),
        ("Tom Thistle", "Mrs Thistle", "person"),
        ("General Motors", "General Electronics", "organization"),
        ("Bank of Japan", "Bank of England", "organization"),
        ("US Navy", "Australian Navy", "organization"),
        ("Thistle K380", "Thistle K320", "object"),
        ("Harbour Fund II", "HFI", "organization"),
    ],
)
def test_like_names_of_two_stay_apart(linked, one, other, kind):
    result = linked(said(one, kind, BESIDE), said(other, kind, BESIDE))
    assert result.of(0, one) is not result.of(1, other)


def test_a_surname_goes_to_the_bearer_of_its_own_document(linked):
    result = linked(
        *["Then {George Bush|person} spoke ."] * 5,
        "Then {Kate Bush|person} sang . Later {Bush|person} bowed .",
    )
    assert result.of(5, "Bush").name == "Kate Bush"


def test_a_surname_without_a_bearer_goes_by_the_names_around_it(linked):
    result = linked(
        "Then {George Bush|person} met {Dick Cheney|person} at the {Pentagon|organization} .",
        "Then {Kate Bush|person} met {Peter Gabriel|person} at {EMI|organization} .",
        "Then {Bush|person} and {Gabriel|person} left {EMI|organization} .",
        "Then {Bush|person} left .",
    )
    assert result.of(2, "Bush").name == "Kate Bush"
    assert result.of(3, "Bush").name == "Bush"


def test_a_middle_form_does_not_weld_two_people(linked):
    names = "George W. Thistle", "George Thistle", "George H. Thistle"
    result = linked(*(said(name, "person", BESIDE) for name in names))
    assert result.of(0, names[0]) is not result.of(2, names[2])


def test_a_chain_with_two_names_joins_nothing(linked):
    wrong = "Then {Ann Voskuil|person|0} met {Tom Thistle|person|0} . Then {he||0} left ."
    result = linked(wrong, wrong, said("Ann Voskuil", "person"), said("Tom Thistle", "person"))
    assert result.of(0, "Ann Voskuil") is result.of(2, "Ann Voskuil")
    assert result.of(0, "Tom Thistle") is result.of(3, "Tom Thistle") is result.of(0, "he")
    assert len(result.entities) == 2
    assert all(m.confidence < 0.6 for m in result.mentions if m.text == "he")


@pytest.mark.parametrize(
    "one, other",
    [
        ("The striker {Mara Voskuil|person} scored .", "The chemist {Mara Voskuil|person} wrote ."),
        (
            "Then {Mara Voskuil|person} ( born 1950 ) spoke .",
            "Then {Mara Voskuil|person} ( born 1982 ) spoke .",
        ),
        (
            "Then {Robin Voskuil|person|0} said {she||0} left .",
            "Then {Robin Voskuil|person|0} said {he||0} left .",
        ),
        (
            "Then {Morgan Stanley|person|0} said {he||0} left .",
            "The bank {Morgan Stanley|organization|0} grew . Then {Morgan Stanley|organization|0} "
            "said {the bank||0} shrank .",
        ),
        ("In {Paris|place} , {Texas|place} it rained .", "In {Paris|place} it rained ."),
    ],
    ids=["work", "birth", "gender", "person and firm", "towns"],
)
def test_namesakes_stay_apart_where_the_text_tells(linked, one, other):
    result = linked(one, other, one, other)
    first = [next(m.entity for m in result.mentions if m.document == d) for d in "0123"]
    assert first[0] == first[2] != first[1] == first[3]


def test_one_person_in_unrelated_documents_is_one_entity(linked):
    result = linked(
        "The chemist {Mara Voskuil|person} joined {Quillfeather|organization} .",
        "Then {Mara Voskuil|person} went to {Pellwick|place} .",
    )
    (mara,) = result.named("Mara Voskuil")
    assert mara.descriptions == ["The chemist"]


def test_a_firm_that_the_encoder_takes_for_a_person_or_a_plant_is_still_the_firm(linked):
    result = linked(
        *[said("Thistle Motors", "organization", BESIDE)] * 2,
        *[said("Thistle", "organization", BESIDE)] * 5,
        *[said("Thistle", "person", BESIDE)] * 3,
        said("Thistle", "plant"),
    )
    assert (result.of(0, "Thistle Motors").documents, len(result.entities)) == (11, 3)
    assert result.of(10, "Thistle").type == "organization"


@pytest.mark.parametrize(
    "text, kind",
    [
        ("Today the {Tom Wick|person} rose .", "organization"),
        ("Today {Tom Wick|person} 's chairman left .", "organization"),
        ("Today shares in {Tom Wick|person} rose .", "organization"),
        ("The airline {Tom Wick|person} grew .", "organization"),
        ("Today {Tom Wick Ltd|organization} grew , and {Tom Wick|person} hired .", "organization"),
        ("Today {Tom Wick|person} 's sister left .", "person"),
        ("Today {Tom Wick|person|0} 's chairman left , {he||0} said .", "person"),
    ],
)
def test_what_is_said_of_a_name_tells_a_firm_from_a_person(linked, text, kind):
    result = linked(text, "The chemist {Tom Wick|person} spoke .")
    assert result.of(0, "Tom Wick").type == kind
    assert (result.of(0, "Tom Wick") is result.of(1, "Tom Wick")) == (kind == "person")


def test_an_acronym_goes_by_its_documents_definition(linked):
    result = linked(
        *["The {Harbour Safety Board|organization} ( {HSB|organization} ) met ."] * 3,
        "The {Highland Savings Bank|organization} ( {HSB|organization} ) lent .",
    )
    assert [result.of(n, "HSB").name for n in (0, 3)] == [
        "Harbour Safety Board",
        "Highland Savings Bank",
    ]


def test_a_country_at_the_end_of_a_name_does_not_take_its_acronym(linked):
    result = linked(
        "The {Harbour Board|organization} in {America|place} ( {HBA|organization} ) met ."
    )
    assert result.of(0, "HBA").name == "Harbour Board in America"


def test_a_town_is_not_its_suburb_whatever_the_chain(linked):
    result = linked("In {North Pellwick|place|0} , far from {Pellwick|place|0} , it rained .")
    assert len(result.entities) == 2


def test_an_entity_is_named_by_its_acronym_unless_that_is_spelt_out(linked):
    result = linked(*[said("KIX", "abstract")] * 2, said("German KIX", "abstract"))
    assert [entity.name for entity in result.entities.values()] == ["KIX"]


def test_every_mention_is_listed_with_its_chain(linked):
    result = linked(
        "Then {Mara Voskuil|person|3} saw {Pellwick|place} . {She||3} liked {it||4} . "
        "Later {Voskuil|person|3} left ."
    )
    assert [(m.text, m.start, m.end, m.chain) for m in result.mentions] == [
        ("Mara Voskuil", 5, 17, 3),
        ("Pellwick", 22, 30, None),
        ("She", 33, 36, 3),
        ("Voskuil", 54, 61, 3),
    ]
    mara = result.of(0, "She")
    assert (mara.name, mara.type, mara.documents, mara.mentions) == ("Mara Voskuil", "person", 1, 3)
    assert {alias.text: alias.count for alias in mara.aliases} == {"Mara Voskuil": 1, "Voskuil": 1}


def test_dates_and_nationalities_are_no_entities(linked):
    result = linked("On {Monday|time} in {May|time} {Germans|person} met {Asians|person} .", "")
    assert not result.entities and not result.mentions
