"""Whom "I" and "you" mean: in transcripts, in mail and in quotations."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.cast import cast_of
from coref_transforms.knowledge.letters import Message, find_messages
from coref_transforms.knowledge.spans import mention_at
from coref_transforms.knowledge.speakers import attributions

_SURE_SPEAKER = 0.6


@per_table
def _messages(table: MentionTable) -> list[Message]:
    return find_messages(table.analysis)


def state_letters(table: MentionTable, facts: Facts) -> None:
    for message in _messages(table):
        inside = np.zeros(len(table), bool)
        for start, end in message.parts:
            inside[slice(*np.searchsorted(table.start, [start, end]))] = True
        inside &= table.quote < 0
        sides = []
        for names, family in ((message.senders, Pronoun.ME), (message.addressees, Pronoun.YOU)):
            rows = [row for span in names if (row := mention_at(table, span)) >= 0]
            if family == Pronoun.YOU and message.to_several:
                rows = []
            sides.append(
                sorted({*rows, *np.flatnonzero(inside & (table.pronoun == family)).tolist()})
            )
        facts.tie_all(sides[0], "Sender")
        facts.separate(*sides)
        facts.tie_all(sides[1], "Addressee")


def state_participants(table: MentionTable, facts: Facts) -> None:
    """Each speaker of a transcript is one person, and so is a narrator."""
    if _messages(table) and not table.analysis.speaker_names:
        chosen = np.ones(len(table), bool)
        for start, end in (part for message in _messages(table) for part in message.parts):
            chosen[slice(*np.searchsorted(table.start, [start, end]))] = False
    else:
        # "You" is often anyone at all, so the decoder weighs it.
        chosen = table.pronoun != Pronoun.YOU
    rows = np.flatnonzero(chosen & (table.participant >= 0))
    voices: dict[int, list[int]] = {}
    for row, voice in zip(rows.tolist(), table.participant[rows].tolist(), strict=True):
        voices.setdefault(voice, []).append(row)
    for own in voices.values():
        facts.tie_all(own, "Speaker")
    facts.distinguish(own[0] for own in voices.values())


def state_quotations(table: MentionTable, facts: Facts) -> None:
    found = attributions(table)
    if not found:
        return
    known = {row for each in cast_of(table) if len(each.rows) >= ESTABLISHED for row in each.rows}
    before = -1
    for turn, speaker, confidence, _ in found:
        own = turn.says_i
        if turn.subject >= 0 and turn.cue != "verb of saying around":
            own = [turn.subject, *own]
        facts.tie_all(own, "QuotedSpeaker")
        facts.separate(own[:1], turn.called + turn.says_you)
        # In a short text the encoder follows a speaker well enough, and the decoder weighs both.
        if own and confidence >= _SURE_SPEAKER and speaker in known:
            facts.tie(speaker, own[0], "QuotedSpeaker")
        if len(turn.called) == 1:
            facts.tie_all(sorted(turn.called + turn.says_you), "Addressee")
        if turn.is_reply and _are_two_speakers(table, before, turn.subject):
            facts.separate([before], [turn.subject])
        before = turn.subject


def _are_two_speakers(table: MentionTable, one: int, other: int) -> bool:
    """The tags of two turns in a row are two names, or two descriptions, with no word in common."""
    if min(one, other) < 0 or table.is_pronoun[one] or table.kind[one] != table.kind[other]:
        return False
    return {*table.profiles.texts[one]}.isdisjoint(table.profiles.texts[other])
