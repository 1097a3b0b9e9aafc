"""What the detector knows of a candidate (Li, Wang and Qi 2011, section 2.1).

A feature gives one value a candidate. Numbers, in an array, have a weight under the feature's
name. Categories, in a list, have one under "Name=value". "A&B" is the conjunction of two features.
Only the features that are asked for are computed.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.features.categories import Pronoun
from coref_transforms.features.odds import log_odds
from coref_transforms.features.pronouns import PRONOUNS
from coref_transforms.mentions.candidates import NOUN_TAGS, PRONOUN_TAGS, CandidateSpans
from schemas.analysis import ENTITY_TYPES, RELATIONS, TAGS, Analysis

Column = Sequence[str] | NDArray[Any]

_ARTICLES = frozenset(["a", "an", "the"])
_DEMONSTRATIVES = frozenset("this that these those".split())
_QUANTIFIERS = frozenset("no any every each some all many most few several another both".split())
_NOT_COMPARED = _ARTICLES | _DEMONSTRATIVES | {"'s", "’s", "'", "’"}
_PRONOUN_FAMILIES = {word: Pronoun.LABELS[entry.family] for word, entry in PRONOUNS.items()}
_SIZE_BOUNDS = (0, 1, 2, 3, 5, 8, 13, 21, 34)
_SIZES = ("0", "1", "2", "3", "4-5", "6-8", "9-13", "14-21", "22-34", "35+")


class CandidateFeatures:
    """Computes and remembers the features of one document's candidates."""

    def __init__(self, analysis: Analysis, candidates: CandidateSpans) -> None:
        self.analysis = analysis
        self.candidates = candidates
        self.heads: list[int] = candidates.heads.tolist()
        self._columns: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._columns:
            if "&" in name:
                parts = [self[part] for part in name.split("&")]
                self._columns[name] = list(map("|".join, zip(*parts, strict=True)))
            else:
                self._columns[name] = FEATURES[name](self)
        return self._columns[name]

    @cached_property
    def spans(self) -> list[list[int]]:
        return self.candidates.spans.tolist()

    # These three end with an entry for "no token", which index -1 and the end both reach.
    @cached_property
    def words(self) -> list[str]:
        return [*map(str.lower, self.analysis.words), ""]

    @cached_property
    def tags(self) -> list[str]:
        return [*(TAGS[tag] for tag in self.analysis.tags.tolist()), ""]

    @cached_property
    def relations(self) -> list[str]:
        return [*(RELATIONS[relation] for relation in self.analysis.relations.tolist()), ""]

    @cached_property
    def parents(self) -> list[int]:
        return [*self.analysis.heads.tolist(), -1]

    @cached_property
    def sentences(self) -> list[int]:
        return [*self.analysis.sentences.tolist(), -1]

    @cached_property
    def head_parents(self) -> list[int]:
        return [self.parents[head] for head in self.heads]

    @cached_property
    def dependents(self) -> list[dict[str, int]]:
        """For each token, its first dependent of each relation."""
        found: list[dict[str, int]] = [{} for _ in self.parents]
        for token, parent in enumerate(self.parents):
            if parent >= 0:
                found[parent].setdefault(self.relations[token], token)
        return found

    @cached_property
    def head_keys(self) -> list[str]:
        """What head matching compares: a pronoun's family, or a name's last word, or the head."""
        keys = []
        for head in self.heads:
            last = head
            while self.relations[last + 1] == "flat" and self.parents[last + 1] == head:
                last += 1
            word = self.words[last]
            is_pronoun = self.tags[head] in PRONOUN_TAGS
            keys.append(_PRONOUN_FAMILIES.get(word, word) if is_pronoun else word)
        return keys

    @cached_property
    def strings(self) -> list[str]:
        """What string matching compares: the words without determiners and "'s"."""
        kept = ["" if word in _NOT_COMPARED else word + " " for word in self.words]
        return ["".join(kept[start:end]) for start, end in self.spans]

    def at(self, values: Sequence[str], tokens: Iterable[int]) -> list[str]:
        return [values[token] for token in tokens]

    def beside(self, values: Sequence[str], side: int, offset: int) -> list[str]:
        """Return the values at `offset` from each span's start (side 0) or end (side 1)."""
        return [values[span[side] + offset] for span in self.spans]

    def dependent(self, relation: str, tokens: Iterable[int] | None = None) -> list[int]:
        tokens = self.heads if tokens is None else tokens
        return [self.dependents[token].get(relation, -1) for token in tokens]

    def occurrences(
        self, keys: Sequence[str], counted: Iterable[bool] | None = None
    ) -> dict[str, list[int]]:
        """Return the head tokens, in order, of the counted candidates that have each key."""
        heads = defaultdict(set)
        counted = [True] * len(keys) if counted is None else counted
        for key, head, counts in zip(keys, self.heads, counted, strict=True):
            if counts:
                heads[key].add(head)
        return defaultdict(list, {key: sorted(tokens) for key, tokens in heads.items()})

    def matches(self, keys: Sequence[str], counted: Iterable[bool] | None = None) -> list[str]:
        """Say on which sides of each candidate another has the same key."""
        places = self.occurrences(keys, counted)
        sides = []
        for key, head in zip(keys, self.heads, strict=True):
            others = places[key] or [head]
            before, after = others[0] < head, others[-1] > head
            sides.append(("none", "after", "before", "both")[2 * before + after])
        return sides

    def of_encoder(self, values: NDArray[Any]) -> NDArray[Any]:
        """Spread values of the encoder's rows over the candidates, with 0 where it has none."""
        return np.append(values, 0)[self.candidates.encoder_rows]

    @cached_property
    def mention_scores(self) -> NDArray[Any]:
        return self.of_encoder(self.analysis.candidates.scores)

    @cached_property
    def links_back(self) -> NDArray[Any]:
        return self.of_encoder(self.analysis.candidates.link_scores.sum(axis=1))

    @cached_property
    def links_in(self) -> NDArray[Any]:
        """How much later candidates point at each one, weighed by their own mention scores."""
        found = self.analysis.candidates
        pull = (found.link_scores * found.scores[:, None]).ravel()
        totals = np.bincount(found.antecedents.ravel() + 1, pull, len(found.scores) + 1)
        return np.minimum(self.of_encoder(totals[1:]), 1)


