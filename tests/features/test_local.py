"""Each local feature, on a pair where it fires and on one where it does not."""

import numpy as np
import pytest

from coref_transforms.decoders import feature_sets  # noqa: F401 (it registers features)
from coref_transforms.features.local import LocalModel, column_names, feature_matrix
from coref_transforms.features.pairs import FEATURES, Pairs
from schemas.errors import CorefbeamError
from tests.builders import table_of

ANN, BOB = "[Ann/NNP///person] ./.", "[Bob/NNP///person] ./."
SHE, HE, IT, YOU, ME = (f"[{word}/PRP] ./." for word in ("she", "he", "it", "you", "I"))
A_DOG, THE_DOG = "[a/DT dog/NN///animal] ./.", "[the/DT dog/NN///animal] ./."
THE_CAR, THAT_CAR = "[the/DT car/NN///object] ./.", "[that/DT car/NN///object] ./."
RED_CAR, OLD_CAR = (f"[the/DT {word}/JJ car/NN///object] ./." for word in ("red", "old"))
DOGS, GAP = "[dogs/NNS///animal] ./.", "Well/UH ./."
ANN_LEE, BOB_LEE = (f"[{name}/NNP Lee/NNP///person] ./." for name in ("Ann", "Bob"))
LEE = "[Lee/NNP///person] ./."
SUBJECT = "[Ann/NNP/2/nsubj/person] left/VBD/0/root"
OBJECT = "See/VB/0/root [Ann/NNP/1/obj/person]"
QUOTED = '" [she/PRP] left/VBD "'
HER_DOG = "[her/PRP$/2/nmod:poss] dog/NN/0/root"
SAW_HER = "[Ann/NNP/2/nsubj/person] saw/VBD/0/root [her/PRP/2/obj]"
SAW_HERSELF = "[Ann/NNP/2/nsubj/person] saw/VBD/0/root [herself/PRP/2/obj]"
APPOSED = "[Ann/NNP/0/root/person] ,/,/4/punct [a/DT/4/det cook/NN/1/appos/person]"
IS_A_COOK = "[Ann/NNP/4/nsubj/person] is/VBZ/4/cop [a/DT/4/det cook/NN/0/root/person]"
IS_IN_ROME = "[Ann/NNP/4/nsubj/person] is/VBZ/4/cop in/IN/4/case [Rome/NNP/0/root/place]"
NESTED = "[the/DT/2/det door/NN/0/root of/IN/5/case [the/DT/5/det car/NN/2/nmod]]"
THREE_OF = "[three/CD/0/root of/IN/4/case [the/DT/4/det dogs/NNS/1/nmod]]"
ROLE = "[[coach/NN/2/compound/person] Ana/NNP/0/root/person Ruiz/NNP/2/flat]"
SAYS = "\"/``/3/punct [{}/PRP/3/nsubj] won/VBD/6/ccomp \"/''/3/punct "
SAYS += "[{}/NNP/6/nsubj/{}] said/VBD/0/root"
ANN_SAYS_I, ACME_SAYS_WE = (
    SAYS.format("I", "Ann", "person"),
    SAYS.format("We", "Acme", "organization"),
)

# The features of Stoyanov and Eisner's Table 1.
TABLE_1 = tuple(
    """ProComp SoonStr Modifier PostModifier WordsSubstr Pronoun1 Pronoun2 Definite1 Definite2
    Demonstrative2 Embedded1 Embedded2 InQuote1 InQuote2 BothProperNouns BothEmbedded BothInQuotes
    BothPronouns BothSubjects Subject1 Subject2 Appositive RoleAppositive MaximalNP SentNum0
    SentNum1 SentNum2 SentNum3 SentNum4plus ParNum0 ParNum1 ParNum2plus Alias Acronym IAntes WeAntes
    BothYou Span Binding Contraindices Syntax ClosestComp Indefinite Indefinite1 Prednom Pronoun
    ProperNoun WordNetClass WordNetDist WordNetSense Subclass AlwaysCompatible WNSynonyms Quantity
    PairType IwithInI Demonyms ModifierHeadMatch WhoResolve WhichResolve DeterminerHeadMatch Longer2
    LongerPN2 ShorterPN2""".split()
)


def noun(word):
    return f"[the/DT {word}/NN] ./."


def place(word, tag="NNP"):
    return f"[{word}/{tag}///place] ./."


def car_of(word):
    return f"[the/DT/2/det car/NN/0/root of/IN/4/case {word}/NNP/2/nmod]"


