"""What the detector knows of a candidate (Li, Wang and Qi 2011, section 2.1).

A feature gives one value a candidate. Numbers, in an array, have a weight under the feature's
name. Categories, in a list, have one under "Name=value". "A&B" is the conjunction of two features.
Only the features that are asked for are computed.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.features.odds import log_odds
from coref_transforms.mentions import repeats
from coref_transforms.mentions.candidates import NOUN_TAGS, PRONOUN_TAGS, CandidateSpans
from coref_transforms.mentions.view import (
    ARTICLES,
    DEMONSTRATIVES,
    PRONOUN_FAMILIES,
    SIZE_BOUNDS,
    CandidateView,
    Feature,
    sizes,
    yes_no,
)
from schemas.analysis import RELATIONS, TAGS, Analysis

_QUANTIFIERS = frozenset("no any every each some all many most few several another both".split())


def _kind(found: CandidateView) -> list[str]:
    kinds = {"NNP": "name", "NNPS": "name", "NN": "noun", "NNS": "plural", "CD": "number"}
    kinds |= {"PRP": "pronoun", "PRP$": "pronoun", "DT": "determiner"}
    return [kinds.get(tag, "other") for tag in found["HeadTag"]]


def _determiner(found: CandidateView) -> list[str]:
    classes = {"the": "definite", "a": "indefinite", "an": "indefinite"}
    classes |= dict.fromkeys(DEMONSTRATIVES, "demonstrative")
    classes |= dict.fromkeys(_QUANTIFIERS, "quantifier")
    values = []
    for head, first in zip(found.heads, found["FirstWord"], strict=True):
        dependents = found.dependents[head]
        if "nmod:poss" in dependents:
            values.append("possessive")
        else:
            values.append(classes.get(first, "number" if "nummod" in dependents else "none"))
    return values


def _shape(found: CandidateView) -> list[str]:
    shapes = []
    for head in found.heads:
        word = found.analysis.words[head]
        if word[:1].isdigit():
            shapes.append("year" if len(word) == 4 else "digits")
        elif not word[:1].isupper():
            shapes.append("lower")
        else:
            opens = found.sentences[head - 1] != found.sentences[head]
            shapes.append("opening" if opens else "capital")
    return shapes


def _next_pronoun(found: CandidateView, families: tuple[str, ...]) -> list[str]:
    """Words from the head to the next third-person pronoun of these families."""
    tokens = [
        token
        for token, word in enumerate(found.words)
        if PRONOUN_FAMILIES.get(word) in families and found.relations[token] != "expl"
    ]
    tokens.append(2 * len(found.words) + SIZE_BOUNDS[-1])
    return sizes(tokens[bisect_right(tokens, head)] - head for head in found.heads)


def _agreeing_pronoun(found: CandidateView) -> list[str]:
    distances = zip(found["NextThey"], found["NextHeOrShe"], found["NextIt"], strict=True)
    values = []
    for tag, entity, (they, he_or_she, it) in zip(
        found["HeadTag"], found["EntityType"], distances, strict=True
    ):
        if tag in ("NNS", "NNPS"):
            values.append(they)
        elif tag in NOUN_TAGS:
            values.append(he_or_she if entity == "person" else it)
        else:
            values.append("no noun")
    return values


def _has(relation: str) -> Feature:
    return lambda found: yes_no(token >= 0 for token in found.dependent(relation))


def _parent_has_clause(found: CandidateView) -> list[str]:
    """Marks the "it" of "it is clear that ..." even where the parser misses the expletive."""
    clauses = ("csubj", "ccomp", "xcomp", "advcl")
    return [
        next((clause for clause in clauses if clause in found.dependents[parent]), "none")
        for parent in found.head_parents
    ]


def _has_verb(found: CandidateView) -> list[str]:
    tagged = zip(found.sentences, found.tags, strict=True)
    with_verb = {sentence for sentence, tag in tagged if tag.startswith("VB")}
    return yes_no(found.sentences[head] in with_verb for head in found.heads)


def _named(names: Sequence[str], codes: NDArray[Any], found: CandidateView) -> list[str]:
    return [names[code] for code in codes[found.candidates.heads].tolist()]


# Features of few values: gain ratio chooses among these.
CATEGORIES: dict[str, Feature] = {
    # Lexical
    "StringMatch": lambda f: f.matches(f.strings),
    "PhraseMatch": repeats.usual_string_match,
    "StringCount": lambda f: repeats.count(f, f.strings),
    "HeadMatch": lambda f: f.matches(f.head_keys, repeats.standing_alone(f)),
    "HeadCount": lambda f: repeats.count(f, f.head_keys),
    "WordCount": repeats.word_count,
    "DefiniteHeadMatch": repeats.definite_head_match,
    "ShortHeadMatch": repeats.short_head_match,
    "PremodifiedMatch": repeats.premodified_match,
    "AcronymMatch": repeats.acronym_match,
    "LastHeadMatch": lambda f: repeats.head_match_distance(f, later=False),
    "NextHeadMatch": lambda f: repeats.head_match_distance(f, later=True),
    "AllUppercase": lambda f: yes_no(w.isupper() for w in f.at(f.analysis.words, f.heads)),
    "Shape": _shape,
    "Length": lambda f: sizes(end - start for start, end in f.spans),
    "Article": lambda f: yes_no(word in ARTICLES for word in f["FirstWord"]),
    "DefiniteArticle": lambda f: yes_no(word == "the" for word in f["FirstWord"]),
    "Determiner": _determiner,
    # Grammatical
    "Pronoun": lambda f: yes_no(tag in PRONOUN_TAGS for tag in f["HeadTag"]),
    "Number": lambda f: ["plural" if tag in ("NNS", "NNPS") else "other" for tag in f["HeadTag"]],
    "Kind": _kind,
    "HeadTag": lambda f: _named(TAGS, f.analysis.tags, f),
    "FirstTag": lambda f: f.beside(f.tags, 0, 0),
    "LastTag": lambda f: f.beside(f.tags, 1, -1),
    "TagBefore": lambda f: f.beside(f.tags, 0, -1),
    "TagAfter": lambda f: f.beside(f.tags, 1, 0),
    # Syntactic
    "Boundary": lambda f: f.candidates.boundaries,
    "Relation": lambda f: _named(RELATIONS, f.analysis.relations, f),
    "ParentTag": lambda f: f.at(f.tags, f.head_parents),
    "ParentRelation": lambda f: f.at(f.relations, f.head_parents),
    "ParentClause": _parent_has_clause,
    "FollowsPreposition": lambda f: yes_no(tag in ("IN", "TO") for tag in f["TagBefore"]),
    "InPrepositionalPhrase": _has("case"),
    "InVerbPhrase": lambda f: yes_no(
        f.tags[parent].startswith("VB") and parent < head
        for head, parent in zip(f.heads, f.head_parents, strict=True)
    ),
    "InNounPhrase": lambda f: yes_no(tag in NOUN_TAGS for tag in f["ParentTag"]),
    "Predicate": _has("cop"),
    "HasApposition": _has("appos"),
    "HasConjunct": _has("conj"),
    "HasAdjective": _has("amod"),
    "HasCompound": _has("compound"),
    "HasPrepositionalPhrase": _has("nmod"),
    "HasRelativeClause": _has("acl:relcl"),
    "SentenceHasVerb": _has_verb,
    # Semantic and discourse
    "EntityType": lambda f: _named(f.analysis.type_names, f.analysis.entity_types, f),
    "Quoted": lambda f: yes_no((f.analysis.quotes[f.candidates.heads] >= 0).tolist()),
    "HasSpeaker": lambda f: yes_no((f.analysis.speakers[f.candidates.heads] >= 0).tolist()),
    "SentenceNumber": lambda f: sizes(f.sentences[head] for head in f.heads),
    "NextIt": lambda f: _next_pronoun(f, ("it",)),
    "NextThey": lambda f: _next_pronoun(f, ("they",)),
    "NextHeOrShe": lambda f: _next_pronoun(f, ("he", "she")),
    "AgreeingPronoun": _agreeing_pronoun,
}

# Features with a value a word. Gain ratio cannot judge them, so all are used, as in the paper.
STRINGS: dict[str, Feature] = {
    "HeadWord": lambda f: [f.analysis.words[head].lower() for head in f.heads],
    "HeadSuffix": lambda f: [word[-3:] for word in f["HeadWord"]],
    "FirstWord": lambda f: f.beside(f.words, 0, 0),
    "LastWord": lambda f: f.beside(f.words, 1, -1),
    "WordBefore": lambda f: f.beside(f.words, 0, -1),
    "WordAfter": lambda f: f.beside(f.words, 1, 0),
    "ParentWord": lambda f: f.at(f.words, f.head_parents),
    "Preposition": lambda f: f.at(f.words, f.dependent("case")),
    "Adjective": lambda f: f.at(f.words, f.dependent("amod")),
    "FunctionWord": lambda f: [
        word if kind in ("pronoun", "determiner") else kind
        for word, kind in zip(f["HeadWord"], f["Kind"], strict=True)
    ],
}

ENCODER_SCORES: dict[str, Feature] = {
    "EncoderMention": lambda f: f.mention_scores,
    "EncoderMentionOdds": lambda f: log_odds(f.mention_scores),
    "EncoderLinksBack": lambda f: f.links_back,
    "EncoderLinksIn": lambda f: f.links_in,
    "EncoderLinkedOdds": lambda f: log_odds(np.maximum(f.links_back, f.links_in)),
}

FEATURES = CATEGORIES | STRINGS | ENCODER_SCORES

# A linear model cannot find for itself that, say, a repeated head matters more for names.
CONJUNCTIONS = tuple(
    """
    Kind&Relation Kind&Determiner Kind&EntityType Kind&StringMatch Kind&PhraseMatch Kind&HeadCount
    Kind&Determiner&HeadMatch Kind&Determiner&PhraseMatch Kind&Determiner&DefiniteHeadMatch
    Kind&Determiner&ShortHeadMatch Kind&Determiner&PremodifiedMatch Kind&Shape&WordCount
    Determiner&LastHeadMatch Determiner&NextHeadMatch EntityType&HeadMatch EntityType&Determiner
    Kind&Relation&ParentTag Kind&Relation&PhraseMatch Kind&Predicate Kind&HasApposition
    Kind&AgreeingPronoun Relation&AgreeingPronoun EntityType&AgreeingPronoun Kind&AcronymMatch
    Boundary&Kind Boundary&TagAfter Boundary&TagBefore Boundary&PhraseMatch Boundary&Predicate
    Boundary&Relation Boundary&NextThey Boundary&EntityType Kind&TagAfter Kind&TagBefore
    HeadMatch&HasPrepositionalPhrase HeadMatch&HasAdjective HeadMatch&HasCompound
    FunctionWord&Relation FunctionWord&ParentWord FunctionWord&ParentClause FunctionWord&WordAfter
    FunctionWord&WordBefore FunctionWord&HeadMatch FunctionWord&Quoted FunctionWord&HasSpeaker
    HeadWord&Determiner HeadWord&Preposition
    """.split()
)


def candidate_features(analysis: Analysis, candidates: CandidateSpans) -> CandidateView:
    return CandidateView(analysis, candidates, FEATURES)