def _yes_no(flags: Iterable[object]) -> list[str]:
    return ["yes" if flag else "no" for flag in flags]


def _sizes(numbers: Iterable[int]) -> list[str]:
    return [_SIZES[bisect_left(_SIZE_BOUNDS, number)] for number in numbers]


def _kind(found: CandidateFeatures) -> list[str]:
    kinds = {"NNP": "name", "NNPS": "name", "NN": "noun", "NNS": "plural", "CD": "number"}
    kinds |= {"PRP": "pronoun", "PRP$": "pronoun", "DT": "determiner"}
    return [kinds.get(tag, "other") for tag in found["HeadTag"]]


def _determiner(found: CandidateFeatures) -> list[str]:
    classes = {"the": "definite", "a": "indefinite", "an": "indefinite"}
    classes |= dict.fromkeys(_DEMONSTRATIVES, "demonstrative")
    classes |= dict.fromkeys(_QUANTIFIERS, "quantifier")
    values = []
    for head, first in zip(found.heads, found["FirstWord"], strict=True):
        dependents = found.dependents[head]
        if "nmod:poss" in dependents:
            values.append("possessive")
        else:
            values.append(classes.get(first, "number" if "nummod" in dependents else "none"))
    return values


def _shape(found: CandidateFeatures) -> list[str]:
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


def _count(found: CandidateFeatures, keys: Sequence[str]) -> list[str]:
    places = found.occurrences(keys)
    return _sizes(len(places[key]) for key in keys)


