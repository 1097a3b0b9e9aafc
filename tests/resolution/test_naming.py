import pytest

from coref_transforms.resolution.naming import choose_name
from tests.resolution.handmade import table_and_text

EDITH = "[Edith/NNP///person]"
SERVICE = "National/NNP Health/NNP Service/NNP"


def name_of(*sentences):
    table, text = table_and_text(*sentences)
    return choose_name(table, range(len(table)), text)


@pytest.mark.parametrize(
    ("sentences", "name"),
    [
        (
            ["[Marlowe/NNP///person]", "[Edith/NNP Marlowe/NNP///person 's/POS/2/case]"],
            "Edith Marlowe",
        ),
        (["[EDITH/NNP///person]", EDITH], "Edith"),
        (["[Poor/NNP Edith/NNP///person]", EDITH, EDITH], "Edith"),
        (["[Dear/NNP Edith/NNP///person]", EDITH, EDITH], "Edith"),
        (["[Edith/NNP/0/root/person (/-LRB-/3/punct 1902/CD/1/dep]"], "Edith"),
        (["[Brindle/NNP/0/root ,/,/4/punct a/DT/4/det firm/NN/1/appos]"], "Brindle"),
        (["[her/PRP$/2/nmod:poss son/NN/0/root/person ,/,/4/punct Tom/NNP/2/appos]"], "Tom"),
        (["[the/DT/2/det Bank/NNP/0/root of/IN/4/case Ely/NNP/2/nmod]"], "the Bank of Ely"),
        (
            ["[Bank/NNP/0/root of/IN/3/case Ely/NNP/1/nmod in/IN/5/case March/NNP/1/nmod]"],
            "Bank of Ely",
        ),
        (["[Kim/NNP/0/root/person Min/NNP/1/flat ~-/HYPH ~jun/NN/1/flat]"], "Kim Min-jun"),
        (["[Kim/NNP/0/root/person Min/NNP/1/flat] ~-/HYPH ~jun/NN"], "Kim Min-jun"),
        (["[Acme/NNP///organization] ~-/HYPH ~owned/VBN"], "Acme"),
        (["[Voyager/NNP/0/root/object 2/CD/1/dep]"], "Voyager 2"),
        (["[Mrs./NNP Holt,--Edgar/NNP///person]"], "Mrs. Holt"),
        (["[Mrs./NNP Holt,--Edgar/NNP///person]", "[Holt/NNP///person]"], "Holt"),
        (["[Prime/NNP Minister/NNP Ada/NNP Holt/NNP///person]"], "Ada Holt"),
        (["[Governor/NNP Holt/NNP///person]"], "Governor Holt"),
        (["[Mrs./NNP John/NNP Holt/NNP///person]"], "Mrs. John Holt"),
        (["[Ely/NNP///place]", "[Ely/NNP///place]", "[Old/NNP Ely/NNP///place]"], "Ely"),
        (["[South/NNP Asia/NNP///place]", *["[Asia/NNP///place]"] * 2], "Asia"),
        (["[Ivan/NNP/0/root/person the/DT/3/det Great/NNP/1/appos]"], "Ivan the Great"),
        (["[Ada/NNP Holt/NNP///person FRS/NNP///person]"], "Ada Holt"),
        (["[Politician/NNP Ada/NNP Holt/NNP///person]"], "Ada Holt"),
        (["[Hunter/NNP Lee/NNP Holt/NNP///person]"], "Hunter Lee Holt"),
        (["[Ely/NNP/3/nmod:poss ~'s/POS/1/case School/NNP/0/root/place]"], "Ely's School"),
        (["[Acme/NNP/3/nmod:poss ~'s/POS/1/case Zephyrix/NNP/0/root/object]"], "Zephyrix"),
        (
            ["[Acme/NNP ~-/HYPH ~Zenith/NNP///organization]", *["[Acme/NNP///organization]"] * 2],
            "Acme",
        ),
        (
            ["[NHS/NNP///organization]"] * 2 + [f"[{SERVICE}///organization]"],
            "National Health Service",
        ),
        (["[NHS/NNP]", "[the/DT NHS/NNP]"], "the NHS"),
        (["[the/DT Upper/NNP Nile/NNP///place]", *["[the/DT Nile/NNP///place]"] * 2], "the Nile"),
        (["[Holt/NNP///person] ~-/HYPH ~that/IN", "[Holt/NNP///person]"], "Holt"),
        (["[Henry/NNP VIII/NNP///person]"], "Henry VIII"),
        ([*["[the/DT President/NNP///person]"] * 2, "[Holt/NNP///person]"], "Holt"),
        (["[NHS/NNP]", f"[{SERVICE}]"], "National Health Service"),
    ],
)
def test_a_proper_name_is_whole_clean_and_short(sentences, name):
    assert name_of(*sentences).text == name


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("[a/DT/2/det map/NN/0/root which/WDT/4/nsubj tore/VBD/2/acl:relcl]", "a map"),
        ("[a/DT/2/det map/NN/0/root lying/VBG/2/acl there/RB/3/advmod]", "a map"),
        ("[a/DT/2/det map/NN/0/root of/IN/4/case Ely/NNP/2/nmod here/RB/2/advmod]", "a map of Ely"),
        ("[a/DT very/RB old/JJ ~,/, rusty/JJ fishing/NN boat/NN]", "fishing boat"),
        ("[a/DT/2/det lot/NN/0/root of/IN/4/case nurses/NNS/2/nmod]", "nurses"),
    ],
)
def test_a_description_is_cut_to_what_identifies_it(mention, name):
    assert name_of("[it/PRP]", mention).text == name


def test_the_first_description_is_the_name_unless_the_pronouns_follow_another():
    nouns = "[a/DT heron/NN]", "[the/DT bird/NN]"
    assert name_of(*nouns, "[it/PRP]").text == "a heron"
    assert name_of(*nouns, *["[it/PRP]"] * 3).text == "the bird"


@pytest.mark.parametrize(
    "mention", ["[resigned/VBD]", "[Tom/NNP/4/nsubj is/VBZ/4/cop a/DT/4/det fool/NN/0/root]"]
)
def test_an_event_or_a_clause_is_no_name(mention):
    assert name_of(mention, "[it/PRP]") is None
