import pytest

from coref_transforms.resolution.naming import choose_name, nearer_names
from coref_transforms.resolution.rewriting import Rewriter
from tests.resolution.handmade import rewrite, table_and_text

HELENA = "[Helena/NNP///person] left/VBD ./."
ACME = "[Acme/NNP///organization] grew/VBD ./."
TWINS = "[The/DT twins/NNS] left/VBD ./."
BROTHER = "[Nora/NNP///person] met/VBD [[her/PRP$/4/nmod:poss] brother/NN/2/obj/person] ./."


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        (HELENA, "[Her/PRP$] kitchen/NN", "Helena's kitchen"),
        (HELENA, "We saw/VBD [her/PRP]", "We saw Helena"),
        (HELENA, "It is [hers/PRP]", "It is Helena's"),
        (HELENA, "SEE [HER/PRP] RUN", "SEE HELENA RUN"),
        (TWINS, "Take [their/PRP$] coats", "Take the twins' coats"),
        (TWINS, "It is [theirs/PRP]", "It is the twins'"),
        ("See [the/DT baker/NN] ./.", "[He/PRP] bakes", "The baker bakes"),
        ("See [a/DT baker/NN] ./.", "[He/PRP] bakes", "The baker bakes"),
        ("[A/DT baker/NN] left ./.", "See [him/PRP]", "See the baker"),
        ("[Another/DT baker/NN] left ./.", "See [him/PRP]", "See the other baker"),
        ("[A/DT few/JJ men/NNS] left ./.", "See [them/PRP]", "See the men"),
        ("[Two/CD men/NNS] left ./.", "See [them/PRP]", "See the two men"),
        ("[Herons/NNS/2/nsubj] fish/VBP/0/root ./.", "See [them/PRP]", "See herons"),
        (
            "[Herons/NNS] fish ./.",
            "[the/DT herons/NNS] shut [their/PRP$] eyes",
            "the herons shut the herons' eyes",
        ),
        ("[Tory/JJ voters/NNS] like a Tory tax ./.", "Ask [them/PRP]", "Ask Tory voters"),
        ("Chop/VB/0/root [leeks/NNS/1/obj] ./.", "Fry [them/PRP]", "Fry the leeks"),
        ("[My/PRP$ aunt/NN] left ./.", "See [her/PRP]", "See my aunt"),
        ('" [My/PRP$ aunt/NN] left " ./.', "See [her/PRP]", "See the aunt"),
        (
            "[A/DT/2/det cat/NN/0/root and/CC/5/cc a/DT/5/det dog/NN/2/conj] ./.",
            "[Their/PRP$] bowls",
            "The cat and the dog's bowls",
        ),
        (
            "[Both/CC/2/cc Ann/NNP/0/root and/CC/4/cc Bo/NNP/2/conj] ./.",
            "See [them/PRP]",
            "See Ann and Bo",
        ),
        (
            "[Pupils/NNS/0/root who/WP/3/nsubj cheat/VBP/1/acl:relcl] ./.",
            "Expel [them/PRP]",
            "Expel the pupils",
        ),
        ("Call [nurse/NN///person] ./.", "[She/PRP] knows", "The nurse knows"),
        ("[Her/PRP$ Majesty/NNP///person] left ./.", "See [her/PRP]", "See Her Majesty"),
        ("[eBay/NNP] grew ./.", "[It/PRP] sells", "eBay sells"),
        ("[McNab's/NNP] grew ./.", "[Its/PRP$] staff", "McNab's staff"),
        ("[Acme/NNP Inc./NNP] grew ./.", "Buy [it/PRP] ~./.", "Buy Acme Inc."),
    ],
)
def test_pronouns_become_names(first, second, wanted):
    assert rewrite(first, second) == wanted


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        (ACME, "[They/PRP/3/nsubj] ~'re/VBP/3/cop late/JJ/0/root", "Acme is late"),
        (TWINS, "[They/PRP/3/nsubj] ~’re/VBP/3/cop late/JJ/0/root", "The twins are late"),
        (ACME, "[They/PRP/3/nsubj] ~'ve/VBP/3/aux won/VBN/0/root", "Acme has won"),
        (ACME, "[They/PRP/4/nsubj] do/VBP/4/aux ~n't/RB pay/VB/0/root", "Acme doesn't pay"),
        (ACME, "Were/VBD/3/cop [they/PRP/3/nsubj] late/JJ/0/root", "Was Acme late"),
        (ACME, "[They/PRP/3/nsubj] can/MD/3/aux pay/VB/0/root", "Acme can pay"),
        (
            ACME,
            "[They/PRP/3/nsubj] often/RB try/VBP/0/root and/CC miss/VBP/3/conj",
            "Acme often tries and misses",
        ),
        (
            ACME,
            "[They/PRP/3/nsubj] have/VBP/3/aux come/VBN/0/root and/CC gone/VBN/3/conj",
            "Acme has come and gone",
        ),
        (
            ACME,
            "[They/PRP/2/nsubj] buy/VBP/0/root ~,/, mend/VBP/2/conj and/CC ship/NN/4/conj",
            "Acme buys, mends and ships",
        ),
        (
            ACME,
            "[They/PRP/2/nsubj] pride/VBP/0/root themselves/PRP/2/obj",
            "Acme prides itself",
        ),
        (
            "[Half/NN/0/root of/IN/4/case the/DT/4/det nurses/NNS/1/nmod] ./.",
            "[They/PRP/2/nsubj] work/VBP/0/root",
            "Half of the nurses work",
        ),
        (HELENA, "[She/PRP] ~'s/VBZ gone/JJ to/IN Ely", "Helena has gone to Ely"),
        (HELENA, "[She/PRP] ~'s/VBZ arrived/VBN", "Helena has arrived"),
        (HELENA, "[She/PRP] ~'s/VBZ won/VBN/0/root gold/NN/3/obj", "Helena has won gold"),
        (HELENA, "[She/PRP] ~'s/VBZ never/RB been/VBN", "Helena has never been"),
        (HELENA, "[She/PRP] ~'s/VBZ singing/VBG", "Helena is singing"),
        (HELENA, "[She/PRP] ~'s/VBZ finished/VBN", "Helena's finished"),
        (HELENA, "[She/PRP] ~'d/VBD gone/VBN", "Helena had gone"),
        (HELENA, "[She/PRP] ~'d/MD ~'ve/VB gone/VBN", "Helena would have gone"),
        (HELENA, "[She/PRP] ~'ll/MD see/VB [herself/PRP]", "Helena will see herself"),
    ],
)
def test_a_verb_follows_its_new_subject(first, second, wanted):
    assert rewrite(first, second) == wanted


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        (HELENA, "Thank [you/PRP]", "Thank you"),
        (HELENA, "he/PRP or [she/PRP]", "he or she"),
        (HELENA, "a [she/PRP] ~- ~wolf", "a she-wolf"),
        (HELENA, "late ~, is/VBZ ~n't [she/PRP] ~?", "late, isn't she?"),
        (HELENA, '" [She/PRP] lied "', '" She lied "'),
        (ACME, "[It/PRP/3/expl] is easy/JJ/0/root", "It is easy"),
        (ACME, "[It/PRP/2/nsubj] snowed/VBD/0/root", "It snowed"),
        (ACME, "[It/PRP/2/nsubj] seems/VBZ/0/root that", "It seems that"),
        (HELENA, "on [her/PRP$] own/JJ", "on her own"),
        (HELENA, "[Her/PRP$] Grace/NNP", "Her Grace"),
        (HELENA, "[She/PRP/3/nsubj] is/VBZ/3/cop Helena/NNP/0/root", "She is Helena"),
        (ACME, "read Just Do [It/PRP]", "read Just Do It"),
        ("[One/CD in/IN ten/CD children/NNS] fell ./.", "Help [them/PRP]", "Help them"),
        ("[Prices/NNS] rose ./.", "[It/PRP] hurt", "It hurt"),
        (
            "[The/DT level/NN] rose ./.",
            "[its/PRP$/3/nmod:poss] top level/NN/0/root",
            "its top level",
        ),
        (ACME, "eat [it/PRP] all/DT", "eat it all"),
        (
            HELENA,
            "Helena/NNP/4/dislocated ~, [she/PRP/4/nsubj] lies/VBZ/0/root",
            "Helena, she lies",
        ),
        (ACME, "the [IT/PRP] desk", "the IT desk"),
        ("[She/PRP] left ./.", "[Her/PRP$] bag", "Her bag"),
        ("[Every/DT child/NN] lost ./.", "[its/PRP$] hat", "its hat"),
        ("[Someone/NN] lost ./.", "[their/PRP$] hat", "their hat"),
    ],
)
def test_some_pronouns_stay(first, second, wanted):
    assert rewrite(first, second) == wanted