def _head_match_distance(found: CandidateFeatures, *, later: bool) -> list[str]:
    """Sentences to the nearest candidate with the same head."""
    places = found.occurrences(found.head_keys)
    distances = []
    for key, head in zip(found.head_keys, found.heads, strict=True):
        others = places[key]
        index = bisect_left(others, head) + (1 if later else -1)
        if 0 <= index < len(others):
            distance = abs(found.sentences[others[index]] - found.sentences[head])
            distances.append(_SIZES[bisect_left(_SIZE_BOUNDS, distance)])
        else:
            distances.append("none")
    return distances


def _standing_alone(found: CandidateFeatures) -> list[bool]:
    return [relation != "compound" for relation in found["Relation"]]


def _definite_head_match(found: CandidateFeatures) -> list[str]:
    definite = ("definite", "demonstrative", "possessive")
    return found.matches(found.head_keys, (value in definite for value in found["Determiner"]))


def _short_head_match(found: CandidateFeatures) -> list[str]:
    """Whether the head comes again as "the head" alone, the usual form of a later mention."""
    short = (
        boundary == "usual" and string == key + " " and determiner in ("definite", "demonstrative")
        for boundary, string, key, determiner in zip(
            found["Boundary"], found.strings, found.head_keys, found["Determiner"], strict=True
        )
    )
    return found.matches(found.head_keys, short)


def _usual_string_match(found: CandidateFeatures) -> list[str]:
    """Whether the string comes again as a whole phrase, not as a cut or a modifier of one."""
    pairs = zip(found["Boundary"], _standing_alone(found), strict=True)
    return found.matches(found.strings, (alone and cut == "usual" for cut, alone in pairs))


def _premodified_match(found: CandidateFeatures) -> list[str]:
    bigrams = [
        f"{found.words[head - 1] if head > start else ''} {key}"
        for head, (start, _), key in zip(found.heads, found.spans, found.head_keys, strict=True)
    ]
    return found.matches(bigrams, _standing_alone(found))


def _word_count(found: CandidateFeatures) -> list[str]:
    counts: dict[str, int] = defaultdict(int)
    for word in found.words:
        counts[word] += 1
    return _sizes(counts[found.words[head]] for head in found.heads)


def _next_pronoun(found: CandidateFeatures, families: tuple[str, ...]) -> list[str]:
    """Words from the head to the next third-person pronoun of these families."""
    tokens = [
        token
        for token, word in enumerate(found.words)
        if _PRONOUN_FAMILIES.get(word) in families and found.relations[token] != "expl"
    ]
    tokens.append(2 * len(found.words) + _SIZE_BOUNDS[-1])
    return _sizes(tokens[bisect_right(tokens, head)] - head for head in found.heads)


def _agreeing_pronoun(found: CandidateFeatures) -> list[str]:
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


def _acronym_match(found: CandidateFeatures) -> list[str]:
    words = found.analysis.words
    keys = []
    for head, (start, end) in zip(found.heads, found.spans, strict=True):
        if words[head].isupper() and len(words[head]) > 1:
            keys.append(words[head].replace(".", ""))
        else:
            initials = "".join(word[0] for word in words[start:end] if word.istitle())
            keys.append(initials.removeprefix("T") if len(initials) > 1 else str(head))
    in_capitals = found.matches(keys, (value == "yes" for value in found["AllUppercase"]))
    return _yes_no(side != "none" for side in in_capitals)


def _has(relation: str) -> Callable[[CandidateFeatures], Column]:
    return lambda found: _yes_no(token >= 0 for token in found.dependent(relation))


def _parent_has_clause(found: CandidateFeatures) -> list[str]:
    """Marks the "it" of "it is clear that ..." even where the parser misses the expletive."""
    clauses = ("csubj", "ccomp", "xcomp", "advcl")
    return [
        next((clause for clause in clauses if clause in found.dependents[parent]), "none")
        for parent in found.head_parents
    ]


