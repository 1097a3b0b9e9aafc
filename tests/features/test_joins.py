import numpy as np
import pytest

from coref_transforms.features import PairWindows
from coref_transforms.features.categories import Gender, Number
from coref_transforms.features.clusters import Clusters
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures
from coref_transforms.features.selection import encoder_pairs, window_pairs
from tests.builders import table_of
from tests.features.test_local import (
    A_DOG,
    ANN,
    ANN_LEE,
    ANN_SAYS_I,
    BOB,
    BOB_LEE,
    DOGS,
    GAP,
    HE,
    IT,
    LEE,
    ME,
    NESTED,
    OBJECT,
    SAW_HER,
    SAW_HERSELF,
    SHE,
    SUBJECT,
    THE_CAR,
    THE_DOG,
)

MR_LEE, MRS_LEE = (f"[{title}/NNP Lee/NNP///person]" for title in ("Mr.", "Mrs."))
EVE = "[Eve/NNP/2/nsubj/person] left/VBD/0/root"
ANN_AND_EVE = "[Ann/NNP///person] met/VBD [Eve/NNP///person]"

# A feature, and sentences whose first and last mentions make it fire, and some where they do not.
CASES = [
    ("SameGender", [ANN, SHE], [LEE, SHE]),
    ("SameNumber", [A_DOG, IT], [DOGS, IT]),
    ("SameAnimacy", [ANN, HE], [ANN, IT]),
    ("SameType", [ANN, BOB], [ANN, THE_CAR]),
    ("CompatibleGender", [LEE, SHE], [BOB, SHE]),
    ("CompatibleNumber", [A_DOG, IT], [DOGS, IT]),
    ("CompatibleAnimacy", [A_DOG, HE], [THE_CAR, HE]),
    ("CompatibleType", [THE_CAR, IT], [THE_CAR, THE_DOG]),
    ("HeadsOverlap", [A_DOG, THE_DOG], [A_DOG, IT]),
    ("HeadsDiffer", [A_DOG, THE_CAR], [A_DOG, IT]),
    ("TextsOverlap", [A_DOG, THE_DOG], [ANN_LEE, LEE]),
    ("NamesOverlap", [ANN_LEE, LEE], [ANN, BOB]),
    ("NamesDiffer", [ANN, BOB], [ANN, SHE]),
    ("PersonNameConflict", [ANN_LEE, BOB_LEE], [ANN_LEE, LEE]),
    ("PersonNameConflict", [MR_LEE, MRS_LEE], [MRS_LEE, ANN_LEE]),
    ("PersonNameConflict", [ANN, EVE], ["[Robert/NNP///person]", BOB]),
    ("PersonNameConflict", [MRS_LEE.replace("Mrs.", "Miss"), MRS_LEE], [MRS_LEE, MRS_LEE]),
    ("SamePersonName", [ANN_LEE, ANN], [MR_LEE, MRS_LEE]),
    ("SameSpeaker", [ME, ME], [f"@A {ME}", f"@B {ME}"]),
    ("SpeakerConflict", [f"@A {ME}", f"@B {ME}"], [f"@A {ME}", f"@A {ME}"]),
    ("SpeakerConflict", [f"@A {ME}", f"@A {SHE}"], [f"@A {ME}", f"@B {SHE}"]),
    ("NestedMentions", [NESTED], [SAW_HER]),
    ("Coarguments", [SAW_HER], [SAW_HERSELF]),
    ("HeAndShe", [HE, SHE], [HE, IT]),
    ("SharedPronoun", [HE, HE], [HE, SHE]),
    ("PronounConflict", [HE, IT], [HE, ME]),
    ("ThirdAndFirstPerson", [HE, ME], [HE, IT]),
    ("Opener=name", [SHE, ANN], [ANN, SHE]),
    ("Opener=pronoun", [ANN, SHE], [SHE, ANN]),
    ("Opener=definite", [A_DOG, THE_DOG], [THE_DOG, A_DOG]),
    ("Opener=other", [THE_DOG, A_DOG], [A_DOG, THE_DOG]),
    ("PronounsOnly", [ANN, SHE], [ANN, BOB]),
    ("PotentialAntecedent", [ANN, SHE], [BOB, SHE]),
    ("OnlyInSentence", [SAW_HER], [f"{ANN_AND_EVE} {SHE}"]),
    ("OnlyInPreviousSentence", [ANN, SHE], [ANN_AND_EVE, SHE]),
    ("OnlyRecentSubject", [SUBJECT, OBJECT, SHE], [SUBJECT, EVE, SHE]),
]