@pytest.mark.parametrize(
    ("rest", "is_empty"),
    [
        ("takes/VBZ an/DT hour/NN to/TO walk/VB", True),
        ("takes/VBZ water/NN to/IN Ely/NNP", False),
        ("was/VBD Tom/NNP who/WP called/VBD", True),
        ("was/VBD a/DT firm/NN that/WDT paid/VBD", False),
        ("may/MD be/VB quite/RB clear/JJ that/IN", True),
        ("was/VBD so/RB big/JJ that/IN", False),
        ("has/VBZ been/VBN said/VBN that/IN", True),
        ("has/VBZ said/VBN that/IN", False),
        ("does/VBZ not/RB matter/VB", True),
        ("is/VBZ time/NN", True),
        ("was/VBD defensible/JJ to/TO drop/VB the/DT test/NN", True),
        ("is/VBZ likely/JJ to/TO drop/VB the/DT test/NN", False),
        ("is/VBZ easy/JJ to/TO find/VB ./.", False),
        ("is/VBZ cold/JJ outside/RB", True),
    ],
)
def test_an_it_that_refers_to_nothing_stays_whatever_the_parser_says(rest, is_empty):
    assert rewrite(ACME, f"[It/PRP/2/nsubj] {rest}").startswith("It ") == is_empty