# A column, the sentences whose first and last mentions make it fire, and some where they do not.
CASES = [
    ("ProComp", [SHE, HE], [SHE, SHE]),
    ("ProComp", [HE, SHE], [HE, QUOTED]),
    ("SoonStr", [A_DOG, THE_DOG], [SHE, SHE]),
    ("StringMatch", [SHE, SHE], [SHE, HE]),
    ("HeadMatch", [RED_CAR, OLD_CAR], [THE_CAR, THE_DOG]),
    ("NameMatch", [ANN, ANN], [ANN, ANN_LEE]),
    ("OtherWords", [RED_CAR, OLD_CAR], [RED_CAR, RED_CAR]),
    ("NameConflict", [ANN_LEE, BOB_LEE], [ANN_LEE, LEE]),
    ("Tied", [ANN_LEE, GAP, ANN], [ANN_LEE, BOB]),
    ("ItForSomeone", [ANN, IT], [THE_CAR, IT]),
    ("SameVoice", [f"@A {YOU}", f"@A {YOU}"], [f"@A {YOU}", f"@B {YOU}"]),
    ("OtherVoice", [f"@A {ME}", f"@B {ME}"], [f"@A {ME}", f"@A {ME}"]),
    ("PronounDistance", [ANN, GAP, SHE], [SHE, GAP, ANN]),
    ("PluralForOne", [ANN, "[they/PRP] ./."], [DOGS, "[they/PRP] ./."]),
    ("Event1", ["[left/VBD] ./.", IT], [THE_CAR, IT]),
    ("FrequentName", [ANN] * 6, [ANN] * 5),
    ("PartialMatch", [ANN_LEE, LEE], [ANN, BOB]),
    ("Modifier=contained", [RED_CAR, RED_CAR], [RED_CAR, THE_CAR]),
    ("Modifier=different", [RED_CAR, OLD_CAR], [RED_CAR, RED_CAR]),
    ("PostModifier", [car_of("Ann"), car_of("Bob")], [car_of("Ann"), car_of("Ann")]),
    ("WordsSubstr", [RED_CAR, THE_CAR], [RED_CAR, OLD_CAR]),
    ("ModifierHeadMatch", [RED_CAR, THE_CAR], [THE_CAR, RED_CAR]),
    ("DeterminerHeadMatch", [A_DOG, THE_DOG], [THE_DOG, A_DOG]),
    ("HeadIsModifier", [THE_CAR, "[a/DT car/NN door/NN]"], [THE_CAR, THE_DOG]),
    ("ProperNoun", [ANN_LEE, BOB_LEE], [ANN_LEE, LEE]),
    ("Longer2", [THE_CAR, RED_CAR], [RED_CAR, THE_CAR]),
    ("LongerPN2", [LEE, ANN_LEE], [THE_CAR, RED_CAR]),
    ("ShorterPN2", [ANN_LEE, LEE], [LEE, ANN_LEE]),
    ("Acronym", ["[Red/NNP Star/NNP Inc/NNP]", "[R.S./NNP]"], [ANN_LEE, "[R.S./NNP]"]),
    ("Alias", [ANN_LEE, LEE], [ANN_LEE, BOB_LEE]),
    ("EditDistance", [THE_CAR, THE_DOG], [A_DOG, THE_DOG]),
    ("Pronoun1", [SHE, ANN], [ANN, SHE]),
    ("Pronoun2", [ANN, SHE], [SHE, ANN]),
    ("Pronoun", [SHE, ANN], [QUOTED, ANN]),
    ("Definite1", [THE_DOG, IT], [A_DOG, IT]),
    ("Definite2", [IT, THE_DOG], [IT, "[the/DT Alps/NNPS]"]),
    ("Demonstrative1", [THAT_CAR, IT], [THE_CAR, IT]),
    ("Demonstrative2", [IT, THAT_CAR], [IT, THE_CAR]),
    ("Embedded1", [HER_DOG, ANN], [SHE, ANN]),
    ("Embedded2", [ANN, HER_DOG], [ANN, SHE]),
    ("InQuote1", [QUOTED, ANN], [ANN, QUOTED]),
    ("InQuote2", [ANN, QUOTED], [QUOTED, ANN]),
    ("Subject1", [SUBJECT, OBJECT], [OBJECT, SUBJECT]),
    ("Subject2", [OBJECT, SUBJECT], [SUBJECT, OBJECT]),
    ("PronounFamily1=she", [HER_DOG, HE], [HE, SHE]),
    ("PronounFamily2=he", [SHE, HE], [HE, SHE]),
    ("Determiner1=indefinite", [A_DOG, IT], [THE_DOG, IT]),
    ("Determiner2=bare", [IT, DOGS], [IT, THE_DOG]),
    ("Length1", [THE_DOG, IT], [IT, THE_DOG]),
    ("Length2", [IT, THE_DOG], [THE_DOG, IT]),
    ("Role1=obj", [OBJECT, SUBJECT], [SUBJECT, OBJECT]),
    ("Role2=nsubj", [OBJECT, SUBJECT], [SUBJECT, OBJECT]),
    ("BothProperNouns=both", [ANN, BOB], [ANN, SHE]),
    ("BothEmbedded=one", [ANN, HER_DOG], [HER_DOG, HER_DOG]),
    ("BothInQuotes=both", [QUOTED, QUOTED], [ANN, QUOTED]),
    ("BothPronouns=neither", [ANN, BOB], [ANN, SHE]),
    ("BothSubjects=both", [SUBJECT, SUBJECT], [SUBJECT, OBJECT]),
    ("GenderAgreement=disagree", [BOB, SHE], [ANN, SHE]),
    ("NumberAgreement=disagree", [DOGS, IT], [A_DOG, IT]),
    ("AnimacyAgreement=disagree", [THE_CAR, SHE], [ANN, SHE]),
    ("TypeAgreement=agree", [ANN, BOB], [ANN, THE_CAR]),
    ("PronounAgreement=agree", [SHE, HER_DOG], [SHE, HE]),
    ("SpeakerAgreement=disagree", [f"@A {ME}", f"@B {ME}"], [f"@A {ME}", f"@A {ME}"]),
    ("Participant=agree", [f"@A {ME}", f"@B {YOU}"], [f"@A {ME}", f"@B {ME}"]),
    ("Compatible", [ANN, SHE], [ANN, ME]),
    ("SameQuotation", ['" [I/PRP] hurt/VBD [myself/PRP] "'], [QUOTED, QUOTED]),
    ("SentNum0", [SAW_HER], [ANN, SHE]),
    *((f"SentNum{n}", [ANN, *[GAP] * (n - 1), SHE], [ANN, *[GAP] * n, SHE]) for n in (1, 2, 3)),
    ("SentNum4plus", [ANN, *[GAP] * 5, SHE], [ANN, SHE]),
    ("ParNum0", [ANN, SHE], [ANN, f"¶ {SHE}"]),
    ("ParNum1", [ANN, f"¶ {SHE}"], [ANN, SHE]),
    ("ParNum2plus", [ANN, f"¶ {GAP}", f"¶ {SHE}"], [ANN, f"¶ {SHE}"]),
    ("SentenceDistance", [ANN, SHE], [SAW_HER]),
    ("MentionDistance", [ANN, BOB, SHE], [ANN, SHE]),
    ("PairType=name-pronoun", [ANN, SHE], [SHE, ANN]),
    ("BothYou", [YOU, YOU], [ME, YOU]),
    ("Indefinite", [ANN, A_DOG], [APPOSED]),
    ("Indefinite1", [IT, DOGS], [DOGS, THE_DOG]),
    ("IAntes", [ANN_SAYS_I], [ACME_SAYS_WE]),
    ("WeAntes", [ACME_SAYS_WE], [SAYS.format("We", "Ann", "person")]),
    ("Nested", [NESTED], [SAW_HER]),
    ("Appositive", [APPOSED], [IS_A_COOK]),
    ("Appositive", ["[Acme/NNP] (/-LRB- [ACM/NNP] )/-RRB-"], [ANN, BOB]),
    ("RoleAppositive", [ROLE], [NESTED]),
    ("Prednom", [IS_A_COOK], [IS_IN_ROME]),
    ("Quantity", [THREE_OF], [NESTED]),
    ("Span", [NESTED], [THREE_OF]),
    ("MaximalNP", [NESTED], [SAW_HER]),
    ("IwithInI", [NESTED], [ROLE]),
    ("Binding", [SAW_HER], [SAW_HERSELF]),
    ("Contraindices", [NESTED], [IS_A_COOK]),
    ("Syntax", [SAW_HER], [ANN, SHE]),
    ("ReflexiveOfSubject", [SAW_HERSELF], [SAW_HER]),
    ("WhoResolve", ["[Ann/NNP] ,/, [who/WP] left/VBD"], ["[Ann/NNP] asked/VBD [who/WP] left/VBD"]),
    ("WhichResolve", ["[cars/NNS] [that/WDT] fly/VBP"], ["[cars/NNS] do/VBP [that/DT]"]),
    ("Path=siblings", [SAW_HER], [NESTED]),
    ("Predicate=same verb and role", [SUBJECT, SUBJECT], [SUBJECT, OBJECT]),
    ("WNSynonyms", [THE_CAR, noun("automobile")], [THE_CAR, noun("vehicle")]),
    ("Subclass", [noun("poodle"), noun("animal")], [noun("poodle"), THE_CAR]),
    ("Subclass", [noun("animal"), noun("poodle")], [noun("cat"), noun("poodle")]),
    ("WordNetClass=disagree", [THE_CAR, THE_DOG], [THE_CAR, noun("truck")]),
    ("WordNetDist", [THE_CAR, noun("truck")], [THE_CAR, noun("automobile")]),
    ("ClosestComp", [THE_CAR, THE_DOG, noun("truck")], [THE_CAR, noun("bus"), noun("truck")]),
    ("Demonyms", [place("Holland"), place("Dutch", "JJ")], [place("France"), place("Dutch", "JJ")]),
    ("CountryCapital", [place("France"), place("Paris")], [place("Spain"), place("Paris")]),
]
# These are never zero, or need more than sentences, and have tests of their own.
OTHERS = {"AlwaysCompatible", "WordNetSense", "MeantInDialogue"}
OTHERS |= {"PronounTogetherOdds", "RepeatTogetherOdds"}
OTHERS |= {name for name in FEATURES if name.startswith(("Detect", "Encoder"))}


