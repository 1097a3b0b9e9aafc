"""What is known only by degrees, as pairs and features for the decoders to weigh."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Animacy, Flags, Indices, Number, Person, Pronoun
from coref_transforms.features.pairs import Pairs, feature
from coref_transforms.features.person_names import names_conflict
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.gathering import all_facts
from coref_transforms.knowledge.speakers import attributions
from schemas.analysis import ENTITY_TYPE, TAGS
from schemas.document import Floats

_IS_VERB = np.array([tag.startswith("VB") for tag in TAGS])


@per_table
def _meant(table: MentionTable) -> tuple[Indices, Floats]:
    """For a quoted "I" or "you", or a tag's pronoun: a mention of whom it means, and how surely."""
    meant, confidences = np.full(len(table), -1, np.intp), np.zeros(len(table), np.float32)
    for turn, speaker, confidence, addressee in attributions(table):
        own = turn.says_i if turn.subject in (-1, speaker) else [turn.subject, *turn.says_i]
        for rows, other in ((own, speaker), (turn.says_you + turn.called, addressee)):
            for row in rows:
                meant[row], confidences[row] = (other if other != row else -1), confidence
    return meant, confidences


def proposed_pairs(table: MentionTable) -> tuple[Indices, Indices]:
    meant = _meant(table)[0]
    rows = np.flatnonzero(meant >= 0)
    return meant[rows], rows


@per_table
def _groups(table: MentionTable) -> Indices:
    return all_facts(table).groups()


@feature("Tied", is_classic=False)
def tied(pairs: Pairs) -> Flags:
    return pairs.same(_groups(pairs.table))


@feature("MeantInDialogue", is_classic=False)
def meant_in_dialogue(pairs: Pairs) -> np.ndarray:
    if not attributions(pairs.table):
        return np.zeros(len(pairs), np.float32)
    (meant, confidence), groups = _meant(pairs.table), _groups(pairs.table)
    wanted = np.where(meant >= 0, groups[meant], -1)
    backward = confidence[pairs.later] * (wanted[pairs.later] == groups[pairs.earlier])
    forward = confidence[pairs.earlier] * (wanted[pairs.earlier] == groups[pairs.later])
    return np.maximum(backward, forward)


@feature("NameConflict", is_classic=False)
def name_conflict(pairs: Pairs) -> Flags:
    people, found = pairs.table.person_names, np.zeros(len(pairs), bool)
    chosen = np.flatnonzero(pairs.both(pairs.table.is_name))
    ends = zip(pairs.earlier[chosen].tolist(), pairs.later[chosen].tolist(), strict=True)
    names = ((people[one], people[other]) for one, other in ends)
    found[chosen] = [bool(one and other and names_conflict(one, other)) for one, other in names]
    return found


@feature("PluralForOne", is_classic=False)
def plural_for_one(pairs: Pairs) -> Flags:
    """ "They" or "we" with someone whose name or noun has a gender."""
    table = pairs.table
    is_plural = (table.pronoun == Pronoun.THEY) | (table.pronoun == Pronoun.WE)
    is_one = (table.number == Number.SINGULAR) & (table.animacy == Animacy.ANIMATE)
    is_one &= (table.gender > 0) | (table.pronoun == Pronoun.ME)
    return pairs.either(is_plural) & pairs.either(is_one)


@feature("ItForSomeone", is_classic=False)
def it_for_someone(pairs: Pairs) -> Flags:
    """ "It" with "he", "she" or a person's name."""
    table = pairs.table
    is_someone = (table.pronoun == Pronoun.HE) | (table.pronoun == Pronoun.SHE)
    is_someone |= table.is_name & (table.semantic_type == ENTITY_TYPE["person"])
    return pairs.either(table.pronoun == Pronoun.IT) & pairs.either(is_someone)


@feature("Event1", is_classic=False)
def event(pairs: Pairs) -> Flags:
    """The earlier mention is a verb."""
    return _IS_VERB[pairs.table.analysis.tags[pairs.table.head[pairs.earlier]]]


@feature("OtherWords", is_classic=False)
def other_words(pairs: Pairs) -> Flags:
    """One head noun, in two phrases that differ."""
    return pairs["HeadMatch"] & ~pairs["StringMatch"]


def _in_one_voice(pairs: Pairs) -> Flags:
    table = pairs.table
    return np.equal(*pairs.of(table.speaker)) & np.equal(*pairs.of(table.quote))


@feature("SameVoice", is_classic=False)
def same_voice(pairs: Pairs) -> Flags:
    """One speaker says "we" twice, or "you"."""
    family = pairs.table.pronoun
    may_be_several = (family == Pronoun.WE) | (family == Pronoun.YOU)
    return may_be_several[pairs.later] & pairs.same(family) & _in_one_voice(pairs)


@feature("OtherVoice", is_classic=False)
def other_voice(pairs: Pairs) -> Flags:
    """The same "I", "we" or "you", from another speaker or quotation."""
    is_party = pairs.table.person[pairs.later] < Person.THIRD
    return is_party & pairs.same(pairs.table.pronoun) & ~_in_one_voice(pairs)


# The encoder is surer of pronouns than its odds say, and less sure of repeated words.
feature("PronounTogetherOdds", is_classic=False)(
    lambda pairs: pairs["EncoderTogetherOdds"] * pairs["Pronoun2"]
)
feature("RepeatTogetherOdds", is_classic=False)(
    lambda pairs: pairs["EncoderTogetherOdds"] * pairs["SoonStr"]
)
feature("PronounDistance", is_classic=False)(
    lambda pairs: pairs["SentenceDistance"] * pairs["Pronoun2"]
)