def test_quotations_are_rewritten_on_request():
    assert rewrite(HELENA, '" [She/PRP] lied "', quotations=True) == '" Helena lied "'


def test_a_pronoun_inside_a_name_is_resolved_only_while_the_whole_is_sure():
    def rewritten(confidences):
        chains = [[0, 2], [1, 3]]
        return rewrite(BROTHER, "[His/PRP$] dog", chains=chains, confidences=confidences, least=0.7)

    assert rewritten({2: 0.9, 3: 0.9}) == "Nora's brother's dog"
    assert rewritten({2: 0.8, 3: 0.8}) == "The brother's dog"
    assert rewritten({2: 0.9, 3: 0.6}) == "His dog"


@pytest.mark.parametrize(
    ("second", "wanted"),
    [
        ("[She/PRP] ~'s/VBZ here", "She's [Helena] here"),
        ("[Her/PRP$] bag", "Her [Helena's] bag"),
        ('" [I/PRP] know [her/PRP] "', '" I [Helena] know her [Helena] "'),
    ],
)
def test_a_gloss_only_adds(second, wanted):
    assert rewrite(HELENA, second, glosses=True) == wanted


def test_descriptions_are_replaced_on_request_unless_they_say_something():
    assert rewrite(ACME, "[The/DT company/NN] hired") == "The company hired"
    assert rewrite(ACME, "[The/DT company/NN] hired", descriptions=True) == "Acme hired"
    assert (
        rewrite(ACME, "is/VBZ/3/cop [the/DT/3/det leader/NN/0/root]", descriptions=True)
        == "is the leader"
    )


def test_a_phrase_that_speaks_of_the_name_itself_stays():
    assert rewrite(ACME, "[This/DT name/NN] stuck", descriptions=True) == "This name stuck"


def test_a_pronoun_gets_the_last_noun_where_that_is_clearly_surer():
    table, text = table_and_text(HELENA, "[A/DT stranger/NN] came ./.", "[She/PRP] sat")
    name = choose_name(table, range(3), text)
    nearer = {2: (nearer_names(table, range(3), name)[2], 0.9)}
    for confidence, wanted in ((0.88, "Helena"), (0.8, "The stranger"), (0.5, "The stranger")):
        rewriter = Rewriter(table, text, confidences={2: confidence}, nearer=nearer, least=0.7)
        assert rewriter.rewrite([range(3)], [name])[0].endswith(f"{wanted} sat")


def test_markup_is_never_edited():
    assert rewrite(HELENA, "[She/PRP] and [her/PRP]", verbatim=[(14, 17)]) == "She and Helena"
