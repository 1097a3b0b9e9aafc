"""Whom "I" and "you" mean: in transcripts, in mail and in quotations."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from coref_transforms.analysis.layout import changes
from coref_transforms.features.categories import Flags, Person, Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.cast import CONSTANT, cast_of
from coref_transforms.knowledge.dialogue import has_paragraphs, is_called, turns_of
from coref_transforms.knowledge.letters import Message, find_byline, find_messages
from coref_transforms.knowledge.spans import mention_at
from coref_transforms.knowledge.speakers import attributions
from coref_transforms.names.spelling import label_key
from schemas.analysis import ENTITY_TYPE, Analysis
from schemas.document import Span

_SURE_SPEAKER = 0.6
_LIKELY_CHARACTER = 0.3  # in a novel, even this is a better guess at "I" than the decoder's
_LONGEST_LABEL = 8  # words
_RECENT_TAGS = 3
_NOT_ONE_HEARER = ("know", "guys", "all", "both", "two")  # after "you"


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
        chosen = (table.pronoun != Pronoun.YOU) | _is_asked(table)
    rows = np.flatnonzero(chosen & (table.participant >= 0))
    voices: dict[int, list[int]] = {}
    for row, voice in zip(rows.tolist(), table.participant[rows].tolist(), strict=True):
        voices.setdefault(voice, []).append(row)
    for span in label_spans(table.analysis):
        if (row := mention_at(table, span)) >= 0:
            voices.setdefault(int(table.speaker[row]), []).append(row)
    for own in voices.values():
        facts.tie_all(sorted(set(own)), "Speaker")
    facts.distinguish(own[0] for own in voices.values())
    if table.analysis.speaker_names:
        _state_addressees(table, facts, voices)


def state_we_and_you(table: MentionTable, facts: Facts) -> None:
    """In one breath, as in "we never ask for your password", they are two parties."""
    says_you = np.flatnonzero(table.pronoun == Pronoun.YOU).tolist()
    hearers: dict[tuple[int, int], list[int]] = {}
    for row in says_you:
        hearers.setdefault((table.sentence[row], table.quote[row]), []).append(row)
    for row in np.flatnonzero(table.pronoun == Pronoun.WE).tolist() if says_you else ():
        facts.separate([row], hearers.get((table.sentence[row], table.quote[row]), ()))


def _is_asked(table: MentionTable) -> Flags:
    """ "You" is often anyone at all, and the decoder weighs it; but seldom in a question."""
    words, sentences = table.analysis.words, table.analysis.sentences
    rows = np.flatnonzero((table.pronoun == Pronoun.YOU) & (table.participant >= 0))
    lasts = np.searchsorted(sentences, table.sentence[rows], side="right") - 1
    is_asked = np.zeros(len(table), bool)
    for row, last in zip(rows.tolist(), lasts.tolist(), strict=True):
        is_asked[row] = words[last] == "?" and words[table.head[row] + 1] not in _NOT_ONE_HEARER
    return is_asked


def label_spans(analysis: Analysis) -> Iterator[Span]:
    """The names that open the turns of a transcript."""
    names = [label_key(name) for name in analysis.speaker_names]
    for start in np.flatnonzero(changes(analysis.paragraphs)).tolist() if names else ():
        if analysis.speakers[start] >= 0:
            name, words = names[analysis.speakers[start]], analysis.words
            for end in range(start + 1, min(start + _LONGEST_LABEL, len(words))):
                if words[end][0] in ":>([*" and label_key(" ".join(words[start:end])) == name:
                    yield start, end
                    break


def _state_addressees(table: MentionTable, facts: Facts, voices: dict[int, list[int]]) -> None:
    """ "You" is not the speaker. It is the other party who is called by name in that sentence."""
    says_you = np.flatnonzero((table.pronoun == Pronoun.YOU) & (table.quote < 0))
    for voice, own in voices.items():
        facts.separate(own[:1], says_you[table.speaker[says_you] == voice].tolist())
    is_other = (table.participant >= 0) & (table.participant != table.speaker) & ~table.is_pronoun
    for row in np.flatnonzero(is_other).tolist():
        if is_called(table, row):
            same = says_you[table.sentence[says_you] == table.sentence[row]]
            facts.tie_all([row, *same.tolist()], "Addressee")


def state_quotations(table: MentionTable, facts: Facts) -> None:
    found = attributions(table)
    if not found:
        return
    known = {row for each in cast_of(table) if len(each.rows) >= CONSTANT for row in each.rows}
    follows_turns = has_paragraphs(table.analysis)
    # Turn-taking knows only people, and a talking animal or a voice upsets it.
    subjects = [each.turn.subject for each in found if each.turn.subject >= 0]
    is_plain = bool((table.semantic_type[subjects] == ENTITY_TYPE["person"]).all())
    tags: list[int] = []  # of this exchange
    for turn, speaker, confidence, addressee in found:
        own = turn.says_i
        if turn.subject >= 0 and turn.cue != "verb of saying around":
            own = [turn.subject, *own]
        facts.tie_all(own, "QuotedSpeaker")
        third = [row for row in turn.spoken_of if table.is_pronoun[row]]
        facts.separate(own[:1], turn.called + turn.says_you + third)
        if len(turn.called) == 1:
            facts.tie_all(sorted(turn.called + turn.says_you), "Addressee")
        # Without paragraphs the turns are a guess, and the decoder weighs it with the encoder's.
        is_clear = follows_turns and turn.subject < 0 and turn.is_reply and is_plain
        is_firm = is_clear and confidence >= _SURE_SPEAKER
        if own and (is_firm or (speaker in known and confidence >= _LIKELY_CHARACTER)):
            facts.tie(speaker, own[0], "QuotedSpeaker")
        if is_firm and addressee >= 0 and not turn.called:
            facts.tie_all([addressee, *turn.says_you], "Addressee")
        tags = tags[-_RECENT_TAGS:] if turn.is_reply else []
        if others := [each for each in tags if _are_two_speakers(table, each, turn.subject)]:
            facts.separate(others, [turn.subject])
        tags.append(turn.subject)


def state_narrator(table: MentionTable, facts: Facts) -> None:
    """The narrator is no other speaker. A byline names them, or a call that they answer."""
    says_i = np.flatnonzero((table.pronoun == Pronoun.ME) & (table.quote < 0))
    if not len(says_i) or table.analysis.speaker_names or _messages(table):
        return
    byline = find_byline(table.analysis)
    if byline and (author := mention_at(table, byline)) >= 0:
        facts.tie(author, int(says_i[0]), "Narrator")
    narrator, turns = facts.group(int(says_i[0])), turns_of(table)
    tags = [each.subject for each in turns if each.subject >= 0]
    facts.separate([narrator], [row for row in tags if table.person[row] == Person.THIRD])
    narrated = set(map(facts.group, np.flatnonzero(table.is_name & (table.quote < 0)).tolist()))
    for turn, reply in pairwise(turns):
        if reply.is_reply and reply.subject >= 0 and facts.group(reply.subject) == narrator:
            names = [row for row in turn.called if table.is_name[row]]
            if len(names) == 1 and facts.group(names[0]) not in narrated:
                facts.tie(narrator, names[0], "Narrator")
                narrator = facts.group(narrator)


def _are_two_speakers(table: MentionTable, one: int, other: int) -> bool:
    """The tags are two names, or two descriptions, with no word in common."""
    if min(one, other) < 0 or table.is_pronoun[one] or table.kind[one] != table.kind[other]:
        return False
    return {*table.profiles.texts[one]}.isdisjoint(table.profiles.texts[other])
