"""The feature sets. Each says all that depends on it, from the mentions to the learner."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from coref_transforms.features import MentionTable, PairWindows
from coref_transforms.features.facts import Facts
from coref_transforms.features.joins import JoinFeatures
from coref_transforms.features.local import CLASSIC, ENCODER, LocalModel
from coref_transforms.features.odds import sigmoid
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.selection import encoder_pairs, window_pairs
from coref_transforms.knowledge.declared import user_facts
from coref_transforms.knowledge.evidence import proposed_pairs
from coref_transforms.knowledge.gathering import all_facts
from coref_transforms.mentions.recipes import FROM_ENCODER, FROM_SYNTAX, DetectorRecipe
from schemas.document import Floats


@dataclass(frozen=True)
class FeatureSet:
    detector: DetectorRecipe
    facts: Callable[[MentionTable], Facts]
    pairs: Callable[[MentionTable, PairWindows | None, bool], Pairs]  # the flag is `closed`
    support: Callable[[Pairs, LocalModel], Floats]  # by which a mention's antecedents compete
    local: tuple[str, ...]  # the features of the models that see only pairs
    joining: tuple[str, ...]  # those of the models that have the cluster features too
    by_context: bool  # each local feature has a weight for each context
    with_zones: bool  # the costly features of a pronoun's only potential antecedent
    learner: str  # the default
    penalty: float  # how strongly imitation draws the weights to the expected ones, or to 0
    # On the scale of log odds: trust in the encoder, and the conflicts that short documents seldom
    # show, though one mistake in them ruins a novel. No learner may change a sign of these.
    expected: Mapping[str, float] = field(default_factory=dict)

    def join_features(self, pairs: Pairs, maxent: LocalModel, with_zones: bool) -> JoinFeatures:
        return JoinFeatures(pairs, self.support(pairs, maxent), with_zones, self.facts(pairs.table))


def _within_windows(table: MentionTable, windows: PairWindows | None, closed: bool) -> Pairs:
    return window_pairs(table, windows or PairWindows())


def _by_the_encoder(table: MentionTable, windows: PairWindows | None, closed: bool) -> Pairs:
    others = [proposed_pairs(table)]
    pairs = encoder_pairs(table, windows or PairWindows(), closed=closed, others=others)
    if windows is None:
        return pairs
    keys = [
        each.later * len(table) + each.earlier for each in (pairs, window_pairs(table, windows))
    ]
    return pairs.take(np.isin(keys[0], keys[1]))


# The other classic features gain nothing there, and they cost time.
_BESIDE_THE_ENCODER = tuple(
    """AlwaysCompatible DetectorOdds1 DetectorOdds2 Pronoun1 PronounFamily2 Determiner1 Determiner2
    BothProperNouns SoonStr HeadMatch OtherWords SentenceDistance Length1 Subject1 Event1
    MeantInDialogue PluralForOne SameVoice OtherVoice MentionDistance PronounTogetherOdds
    RepeatTogetherOdds PronounDistance ItForSomeone""".split()
)

FEATURE_SET = {
    "all": FeatureSet(
        detector=FROM_ENCODER,
        facts=all_facts,
        pairs=_by_the_encoder,
        support=lambda pairs, _: pairs["EncoderLink"],
        local=ENCODER
        + _BESIDE_THE_ENCODER
        + ("GenderAgreement", "NumberAgreement", "TypeAgreement", "PronounAgreement")
        + ("Participant", "Nested", "NameConflict", "Tied"),
        joining=ENCODER + _BESIDE_THE_ENCODER,
        by_context=False,
        with_zones=False,
        learner="imitation",
        penalty=40.0,
        expected={
            "OddsOverRival": 1.0,
            "OddsOverNone": 1.0,
            "EncoderTogetherOdds": 0.7,
            "PersonNameConflict": -3.0,
            "NameConflict": -1.0,
            "SamePersonName": 1.0,
            "SpeakerConflict": -3.0,
            "SameSpeaker": 1.0,
            "MeantInDialogue": 2.0,
            "HeAndShe": -3.0,
            "PluralForOne": -1.0,
            "ItForSomeone": -1.5,
            "Coarguments": -1.0,
            "NestedMentions": -1.0,
            "OtherKindOfThing": -1.0,
            "NewNoun": -3.5,
            "NamesDiffer": -0.5,
        },
    ),
    "classic": FeatureSet(
        detector=FROM_SYNTAX,
        facts=user_facts,
        pairs=_within_windows,
        support=lambda pairs, maxent: sigmoid(maxent.scores(pairs)),
        local=CLASSIC,
        joining=CLASSIC,
        by_context=True,
        with_zones=True,
        learner="perceptron",
        penalty=3.0,
    ),
}
