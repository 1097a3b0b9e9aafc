"""A document's quotations, and the words beside each that say who speaks it."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from coref_transforms.features.categories import Indices
from schemas.analysis import RELATION, SUBJECTS, TAG, TAGS, Analysis

if TYPE_CHECKING:
    from coref_transforms.features.table import MentionTable


def _verb_forms(verb: str) -> list[str]:
    stem = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeo" else verb.removesuffix("e")
    return [verb, verb + "s", stem + "es", stem + "ed", verb.removesuffix("e") + "ing"]


SPEECH_VERBS = frozenset(
    form
    for verb in """say tell ask reply answer cry add explain write state exclaim continue whisper
    shout remark observe declare mutter murmur recall note insist return rejoin call respond admit
    announce argue agree claim comment complain conclude confess demand describe echo enquire gasp
    groan growl inquire interrupt laugh object persist plead promise protest pursue repeat resume
    retort roar scream sigh sob stammer suggest tweet urge warn yell post grumble falter""".split()
    for form in _verb_forms(verb)
) | frozenset("said told wrote admitted began thought snapped sobbed begged spoke quoth".split())

_IS_VERB = [tag.startswith("VB") for tag in TAGS]
_SHARES_A_SUBJECT = frozenset(RELATION[name] for name in ("conj", "advcl", "xcomp", "parataxis"))
_BEFORE_A_SUBJECT = frozenset([TAG[","], TAG[":"], TAG["RB"], TAG["RP"], TAG["''"], TAG["``"]])
_NEAREST = 25  # words between a quotation and its verb
_LEAST_QUOTED_CLAUSE = 4  # words; fewer, within a sentence, are mostly a term or a title


class Quote(NamedTuple):
    start: int  # tokens, without the marks
    end: int
    subject: int  # the row of the mention that is said to speak it, or -1
    cue: str  # how that is known, such as "verb of saying after"
    is_speech: bool  # and not a term, a title or scare quotes


def quotation_spans(analysis: Analysis) -> list[tuple[int, int]]:
    numbers = analysis.quotes
    if numbers.max(initial=-1) < 0:
        return []
    edges = np.flatnonzero(np.diff(numbers, prepend=-1, append=-1)).tolist()
    return [
        (start, end) for start, end in zip(edges, edges[1:], strict=False) if numbers[start] >= 0
    ]


def find_quotes(table: MentionTable) -> list[Quote]:
    spans = quotation_spans(table.analysis)
    if not spans:
        return []
    reader = _TagReader(table)
    lows = [0, *(end + 1 for _, end in spans)]
    highs = [*(start - 1 for start, _ in spans[1:]), len(table.analysis.words)]
    return list(map(reader.read, spans, lows, highs))


def find_quoted_speakers(table: MentionTable) -> Indices:
    """For each quoted mention, the mention that is said to speak its quotation, or -1."""
    starts, subjects = [q.start for q in table.quotes], [q.subject for q in table.quotes]
    found = np.array([-1, *subjects], np.intp)[np.searchsorted(starts, table.head, side="right")]
    return np.where(table.quote >= 0, found, -1)


class _TagReader:
    def __init__(self, table: MentionTable) -> None:
        analysis = table.analysis
        self.words, self.tags = analysis.words, analysis.tags.tolist()
        self.parents, self.relations = analysis.heads.tolist(), analysis.relations.tolist()
        self.sentences, self.paragraphs = analysis.sentences, analysis.paragraphs
        self.starts, self.heads = table.start.tolist(), table.head.tolist()
        rows = np.flatnonzero(table.is_subject & (table.quote < 0))[::-1]
        self.subject_of = dict(zip(table.governor[rows].tolist(), rows.tolist(), strict=True))

    def read(self, span: tuple[int, int], low: int, high: int) -> Quote:
        """The narration around the quotation runs from `low` to `high`."""
        start, end = span
        before = self.words[start - 2] if start - 2 >= low else ""
        is_within = before[-1:].isalnum() and self.paragraphs[start - 2] == self.paragraphs[start]
        is_set_off = not is_within and before != "("
        is_clause = not self.words[end - 1][-1].isalnum() or end - start >= _LEAST_QUOTED_CLAUSE
        subject, cue = self._after(end, high) if is_clause or is_set_off else (-1, "")
        if is_within and "saying" not in cue:
            subject, cue = -1, ""
        if before[-1:] in (",", ":") or (is_within and before.lower() in SPEECH_VERBS):
            # In `A said, "No." B replied, "Yes."` each tag belongs to what follows it.
            if subject < 0 or self.words[end - 1] != ",":
                found = self._before(start, low)
                subject, cue = found if found[0] >= 0 else (subject, cue)
        elif is_within and subject < 0:
            subject, cue = self._before(start, low)
            subject, cue = (subject, "verb of saying around") if "saying" in cue else (-1, "")
        return Quote(start, end, subject, cue, subject >= 0 or (is_set_off and is_clause))

    def _after(self, end: int, high: int) -> tuple[int, str]:
        """As in `"No," said Ann` and `"No," Ann sighed`."""
        token = self._skip(end + 1, high)
        if token >= high or self.paragraphs[token] != self.paragraphs[end - 1]:
            return -1, ""
        runs_on = self.words[end - 1] == "," or self.words[end + 1] == ","
        runs_on |= self.words[token].islower()
        is_inverted = _IS_VERB[self.tags[token]] or self.words[token] in SPEECH_VERBS
        if is_inverted or self.words[token] == "according":
            verb = token
            row = self._mention_from(self._skip(token + 1 + (not is_inverted), high), high)
            row = row if row >= 0 else self.subject_of.get(verb, -1)
        else:
            row = self._mention_from(token, high)
            verb = self.parents[self.heads[row]] if row >= 0 else -1
            if row >= 0 and self.relations[self.heads[row]] not in SUBJECTS:
                verb = min(self.heads[row] + 1, high - 1)
        if row < 0 or verb < 0:
            return -1, ""
        says = self.words[verb].lower() in SPEECH_VERBS or self.words[verb] == "according"
        if runs_on:
            return row, "verb of saying after" if says else "other verb after"
        introduces = high < len(self.words) and self.words[high - 1] in (",", ":")
        if says and self.words[end - 1] != "." and not (introduces and high - verb < 5):
            return row, "verb of saying after"
        return -1, ""

    def _before(self, start: int, low: int) -> tuple[int, str]:
        """As in `Ann turned and said, "No."`"""
        sentence, fallback = self.sentences[start - 2], -1
        for token in range(start - 2, max(low, start - _NEAREST) - 1, -1):
            if self.sentences[token] != sentence:
                break
            if _IS_VERB[self.tags[token]] and (row := self._subject(token)) >= 0:
                if self.words[token].lower() in SPEECH_VERBS:
                    return row, "verb of saying before"
                fallback = row
        return fallback, "other verb before" if fallback >= 0 else ""

    def _subject(self, verb: int) -> int:
        while verb not in self.subject_of and self.relations[verb] in _SHARES_A_SUBJECT:
            if (verb := self.parents[verb]) < 0:
                return -1
        return self.subject_of.get(verb, -1)

    def _skip(self, token: int, high: int) -> int:
        while token < high and self.tags[token] in _BEFORE_A_SUBJECT:
            token += 1
        return token

    def _mention_from(self, token: int, high: int) -> int:
        """The longest mention that starts here, unless it is the owner in "her mother"."""
        row = bisect_left(self.starts, token)
        if token >= high or row == len(self.starts) or self.starts[row] != token:
            return -1
        return -1 if self.relations[self.heads[row]] == RELATION["nmod:poss"] else row
