"""Notes without articles, where a bare noun that comes again is the same thing.

The parser is unreliable on them, so these rules go mostly by the words.
"""

from __future__ import annotations

import re

import numpy as np

from coref_transforms.features.categories import Determiner, Kind, Number
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable
from coref_transforms.knowledge.spans import NOUN_TAGS, mention_at, phrase_of, places_of
from schemas.analysis import ENTITY_TYPE, RELATION, SUBJECTS, TAG, Analysis
from schemas.document import Span

PATIENT = frozenset("patient Patient pt Pt".split())
_ARTICLES = frozenset("the a an The A An".split())
_LABEL = re.compile(r"(\d{1,4}|[A-HJ-Z])\.?")
_LONGEST_NOTE = 300  # words
_MOST_ARTICLES = 0.02  # of the words
_RECENT = 3  # uses of a noun


def noted_spans(analysis: Analysis) -> list[Span]:
    spans = _patients(analysis)
    if len(analysis.words) <= _LONGEST_NOTE and _is_terse(analysis):
        spans += [span for own in _labelled(analysis) if own[1:] for span in own]
        spans += _repeated(analysis)
    return spans


def state_notes(table: MentionTable, facts: Facts) -> None:
    analysis = table.analysis
    facts.tie_all(_rows(table, _patients(analysis)), "TerseNotes")
    if not _is_terse(analysis):
        return
    labelled = [rows for own in _labelled(analysis) if (rows := _rows(table, own))]
    for rows in labelled:
        facts.tie_all(rows, "SameLabel")
    facts.distinguish(rows[0] for rows in labelled)

    is_bare = (table.kind == Kind.OTHER) & (table.determiner == Determiner.BARE)
    is_bare &= table.number == Number.SINGULAR
    earlier: dict[str, list[int]] = {}
    for row in np.flatnonzero(is_bare).tolist():
        if table.mentions.candidates[row] >= 0 and _modifies(analysis, table.head[row]):
            continue
        before = earlier.setdefault(table.profiles.head_words[row], [])
        fitting = [each for each in before[-_RECENT:] if _words(table, row) <= {*table.words[each]}]
        if len({facts.group(each) for each in fitting}) == 1:
            facts.tie(fitting[-1], row, "TerseNotes")
        before.append(row)


def is_bare_subject(analysis: Analysis, token: int) -> bool:
    is_person = analysis.entity_types[token] == ENTITY_TYPE["person"]
    is_alone = phrase_of(analysis, token) == (token, token + 1) and not _has_label(analysis, token)
    is_owned = token > 0 and analysis.tags[token - 1] in (TAG["PRP$"], TAG["POS"])
    return is_person and is_alone and not is_owned and analysis.relations[token] in SUBJECTS


def _rows(table: MentionTable, spans: list[Span]) -> list[int]:
    return [row for span in spans if (row := mention_at(table, span)) >= 0]


def _is_terse(analysis: Analysis) -> bool:
    words = analysis.words
    articles = [p for p in places_of(words, _ARTICLES) if not (p and _has_label(analysis, p - 1))]
    return len(articles) <= _MOST_ARTICLES * len(words)


def _has_label(analysis: Analysis, token: int) -> bool:
    """As "pump 2" and "valve A" have. In "seal 2 pumps" the number counts."""
    following = analysis.words[token + 1 : token + 2]
    return (
        bool(following and _LABEL.fullmatch(following[0]))
        and analysis.tags[token] in NOUN_TAGS
        and analysis.sentences[token] == analysis.sentences[token + 1]
        and (
            analysis.relations[token + 1] != RELATION["nummod"]
            or analysis.heads[token + 1] == token
        )
    )


def _labelled(analysis: Analysis) -> list[list[Span]]:
    found: dict[tuple[str, str], list[Span]] = {}
    words = analysis.words
    for token in range(len(words)):
        if _has_label(analysis, token) and analysis.entity_types[token] != ENTITY_TYPE["time"]:
            key = words[token].lower(), words[token + 1].rstrip(".")
            found.setdefault(key, []).append((token, token + 2))
    return list(found.values())


def _patients(analysis: Analysis) -> list[Span]:
    """A note that says "Pt" or "Patient" with no article has one patient."""
    places = places_of(analysis.words, PATIENT)
    bare = [(place, place + 1) for place in places if is_bare_subject(analysis, place)]
    if not bare:
        return []
    with_article = [
        (place - 1, place + 1)
        for place in places
        if place and analysis.words[place - 1].lower() == "the" and not _modifies(analysis, place)
    ]
    return sorted(bare + with_article)


def _modifies(analysis: Analysis, token: int) -> bool:
    """The parser often takes the subject of "Vendor sending part" for a modifier."""
    is_compound = analysis.relations[token] == RELATION["compound"]
    return is_compound and TAG["VBG"] not in analysis.tags[token + 1 : token + 2]


def _repeated(analysis: Analysis) -> list[Span]:
    places: dict[str, list[int]] = {}
    for token in np.flatnonzero(analysis.tags == TAG["NN"]).tolist():
        if not _modifies(analysis, token):
            places.setdefault(analysis.words[token].lower(), []).append(token)
    return [phrase_of(analysis, token) for own in places.values() if own[1:] for token in own]


def _words(table: MentionTable, row: int) -> set[str]:
    """Without the verb of "Rebooted server", which the encoder may take into the phrase."""
    has_verb = table.analysis.tags[table.start[row]] in (TAG["VBN"], TAG["VBD"])
    return set(table.words[row][int(has_verb) :])
