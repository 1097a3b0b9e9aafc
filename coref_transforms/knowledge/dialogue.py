"""Quotations grouped into turns: all that one speaker says before another speaks."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from coref_transforms.features.categories import Pronoun
from coref_transforms.features.quotations import Quote
from coref_transforms.features.table import MentionTable, per_table
from schemas.analysis import ENTITY_TYPE, RELATION, Analysis

_REPLY = 40  # words of narration between two turns, at most
_ONE_PARAGRAPH = 150  # words
_BEFORE_A_CALL = frozenset(", : -- — oh dear no yes well".split())
CLOSERS = frozenset(['"', "”", "''", "'", "’", "»"])


@dataclass
class Turn:
    """Tokens and rows of the mention table."""

    quotes: list[Quote]
    subject: int  # who is said to speak, or -1
    cue: str
    gap: int  # words since the turn before
    called: list[int] = field(default_factory=list)  # the vocatives
    says_i: list[int] = field(default_factory=list)
    says_you: list[int] = field(default_factory=list)
    spoken_of: list[int] = field(default_factory=list)  # names, "he" and "she"

    @property
    def start(self) -> int:
        return self.quotes[0].start

    @property
    def end(self) -> int:
        return self.quotes[-1].end

    @property
    def is_reply(self) -> bool:
        return self.gap <= _REPLY


@per_table
def turns_of(table: MentionTable) -> list[Turn]:
    turns: list[Turn] = []
    for quote in table.quotes:
        if not quote.is_speech:
            continue
        if turns and _goes_on(table, turns[-1], quote):
            turns[-1].quotes.append(quote)
            if turns[-1].subject < 0:
                turns[-1].subject, turns[-1].cue = quote.subject, quote.cue
        else:
            gap = quote.start - turns[-1].end if turns else _REPLY + 1
            turns.append(Turn([quote], quote.subject, quote.cue, gap))
    if turns:
        _sort_mentions(table, turns)
    return turns


def has_paragraphs(analysis: Analysis) -> bool:
    """Text from a table or a tokenised corpus often has lost them."""
    return bool(analysis.paragraphs[-1]) or len(analysis.words) <= _ONE_PARAGRAPH


def _goes_on(table: MentionTable, turn: Turn, quote: Quote) -> bool:
    analysis, last = table.analysis, turn.quotes[-1]
    if quote.subject >= 0 and quote.subject == turn.subject:
        return True
    if analysis.paragraphs[last.end - 1] != analysis.paragraphs[quote.start]:
        # A long speech opens each of its paragraphs with a mark, and closes only the last.
        return quote.start - last.end == 1 and analysis.words[last.end] != "”"
    if quote.subject >= 0 and turn.subject >= 0:
        return False
    if quote.start - last.end <= 2 and analysis.words[last.end] in CLOSERS:
        return False
    is_interrupted = last.subject >= 0 and analysis.words[quote.start - 2] in (",", ";")
    return has_paragraphs(analysis) or (is_interrupted and quote.start - last.end <= _REPLY)


def _sort_mentions(table: MentionTable, turns: list[Turn]) -> None:
    analysis = table.analysis
    turn_of = {int(analysis.quotes[q.start]): turn for turn in turns for q in turn.quotes}
    is_person = table.semantic_type == ENTITY_TYPE["person"]
    rows = np.flatnonzero((table.quote >= 0) & is_person)
    columns = (table.quote, table.pronoun, table.is_name)
    for row, quote, family, is_name in zip(
        rows.tolist(), *(column[rows].tolist() for column in columns), strict=True
    ):
        if not (turn := turn_of.get(quote)):
            continue
        if family == Pronoun.ME:
            turn.says_i.append(row)
        elif family == Pronoun.YOU:
            turn.says_you.append(row)
        elif not family and is_called(table, row):
            turn.called.append(row)
        elif is_name or family in (Pronoun.HE, Pronoun.SHE):
            turn.spoken_of.append(row)


def is_called(table: MentionTable, row: int) -> bool:
    """As in "Come, Ann!" The parser misses many such vocatives."""
    relation, words, quotes = table.relation[row], table.analysis.words, table.analysis.quotes
    if relation == RELATION["vocative"]:
        return True
    if not table.is_name[row] or relation == RELATION["conj"]:
        return False
    start, end = table.start[row], table.end[row]
    opens = quotes[start - 1] != quotes[start] or words[start - 1].lower() in _BEFORE_A_CALL
    return bool(opens and end < len(words) and words[end][0] in ",.!?;-—")
