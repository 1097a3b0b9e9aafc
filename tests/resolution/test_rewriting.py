import pytest

from coref_transforms.resolution.naming import choose_name
from coref_transforms.resolution.rewriting import Rewriter
from tests.builders import table_of, text_of

HELENA = "[Helena/NNP///person] left/VBD ./."


def rewrite(*sentences, descriptions=False):
    """All the mentions are one chain."""
    table = table_of(*sentences)
    text, rows = text_of(table.analysis), list(range(len(table)))
    resolved, edits = Rewriter(table, text, descriptions).rewrite(
        [rows], [choose_name(table, rows, text)]
    )
    for edit in reversed(edits):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    assert text == resolved
    return resolved.partition(" . ")[2]


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        (HELENA, "[Her/PRP$] kitchen/NN", "Helena's kitchen"),
        (HELENA, "We saw/VBD [her/PRP]", "We saw Helena"),
        (HELENA, "It is [hers/PRP]", "It is Helena's"),
        (HELENA, "[She/PRP] 'll see [herself/PRP]", "Helena 'll see herself"),
        (HELENA, "Thank [you/PRP]", "Thank you"),
        ("[The/DT twins/NNS] left ./.", "Take [their/PRP$] coats", "Take the twins' coats"),
        ("See [the/DT baker/NN] ./.", "[He/PRP] bakes", "The baker bakes"),
        ("See [a/DT baker/NN] ./.", "[He/PRP] bakes", "A baker bakes"),
        ("[A/DT baker/NN] left ./.", "See [him/PRP]", "See a baker"),
        ("[eBay/NNP] grew ./.", "[It/PRP] sells", "eBay sells"),
        ("[She/PRP] left ./.", "[Her/PRP$] bag", "Her bag"),
    ],
)
def test_pronouns_become_names(first, second, wanted):
    assert rewrite(first, second) == wanted


def test_descriptions_are_replaced_on_request_unless_they_say_something():
    acme = "[Acme/NNP///organization] grew ./."
    assert rewrite(acme, "[The/DT company/NN] hired") == "The company hired"
    assert rewrite(acme, "[The/DT company/NN] hired", descriptions=True) == "Acme hired"
    assert (
        rewrite(acme, "is/VBZ/3/cop [the/DT/3/det leader/NN/0/root]", descriptions=True)
        == "is the leader"
    )


@pytest.mark.parametrize(
    ("sentences", "name"),
    [
        (
            ["[Marlowe/NNP///person]", "[Edith/NNP Marlowe/NNP///person 's/POS/2/case]"],
            "Edith Marlowe",
        ),
        (["[EDITH/NNP///person]", *["[Edith/NNP///person]"] * 2], "Edith"),
        (["[Poor/NNP Edith/NNP///person]", *["[Edith/NNP///person]"] * 2], "Edith"),
        (["[Dear/NNP Edith/NNP///person]", *["[Edith/NNP///person]"] * 2], "Edith"),
        (["[Edith/NNP/0/root/person (/-LRB-/3/punct 1902/CD/1/dep]"], "Edith"),
        (["[Brindle/NNP/0/root ,/,/4/punct a/DT/4/det firm/NN/1/appos]"], "Brindle"),
        (["[her/PRP$/2/nmod:poss son/NN/0/root/person ,/,/4/punct Tom/NNP/2/appos]"], "Tom"),
        (["[the/DT/2/det Bank/NNP/0/root of/IN/4/case Ely/NNP/2/nmod]"], "the Bank of Ely"),
        (
            ["[it/PRP]", "[a/DT/2/det map/NN/0/root which/WDT/4/nsubj tore/VBD/2/acl:relcl]"],
            "a map",
        ),
    ],
)
def test_a_name_is_the_fullest_form_without_asides(sentences, name):
    table = table_of(*sentences)
    assert choose_name(table, range(len(table)), text_of(table.analysis)).text == name
