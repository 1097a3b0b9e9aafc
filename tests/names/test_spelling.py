import pytest

from coref_transforms.features.person_names import names_conflict, parse_person_names
from coref_transforms.names.given import same_given_name
from coref_transforms.names.spelling import acronyms, spelt_out_length, without_company_suffix
from tests.builders import LEXICONS


@pytest.mark.parametrize(
    "pair", ["bob robert", "peggy margaret", "bill william", "gil gilbert", "j jane", "bob bobby"]
)
def test_given_names_that_one_person_can_bear(pair):
    one, other = pair.split()
    assert same_given_name(one, other) and same_given_name(other, one)


@pytest.mark.parametrize(
    "pair", ["christopher christine", "paul paula", "helen ellen", "martin martha", "k jane"]
)
def test_given_names_that_are_two_peoples(pair):
    assert not same_given_name(*pair.split())


@pytest.mark.parametrize(
    ("one", "other", "conflict"),
    [
        ("j r tolkien", "john ronald tolkien", False),
        ("dr van der berg", "anna van der berg", False),
        ("sam", "samantha ruelas", False),
        ("sir harry", "harry otway", False),
        ("george w bush", "george h bush", True),
        ("tom lee jr", "tom lee sr", True),
        ("mrs lee", "tom lee", True),
        ("miss lee", "mrs lee", True),
    ],
)
def test_the_parts_of_two_names_tell_a_conflict(one, other, conflict):
    names = parse_person_names([tuple(one.split()), tuple(other.split())], LEXICONS)
    assert names_conflict(*names) == conflict


def test_company_suffixes_go_but_never_the_whole_name():
    assert without_company_suffix(["acme", "holdings", ",", "ltd"]) == ("acme",)
    assert without_company_suffix(["group", "ltd"]) == ("group",)


def test_an_acronym_may_keep_or_drop_small_words():
    assert acronyms("the Department of Justice".split()) == {"DJ", "DOJ"}


@pytest.mark.parametrize(
    ("abbreviation", "length"), [("TNF", 3), ("TNFs", 3), ("NF", 2), ("FNT", 0)]
)
def test_an_abbreviation_stands_for_the_words_that_spell_it(abbreviation, length):
    assert spelt_out_length(abbreviation, "raised tumour necrosis factor".split()) == length