def _has_verb(found: CandidateFeatures) -> list[str]:
    tagged = zip(found.sentences, found.tags, strict=True)
    with_verb = {sentence for sentence, tag in tagged if tag.startswith("VB")}
    return _yes_no(found.sentences[head] in with_verb for head in found.heads)


def _named(names: Sequence[str], codes: NDArray[Any], found: CandidateFeatures) -> list[str]:
    return [names[code] for code in codes[found.candidates.heads].tolist()]


# Features of few values: gain ratio chooses among these.
CATEGORIES: dict[str, Callable[[CandidateFeatures], Column]] = {
    # Lexical
    "StringMatch": lambda f: f.matches(f.strings),
    "PhraseMatch": _usual_string_match,
    "StringCount": lambda f: _count(f, f.strings),
    "HeadMatch": lambda f: f.matches(f.head_keys, _standing_alone(f)),
    "HeadCount": lambda f: _count(f, f.head_keys),
    "WordCount": _word_count,
    "DefiniteHeadMatch": _definite_head_match,
    "ShortHeadMatch": _short_head_match,
    "PremodifiedMatch": _premodified_match,
    "AcronymMatch": _acronym_match,
    "LastHeadMatch": lambda f: _head_match_distance(f, later=False),
    "NextHeadMatch": lambda f: _head_match_distance(f, later=True),
    "AllUppercase": lambda f: _yes_no(w.isupper() for w in f.at(f.analysis.words, f.heads)),
    "Shape": _shape,
    "Length": lambda f: _sizes(end - start for start, end in f.spans),
    "Article": lambda f: _yes_no(word in _ARTICLES for word in f["FirstWord"]),
    "DefiniteArticle": lambda f: _yes_no(word == "the" for word in f["FirstWord"]),
    "Determiner": _determiner,
    # Grammatical
    "Pronoun": lambda f: _yes_no(tag in PRONOUN_TAGS for tag in f["HeadTag"]),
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
    "FollowsPreposition": lambda f: _yes_no(tag in ("IN", "TO") for tag in f["TagBefore"]),
    "InPrepositionalPhrase": _has("case"),
    "InVerbPhrase": lambda f: _yes_no(
        f.tags[parent].startswith("VB") and parent < head
        for head, parent in zip(f.heads, f.head_parents, strict=True)
    ),
    "InNounPhrase": lambda f: _yes_no(tag in NOUN_TAGS for tag in f["ParentTag"]),
    "Predicate": _has("cop"),
    "HasApposition": _has("appos"),
    "HasConjunct": _has("conj"),
    "HasAdjective": _has("amod"),
    "HasCompound": _has("compound"),
    "HasPrepositionalPhrase": _has("nmod"),
    "HasRelativeClause": _has("acl:relcl"),
    "SentenceHasVerb": _has_verb,
    # Semantic and discourse
    "EntityType": lambda f: _named(ENTITY_TYPES, f.analysis.entity_types, f),
    "Quoted": lambda f: _yes_no((f.analysis.quotes[f.candidates.heads] >= 0).tolist()),
    "HasSpeaker": lambda f: _yes_no((f.analysis.speakers[f.candidates.heads] >= 0).tolist()),
    "SentenceNumber": lambda f: _sizes(f.sentences[head] for head in f.heads),
    "NextIt": lambda f: _next_pronoun(f, ("it",)),
    "NextThey": lambda f: _next_pronoun(f, ("they",)),
    "NextHeOrShe": lambda f: _next_pronoun(f, ("he", "she")),
    "AgreeingPronoun": _agreeing_pronoun,
}

# Features with a value a word. Gain ratio cannot judge them, so all are used, as in the paper.
STRINGS: dict[str, Callable[[CandidateFeatures], Column]] = {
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

ENCODER_SCORES: dict[str, Callable[[CandidateFeatures], Column]] = {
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