def columns(name, table):
    pair = Pairs(table, np.array([0]), np.array([len(table) - 1]))
    return dict(zip(column_names([name]), feature_matrix(pair, [name])[0], strict=True))


@pytest.mark.parametrize(("column", "fires", "silent"), CASES, ids=[case[0] for case in CASES])
def test_a_feature_fires_only_where_it_should(column, fires, silent):
    name = column.partition("=")[0]
    assert columns(name, table_of(*fires))[column] > 0
    assert columns(name, table_of(*silent))[column] == 0


def test_every_feature_has_a_test_and_the_papers_table_is_whole():
    assert {case[0].partition("=")[0] for case in CASES} | OTHERS == set(FEATURES)
    assert len(set(TABLE_1) & set(FEATURES)) == 64  # and Halt, which is no feature of a pair


def test_the_bias_always_fires():
    assert columns("AlwaysCompatible", table_of(ANN, THE_CAR)) == {"AlwaysCompatible": 1}


def test_wordnet_sense_is_worst_without_a_shared_class():
    assert columns("WordNetSense", table_of(THE_CAR, noun("truck"))) == {
        "WordNetSense": pytest.approx(0.05)
    }
    assert columns("WordNetSense", table_of(THE_CAR, noun("sadness"))) == {"WordNetSense": 1}


