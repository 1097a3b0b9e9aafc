"""Local features of each mention's form, of agreement, and of distance and speech."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from coref_transforms.features.categories import Determiner, Flags, Indices, Kind, Person, Pronoun
from coref_transforms.features.odds import log_odds
from coref_transforms.features.pairs import AGREEMENT, THREE_WAY, Pairs, feature
from coref_transforms.features.syntactic import is_embedded
from coref_transforms.features.table import MentionTable, per_table
from schemas.analysis import ENTITY_TYPE
from schemas.document import Floats


def _of_each(
    name: str, column: Callable[[MentionTable], Any], values: tuple[str, ...] = ()
) -> None:
    column = per_table(column)
    feature(f"{name}1", values)(lambda pairs: column(pairs.table)[pairs.earlier])
    feature(f"{name}2", values)(lambda pairs: column(pairs.table)[pairs.later])


def _three_way(name: str, flags: Callable[[MentionTable], Flags]) -> None:
    feature(name, THREE_WAY)(lambda pairs: pairs.how_many(flags(pairs.table)))


_of_each("Pronoun", lambda table: table.is_pronoun)
_of_each("Definite", lambda table: (table.determiner == Determiner.THE) & ~table.is_name)
_of_each("Demonstrative", lambda table: table.determiner == Determiner.DEMONSTRATIVE)
_of_each("Embedded", is_embedded)
_of_each("InQuote", lambda table: table.quote >= 0)
_of_each("Subject", lambda table: table.is_subject)
_of_each("PronounFamily", lambda table: table.pronoun, Pronoun.LABELS)
_of_each("Determiner", lambda table: table.determiner, Determiner.LABELS)
_of_each("Length", lambda table: np.log(table.end - table.start) / 2)
# The detector's verdict as a feature of the pair (Li, Wang and Qi 2011, section 3.2).
_of_each("Detected", lambda table: table.mentions.scores >= 0.5)
_of_each("DetectorOdds", lambda table: log_odds(table.mentions.scores) / 3)

_three_way("BothProperNouns", lambda table: table.is_name)
_three_way("BothEmbedded", is_embedded)
_three_way("BothInQuotes", lambda table: table.quote >= 0)
_three_way("BothPronouns", lambda table: table.is_pronoun)
_three_way("BothSubjects", lambda table: table.is_subject)

feature("GenderAgreement", AGREEMENT)(lambda pairs: pairs.agreement(pairs.table.gender))
feature("NumberAgreement", AGREEMENT)(lambda pairs: pairs.agreement(pairs.table.number))
feature("AnimacyAgreement", AGREEMENT)(lambda pairs: pairs.agreement(pairs.table.animacy))
feature("TypeAgreement", AGREEMENT)(lambda pairs: pairs.agreement(pairs.table.semantic_type))
feature("PronounAgreement", AGREEMENT)(lambda pairs: pairs.agreement(pairs.table.pronoun))
feature("SpeakerAgreement", AGREEMENT)(lambda pairs: pairs.agreement(pairs.table.speaker + 1))
feature("Participant", AGREEMENT)(lambda pairs: pairs.agreement(pairs.table.participant + 1))
feature("AlwaysCompatible")(lambda pairs: np.ones(len(pairs), bool))
feature("SameQuotation")(lambda pairs: pairs.same(pairs.table.quote))


def _gap(pairs: Pairs, column: Indices) -> Indices:
    return column[pairs.later] - column[pairs.earlier]


def _bins(name: str, column: Callable[[MentionTable], Indices], last: int) -> None:
    def at(gap: int) -> Callable[[Pairs], Flags]:
        return lambda pairs: np.minimum(_gap(pairs, column(pairs.table)), last) == gap

    for gap in range(last + 1):
        feature(f"{name}{gap}" + "plus" * (gap == last))(at(gap))


_bins("SentNum", lambda table: table.sentence, 4)
_bins("ParNum", lambda table: table.paragraph, 2)


@feature("SentenceDistance")
def sentence_distance(pairs: Pairs) -> np.ndarray:
    """Logarithmic, and capped so that a novel stays within what was trained on."""
    return np.log1p(np.minimum(_gap(pairs, pairs.table.sentence), 60)) / 2


@feature("MentionDistance")
def mention_distance(pairs: Pairs) -> np.ndarray:
    return np.log(np.minimum(pairs.later - pairs.earlier, 300)) / 2


@feature("PairType", [f"{one}-{other}" for one in Kind.LABELS for other in Kind.LABELS])
def pair_type(pairs: Pairs) -> Indices:
    one, other = pairs.of(pairs.table.kind)
    return 4 * one + other


@feature("ProComp")
def pronouns_clash(pairs: Pairs) -> Flags:
    """Two pronouns differ in gender, number or person, and not because one is quoted."""
    clash = (pairs["GenderAgreement"] == 2) | (pairs["NumberAgreement"] == 2)
    clash |= pairs.agreement(pairs.table.person) == 2
    return clash & (pairs["BothPronouns"] == 2) & (pairs["BothInQuotes"] != 1)


@feature("Pronoun")
def pronoun_before_noun(pairs: Pairs) -> Flags:
    return pairs["Pronoun1"] & ~pairs["Pronoun2"] & (pairs["BothInQuotes"] != 1)


@feature("BothYou")
def both_you(pairs: Pairs) -> Flags:
    return pairs.both(pairs.table.person == Person.SECOND)


@feature("Indefinite")
def indefinite(pairs: Pairs) -> Flags:
    return (pairs["Determiner2"] == Determiner.INDEFINITE) & ~pairs["Appositive"]


@feature("Indefinite1")
def indefinite_or_bare(pairs: Pairs) -> Flags:
    """Despite the paper's name for it, this too is about the later mention."""
    return (pairs.table.kind[pairs.later] == Kind.OTHER) & ~pairs["Appositive"]


def _speaks_as(pairs: Pairs, family: int, speakers: Flags) -> Flags:
    table = pairs.table
    source = np.where(table.pronoun == family, table.quoted_speaker, -1)
    return ((source[pairs.later] == pairs.earlier) & speakers[pairs.earlier]) | (
        (source[pairs.earlier] == pairs.later) & speakers[pairs.later]
    )


@feature("IAntes")
def i_and_its_speaker(pairs: Pairs) -> Flags:
    return _speaks_as(pairs, Pronoun.ME, np.ones(len(pairs.table), bool))


@feature("WeAntes")
def we_and_its_source(pairs: Pairs) -> Flags:
    return _speaks_as(pairs, Pronoun.WE, pairs.table.semantic_type == ENTITY_TYPE["organization"])


@feature("Compatible")
def compatible(pairs: Pairs) -> Flags:
    """No clash of gender, number, animacy, type or person."""
    names = ("GenderAgreement", "NumberAgreement", "AnimacyAgreement", "TypeAgreement")
    agreements = [*(pairs[name] for name in names), pairs.agreement(pairs.table.person)]
    return np.maximum.reduce(agreements) < 2


@feature("EncoderLink")
def encoder_link(pairs: Pairs) -> Floats:
    return pairs.table.links.direct(pairs.earlier, pairs.later)


@feature("EncoderTogether")
def encoder_together(pairs: Pairs) -> Floats:
    return pairs.table.links.together(pairs.earlier, pairs.later)


feature("EncoderLinkOdds")(lambda pairs: log_odds(pairs["EncoderLink"]) / 3)
feature("EncoderTogetherOdds")(lambda pairs: log_odds(pairs["EncoderTogether"]) / 3)
_of_each("EncoderOpens", lambda table: table.links.opening)
