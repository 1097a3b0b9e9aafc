"""What a text declares: defined terms, abbreviations, and other names of someone."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coref_transforms.features.categories import Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable
from coref_transforms.knowledge.spans import (
    NOUN_TAGS,
    PART_OF_A_NAME,
    continues_name,
    is_sure,
    mention_at,
    phrase_of,
    places_of,
)
from coref_transforms.names.spelling import is_abbreviation, spelt_out_length
from schemas.analysis import ENTITY_TYPE, NAME_TAGS, RELATION, RELATIONS, TAG, Analysis
from schemas.document import Span

_MARKS = frozenset(['"', "“", "”", "'", "‘", "’", "``", "''"])
_FOR_SEVERAL = frozenset("collectively together jointly".split())
_HEREAFTER = frozenset("hereinafter hereafter herein henceforth".split())
_AROUND_A_TERM = _FOR_SEVERAL | _HEREAFTER | set("the this referred to as called , or and".split())
_NAMING = frozenset("known nicknamed dubbed renamed alias aka a.k.a. a.k.a née nee born".split())
_BEFORE_NAMING = frozenset(
    ", ( ; also better best formerly otherwise now commonly widely popularly later previously "
    "professionally then originally is was are were who which".split()
)
_PARTY_PRONOUNS = {"we": Pronoun.WE, "us": Pronoun.WE, "our": Pronoun.WE, "you": Pronoun.YOU}
_CALLING = frozenset("named identified called introduced".split())
_AM = frozenset(["am", "'m", "’m"])
_CUES = _NAMING | _CALLING | _AM | {"(", "means", "mean", "name"}
_LONGEST_BRACKET = 16
_LONGEST_TERM = 6
_PARTIES = (ENTITY_TYPE["person"], ENTITY_TYPE["organization"])


class Definition(NamedTuple):
    thing: Span  # the words that say what is meant
    term: Span  # the words that mean it from here on
    reason: str


def find_definitions(analysis: Analysis) -> list[Definition]:
    found: list[Definition] = []
    for place in places_of(analysis.words, _CUES):
        word = analysis.words[place]
        if not 0 < place < len(analysis.words) - 1:
            continue
        if word == "(":
            found += _in_brackets(analysis, place)
        elif word in _NAMING:
            found += _other_name(analysis, place)
        elif word == "name":
            found += _own_name(analysis, place)
        elif word in _CALLING or word in _AM:
            found += _introduced(analysis, place)
        else:
            found += _meaning(analysis, place)
    return found


def find_uses(analysis: Analysis, definitions: list[Definition]) -> list[list[Span]]:
    """Where each term stands by itself. A term that is defined again changes from there on."""
    words = analysis.words
    by_term: dict[tuple[str, ...], list[int]] = {}
    for number, definition in enumerate(definitions):
        by_term.setdefault(tuple(words[slice(*definition.term)]), []).append(number)
    places = {term: [definitions[n].term[0] for n in numbers] for term, numbers in by_term.items()}
    lengths = sorted({len(term) for term in by_term}, reverse=True)
    uses: list[list[Span]] = [[] for _ in definitions]
    for start in places_of(words, frozenset(term[0] for term in by_term)):
        term = next((t for n in lengths if (t := tuple(words[start : start + n])) in by_term), ())
        end = start + len(term)
        if not term or continues_name(analysis, start - 1, start):
            continue
        if not continues_name(analysis, end, end - 1) and words[start - 1] != "-":
            latest = max(0, bisect_right(places[term], start) - 1)
            uses[by_term[term][latest]].append((start, end))
    return uses


def defined_spans(analysis: Analysis) -> Iterator[Span]:
    """The phrases that must be mentions if the definitions are to hold."""
    definitions = find_definitions(analysis)
    for definition, uses in zip(definitions, find_uses(analysis, definitions), strict=True):
        # Corpora take an abbreviation in brackets for a part of the mention before it.
        own = definition.term if definition.reason == "Abbreviation" else None
        whole = [use for use in uses if use != own and not _modifies(analysis, use)]
        if analysis.words[definition.term[0]] in _PARTY_PRONOUNS:
            yield definition.thing
        elif any(use != definition.term for use in whole):
            yield definition.thing
            for start, end in whole:
                yield start - (start > 0 and analysis.words[start - 1].lower() == "the"), end


def state_definitions(table: MentionTable, facts: Facts) -> None:
    definitions = find_definitions(table.analysis)
    if not definitions:
        return
    terms, shortened = {}, _shortened_later(table.analysis, definitions)
    for definition, uses in zip(definitions, find_uses(table.analysis, definitions), strict=True):
        thing = mention_at(table, definition.thing)
        rows = {mention_at(table, use): use for use in uses}
        # A term that is never used again is only an apposition, which some schemes leave alone.
        rows = {
            row: use
            for row, use in rows.items()
            if row >= 0 and (is_sure(table)[row] or not _is_optional(table, definition, use))
        }
        term = table.analysis.words[definition.term[0]]
        if thing >= 0 and (family := _PARTY_PRONOUNS.get(term)):
            rest = (table.pronoun == family) & (table.start >= definition.term[0])
            facts.tie_all(
                [thing, *np.flatnonzero(rest & (table.quote < 0)).tolist()], "DefinedTerm"
            )
        elif thing >= 0 and (
            len(uses) > 1 or definition.reason == "OwnName" or definition in shortened
        ):
            facts.tie_all([thing, *rows], definition.reason)
            if definition.reason == "DefinedTerm":
                terms[tuple(table.analysis.words[slice(*definition.term)])] = thing
    facts.distinguish(terms.values())


def _shortened_later(analysis: Analysis, definitions: list[Definition]) -> set[Definition]:
    """Other names whose first word stands again. They matter even if the whole never does."""
    first_words = {
        each: analysis.words[each.term[0]]
        for each in definitions
        if each.reason == "OtherName" and analysis.tags[each.term[0]] in NAME_TAGS
    }
    places = places_of(analysis.words, frozenset(first_words.values()))
    last_place = {analysis.words[place]: place for place in places}
    return {each for each, word in first_words.items() if last_place[word] >= each.term[1]}


def _is_optional(table: MentionTable, definition: Definition, use: Span) -> bool:
    is_apposed = use == definition.term and definition.reason == "Abbreviation"
    return is_apposed or _modifies(table.analysis, use)


def _modifies(analysis: Analysis, span: Span) -> bool:
    last = span[1] - 1
    return analysis.relations[last] == RELATION["compound"] and analysis.heads[last] > last


def _in_brackets(analysis: Analysis, opening: int) -> Iterator[Definition]:
    words = analysis.words
    inside = words[opening + 1 : opening + _LONGEST_BRACKET]
    if ")" not in inside:
        return
    inside = inside[: inside.index(")")]
    terms = _terms(inside)
    if terms:
        if not _FOR_SEVERAL.isdisjoint(inside) or not (thing := _thing_before(analysis, opening)):
            return
        for start, end in terms:
            term = opening + 1 + start, opening + 1 + end
            is_short = end - start == 1 and is_abbreviation(inside[start])
            spelt = _spelt_out(analysis, inside[start], opening) if is_short else None
            yield Definition(spelt or thing, term, "DefinedTerm")
        return
    end = next((n for n, word in enumerate(inside) if word in (",", ";")), len(inside))
    short = "".join(inside[:end])
    if (end == 1 or (end == 3 and inside[1] == "-")) and is_abbreviation(short):
        if spelt := _spelt_out(analysis, short, opening):
            yield Definition(spelt, (opening + 1, opening + 1 + end), "Abbreviation")
    elif end > 1 and is_abbreviation(before := words[opening - 1]):
        spelt = opening + 1, opening + 1 + end
        if spelt_out_length(before, inside[:end]) == end:
            yield Definition((opening - 1, opening), spelt, "Abbreviation")


def _terms(inside: list[str]) -> list[Span]:
    """The terms in brackets such as (the "Seller" or "Acme") and (hereinafter Acme)."""
    marks = [place for place, word in enumerate(inside) if word in _MARKS]
    spans = [(start + 1, end) for start, end in zip(marks[::2], marks[1::2], strict=False)]
    if not marks and not _HEREAFTER.isdisjoint(inside):
        start = next((n for n, word in enumerate(inside) if word not in _AROUND_A_TERM), 0)
        spans = [(start, len(inside))]
    within = {place for start, end in spans for place in range(start - 1, end + 1)}
    if any(w.lower() not in _AROUND_A_TERM for n, w in enumerate(inside) if n not in within):
        return []
    spans = [
        (start + (inside[start].lower() == "the"), end - (inside[end - 1] == ","))
        for start, end in spans
    ]
    spans = [(start, end) for start, end in spans if 0 < end - start <= _LONGEST_TERM]
    return [(s, e) for s, e in spans if inside[s][0].isupper() or inside[s] in _PARTY_PRONOUNS]


def _spelt_out(analysis: Analysis, abbreviation: str, end: int) -> Span | None:
    length = spelt_out_length(abbreviation, analysis.words[max(0, end - _LONGEST_BRACKET) : end])
    if not length or analysis.sentences[end - length] != analysis.sentences[end - 1]:
        return None
    return end - length, end


def _other_name(analysis: Analysis, cue: int) -> Iterator[Definition]:
    """As in "Ann Lee, also known as Nan" and "Ann Lee (née Ward)"."""
    words = analysis.words
    if words[cue] == "known" and words[cue + 1] != "as":
        return
    term = _name_from(analysis, cue + 1 + (words[cue] == "known"))
    before = cue
    while before > 1 and words[before - 1] in _BEFORE_NAMING:
        before -= 1
    if not term or (words[cue] == "born" and term[1] - term[0] < 2):
        return
    if words[cue] == "born" and _type_of(analysis, term) != ENTITY_TYPE["person"]:
        return
    if thing := _thing_before(analysis, before, climbs=False):
        yield Definition(thing, term, "OtherName")


def _own_name(analysis: Analysis, noun: int) -> Iterator[Definition]:
    """As in "Her name, she said, was Ann"."""
    if analysis.tags[noun - 1] != TAG["PRP$"]:
        return
    for token in range(noun + 1, min(noun + _LONGEST_TERM + 2, len(analysis.words) - 1)):
        if analysis.sentences[token] != analysis.sentences[noun]:
            return
        if analysis.words[token] in ("is", "was", "'s", "’s"):
            is_its_verb = token == noun + 1 or analysis.words[token - 1] == ","
            if is_its_verb and (term := _name_from(analysis, token + 1)):
                yield Definition((noun - 1, noun), term, "OwnName")
            return


def _introduced(analysis: Analysis, verb: int) -> Iterator[Definition]:
    """As in "I am Ann Lee", "she was called Ann" and "police named her as Ann Lee"."""
    words = [word.lower() for word in analysis.words[max(0, verb - 2) : verb + 3]]
    before, after = words[: min(2, verb)], words[min(2, verb) + 1 :]
    if analysis.words[verb] in _AM:
        pronoun, start = verb - 1 if before[-1] == "i" else -1, verb + 1
    elif after[0] in ("him", "her", "himself", "herself") and after[1:] == ["as"]:
        pronoun, start = verb + 1, verb + 3
    else:
        is_passive = before[0] in ("he", "she") and before[-1] in ("is", "was")
        pronoun, start = verb - 2 if is_passive else -1, verb + 1 + (after[0] == "as")
    term = _name_from(analysis, start) if pronoun >= 0 else None
    if not term or term[0] != start or analysis.tags[start] not in NAME_TAGS:
        return
    if _type_of(analysis, term) == ENTITY_TYPE["person"]:
        yield Definition((pronoun, pronoun + 1), term, "OwnName")


def _meaning(analysis: Analysis, verb: int) -> Iterator[Definition]:
    """As in `"Supplier" means Acme Ltd`."""
    words = analysis.words
    end = verb - 1 - (words[verb - 1] == "shall")
    if end < 2 or words[end] not in _MARKS or analysis.quotes[end - 1] < 0:
        return
    start = end - 1
    while start and analysis.quotes[start - 1] >= 0 and end - start <= _LONGEST_TERM:
        start -= 1
    if end - start > _LONGEST_TERM or not words[start][0].isupper():
        return
    following = range(verb + 1, min(verb + _LONGEST_BRACKET, len(words)))
    meant = (t for t in following if analysis.heads[t] == verb and analysis.tags[t] in NOUN_TAGS)
    if (head := next(meant, -1)) >= 0:
        yield Definition(phrase_of(analysis, head), (start, end), "DefinedTerm")


def _name_from(analysis: Analysis, start: int) -> Span | None:
    words = analysis.words
    while start < len(words) and (words[start] in _MARKS or words[start].lower() == "the"):
        start += 1
    end = start
    while end < min(len(words), start + _LONGEST_TERM) and words[end][0].isupper():
        if analysis.tags[end] == TAG["PRP"] or analysis.sentences[end] != analysis.sentences[start]:
            break
        end += 1
    is_owner = end < len(words) and analysis.tags[end] == TAG["POS"] and words[end] not in _MARKS
    return (
        (start, end)
        if end > start and not is_owner and not _modifies(analysis, (start, end))
        else None
    )


def _type_of(analysis: Analysis, span: Span) -> int:
    head = next(t for t in range(*span) if not span[0] <= analysis.heads[t] < span[1])
    return int(analysis.entity_types[head])


def _thing_before(analysis: Analysis, place: int, climbs: bool = True) -> Span | None:
    """The phrase that ends here; or the party that it describes, in "Acme, a firm in Leeds"."""
    token = place - 1
    while token > 0 and (analysis.words[token] in _MARKS or analysis.words[token] == ","):
        token -= 1
    if analysis.words[token] == ")":
        earlier = range(token, max(0, token - 2 * _LONGEST_BRACKET), -1)
        token = next((each - 1 for each in earlier if analysis.words[each] == "("), token)
    while analysis.relations[token] in PART_OF_A_NAME and 0 <= analysis.heads[token] < token:
        token = int(analysis.heads[token])
    if analysis.tags[token] not in NOUN_TAGS and analysis.tags[token] not in (
        TAG["CD"],
        TAG["PRP"],
    ):
        return None
    best, is_described = token, False
    while 0 <= (above := int(analysis.heads[token])) < token:
        relation = RELATIONS[analysis.relations[token]]
        is_named = analysis.tags[above] in NAME_TAGS
        is_described |= relation in ("appos", "acl", "acl:relcl") and (climbs or is_named)
        if relation == "nmod" and is_named and analysis.entity_types[above] in _PARTIES:
            is_described |= "of" in analysis.words[above:token]
        if relation not in ("appos", "acl", "acl:relcl", "nmod", "obl", "obj", "flat", "nummod"):
            break
        token = above
        if is_described and is_named:
            best = token
            if analysis.entity_types[token] in _PARTIES:
                break
    return phrase_of(analysis, best)