def test_the_detectors_verdict_is_a_feature():
    table = table_of(ANN, SHE)
    table.mentions.scores[:] = 0.2, 0.9
    pair = Pairs(table, np.array([0]), np.array([1]))
    assert [pair[name][0] for name in ("Detected1", "Detected2")] == [False, True]
    assert pair["DetectorOdds1"] < 0 < pair["DetectorOdds2"]


def test_the_encoders_links_reach_through_a_third_mention():
    table = table_of(ANN, SHE, SHE, links={1: {0: 0.5}, 2: {1: 0.5}})
    pairs = Pairs(table, np.array([0, 0]), np.array([1, 2]))
    assert pairs["EncoderLink"].tolist() == [0.5, 0]
    assert pairs["EncoderTogether"].tolist() == [0.5, 0.25]
    assert (pairs["EncoderOpens1"].tolist(), pairs["EncoderOpens2"].tolist()) == (
        [1, 1],
        [0.5, 0.5],
    )
    assert pairs["EncoderLinkOdds"][1] < pairs["EncoderTogetherOdds"][1] < 0


def test_the_encoders_odds_count_apart_for_pronouns_and_for_repeats():
    table = table_of(ANN, SHE, ANN, links={1: {0: 0.9}, 2: {0: 0.9}})
    pairs = Pairs(table, np.array([0, 0]), np.array([1, 2]))
    odds = pairs["EncoderTogetherOdds"].tolist()
    assert pairs["PronounTogetherOdds"].tolist() == [odds[0], 0] and min(odds) > 0
    assert pairs["RepeatTogetherOdds"].tolist() == [0, odds[1]]


def test_a_weight_for_a_context_adds_to_the_common_one():
    model = LocalModel.from_weights({"SentNum1": 1.0, "SentNum1|name": 2.0})
    pairs = Pairs(table_of(ANN, SHE, BOB), np.array([0, 1]), np.array([1, 2]))
    assert model.scores(pairs).tolist() == [1, 3]


def test_an_unknown_feature_is_refused_by_name():
    with pytest.raises(CorefbeamError, match="Telepathy"):
        LocalModel.from_weights({"Telepathy": 1.0})