def describe(table, clusters=None, one=0):
    pairs = window_pairs(table, PairWindows())
    clusters = clusters or Clusters(table)
    sides = (clusters.sets[clusters.of_mention[mention]] for mention in (one, -1))
    row = JoinFeatures(pairs, pairs["EncoderLink"]).row(*sides)
    return dict(zip(JOIN_FEATURES, row, strict=True))


def joined(table, *groups):
    clusters = Clusters(table)
    for group in groups:
        for mention in group[1:]:
            clusters.join(group[0], mention)
    return clusters


@pytest.mark.parametrize(("name", "fires", "silent"), CASES, ids=[case[0] for case in CASES])
def test_a_cluster_feature_fires_only_where_it_should(name, fires, silent):
    assert describe(table_of(*fires))[name] == 1
    assert describe(table_of(*silent))[name] == 0


def test_competition_counts_a_whole_cluster_against_its_rivals():
    table = table_of(ANN, EVE, ANN, SHE, links={3: {0: 0.25, 1: 0.375, 2: 0.25}})
    alone, together = describe(table), describe(table, joined(table, [0, 2]))
    assert (alone["OpenerSupport"], together["OpenerSupport"]) == (0.25, 0.5)
    assert alone["OpenerSupportOdds"] < together["OpenerSupportOdds"]
    assert (alone["MarginOverRival"], describe(table, one=1)["MarginOverRival"]) == (-0.125, 0.125)
    assert alone["OpenerUnsupported"] == 0.125
    assert (alone["LargerSize"], together["LargerSize"], together["SmallerSize"]) == (0, 0.5, 0)


@pytest.mark.parametrize(
    ("noun", "pronoun", "support", "value"),
    [
        (THE_CAR, IT, 0.125, 0.75),
        (THE_CAR, IT, 0.75, 0),
        (THE_DOG, IT, 0.125, 0),
        (THE_CAR, HE, 0.125, 0),
    ],
)
def test_a_shared_pronoun_does_not_make_a_new_noun_old(noun, pronoun, support, value):
    table = table_of(A_DOG, IT, noun, pronoun, links={2: {0: support}})
    assert describe(table, joined(table, [0, 1], [2, 3]))["NewNoun"] == value


def test_two_well_named_characters_are_strangers():
    table = table_of(*[ANN] * 6, *[LEE] * 6)
    assert describe(table)["EstablishedNamesDiffer"] == 0
    assert describe(table, joined(table, range(6), range(6, 12)))["EstablishedNamesDiffer"] == 1


def test_a_quoted_i_bears_its_speakers_name():
    table = table_of(ANN_SAYS_I, BOB)
    assert describe(table)["PersonNameConflict"] == 1


def test_a_property_goes_to_confidence_then_size_then_order():
    by_tier = joined(table_of(BOB, BOB, SHE), [0, 1, 2])
    assert by_tier.sets[0].values[0] == Gender.FEMALE
    by_size = joined(table_of(A_DOG, DOGS, DOGS), [1, 2], [0, 1])
    assert by_size.sets[0].values[1] == Number.PLURAL
    by_order = joined(table_of(A_DOG, DOGS), [1, 0])
    assert by_order.sets[1].values[1] == Number.SINGULAR


@pytest.mark.parametrize(
    ("first", "last", "reach"),
    [
        (ANN, BOB, 40),
        (A_DOG, BOB, 3),
        (ANN, THE_DOG, 4),
        (ANN, A_DOG, 2),
        (ANN, SHE, 3),
        (ME, ME, 40),
    ],
)
def test_each_type_of_mention_looks_back_as_far_as_the_paper_says(first, last, reach):
    assert len(window_pairs(table_of(first, *[GAP] * (reach - 1), last), PairWindows())) == 1
    assert len(window_pairs(table_of(first, *[GAP] * reach, last), PairWindows())) == 0


def test_the_cap_keeps_the_nearest_antecedents():
    pairs = window_pairs(table_of(*[ANN] * 6), PairWindows(most_antecedents=2))
    assert pairs.earlier[pairs.later == 5].tolist() == [3, 4]


def test_the_encoder_and_repeats_reach_past_the_windows():
    table = table_of(ANN, BOB, *[GAP] * 50, HE, ANN, links={2: {1: 0.9}})
    pairs = encoder_pairs(table, PairWindows())
    assert np.column_stack([pairs.earlier, pairs.later]).tolist() == [[1, 2], [0, 3]]
