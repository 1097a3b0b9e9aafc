"""Who speaks each turn of quoted dialogue.

A log-linear model chooses among the people of the scene, or nobody, one turn after another. Its
cues are the verb of saying, the subjects of the narration, vocatives and turn-taking. It reads no
score that depends on the scheme, so one set of weights serves every model.
"""

from __future__ import annotations

import json
import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.dialogue import Turn, has_paragraphs, turns_of
from coref_transforms.knowledge.referents import referents_of

SPEAKER_WEIGHTS = Path(__file__).with_name("speaker_weights.json")
NOBODY = -1

_SCENE = 400  # words of narration before a turn, in which its speaker is sought
_AHEAD = 60
_MOST_PRESENT = 5
_RECENT_TURNS = 8
_TURNS_AROUND = 6
_FADING = 0.8  # of a vote, with each turn
_ACROSS_NARRATION = 0.3
_SHORT_GAP = 12  # words between turns, where paragraphs are unknown
_LONG_GAP = 150
_NEGLIGIBLE = 0.02

Cues = dict[int, dict[str, float]]
"""The features of each referent who may speak."""


class Choice(NamedTuple):
    cues: Cues
    beliefs: dict[int, float]  # the probability of each
    best: int


class Attribution(NamedTuple):
    turn: Turn
    speaker: int  # a mention of theirs near by, or -1
    confidence: float
    addressee: int  # likewise


@cache
def speaker_weights() -> dict[str, float]:
    return json.loads(SPEAKER_WEIGHTS.read_text(encoding="utf-8"))


@per_table
def attributions(table: MentionTable) -> list[Attribution]:
    if not turns_of(table):
        return []
    scene = Scene(table)
    choices = scene.choose(speaker_weights())
    found = []
    for index, (turn, choice) in enumerate(zip(scene.turns, choices, strict=True)):
        speaker = scene.nearest_mention(choice.best, turn)
        if scene.is_plain(turn):
            speaker = turn.subject
        addressee = turn.called[0] if turn.called else -1
        for other in (index - 1, index + 1):
            is_exchange = 0 <= other < len(choices) and scene.turns[max(index, other)].is_reply
            if addressee < 0 and is_exchange and choices[other].best != choice.best:
                addressee = scene.nearest_mention(choices[other].best, turn)
        confidence = choice.beliefs[choice.best] if speaker >= 0 else 0.0
        found.append(Attribution(turn, speaker, confidence, addressee))
    return found


class Scene:
    def __init__(self, table: MentionTable) -> None:
        self.turns, self.referents = turns_of(table), referents_of(table)
        self._table, of_row = table, self.referents.of_row
        self._paragraphs = table.analysis.paragraphs if has_paragraphs(table.analysis) else None
        self._layout = ", paragraphs unknown" * (self._paragraphs is None)
        rows = np.array(sorted(of_row), np.intp)
        narrated = rows[table.quote[rows] < 0]
        self._narrated: list[int] = narrated.tolist()
        self._starts: list[int] = table.start[narrated].tolist()
        self._who = [of_row[row] for row in self._narrated]
        self._sentences: list[int] = table.sentence[narrated].tolist()
        self._is_subject: list[bool] = table.is_subject[narrated].tolist()
        self._in_paragraph: list[int] = table.paragraph[narrated].tolist()
        self._anchors: dict[int, list[int]] = {}  # someone's first mention, and their names
        for row in rows.tolist():
            if row not in self.referents.shares or row == of_row[row]:
                self._anchors.setdefault(of_row[row], []).append(row)
        self._tagged = [of_row.get(turn.subject, turn.subject) for turn in self.turns]
        self._times_tagged = Counter(self._tagged)
        self._gaps = ["far", *map(self._gap, self.turns, self.turns[1:]), "far"]

    def nearest_mention(self, referent: int, turn: Turn) -> int:
        anchors = self._anchors.get(referent, [referent])
        row = int(np.searchsorted(self._table.start, turn.start))
        return anchors[max(0, bisect_left(anchors, row) - 1)]

    def is_plain(self, turn: Turn) -> bool:
        """Whether its tag leaves no choice, as a name does, and "she" or "the girl" does not."""
        return turn.subject >= 0 and turn.subject not in self.referents.shares

    def choose(self, weights: Mapping[str, float]) -> list[Choice]:
        made: list[Choice] = []
        for index in range(len(self.turns)):
            cues = self._cues(index, made)
            odds = {
                who: math.exp(sum([weights.get(name, 0.0) * value for name, value in own.items()]))
                for who, own in cues.items()
            }
            total = sum(odds.values())
            beliefs = {who: value / total for who, value in odds.items()}
            best = max((who for who in odds if who != NOBODY), key=odds.__getitem__, default=NOBODY)
            made.append(Choice(cues, beliefs, best))
        return made

    def _gap(self, before: Turn, turn: Turn) -> str:
        if turn.gap > _LONG_GAP:
            return "far"
        if self._paragraphs is None:
            return "next" if turn.gap <= _SHORT_GAP else "after narration"
        steps = self._paragraphs[turn.start] - self._paragraphs[before.end - 1]
        return "next" if steps <= 1 else "after narration"

    def _cues(self, index: int, made: list[Choice]) -> Cues:
        turn, referents = self.turns[index], self.referents
        if self.is_plain(turn):
            return {self._tagged[index]: {turn.cue: 1.0}, NOBODY: {}}
        cues: Cues = defaultdict(dict)
        self._from_earlier_turns(cues, index, made)
        self._from_narration(cues, index)
        self._from_the_exchange(cues, index)
        if turn.subject >= 0:
            kind = "pronoun" if self._table.is_pronoun[turn.subject] else "description"
            for who, share in referents.shares[turn.subject].items():
                cues[who][f"the {kind} links to"] = share
            cues[self._tagged[index]][f"the {kind}'s likeliest"] = 1.0
            if gender := self._table.gender[turn.subject]:
                genders = referents.genders
                cues = {who: own for who, own in cues.items() if genders.get(who, 0) in (0, gender)}
        cues.pop(NOBODY, None)
        for who, own in cues.items():
            elsewhere = self._times_tagged[who] - (who == self._tagged[index])
            own["times tagged"] = math.log1p(min(elsewhere, 5)) / 2
            own["named"] = float(who in referents.named)
            if turn.subject >= 0 and not referents.genders.get(who):
                own["of unknown gender"] = 1.0
        return {**cues, NOBODY: {"nobody, with a tag" if turn.subject >= 0 else "nobody": 1.0}}

    def _from_earlier_turns(self, cues: Cues, index: int, made: list[Choice]) -> None:
        gaps = self._gaps
        is_unbroken = index > 0 and gaps[index] == gaps[index - 1] == "next"
        gap = gaps[index] + self._layout
        names = (
            f"spoke last, {gap}",
            "spoke before last" + f", unbroken{self._layout}" * is_unbroken,
        )
        for name, choice in zip(names, made[:-3:-1], strict=False):
            for who, belief in choice.beliefs.items():
                if belief > _NEGLIGIBLE:
                    cues[who][name] = belief
        others = []
        for earlier in range(index - 1, max(index - _RECENT_TURNS, 0) - 1, -1):
            if gaps[earlier + 1] == "far":
                break
            cues[made[earlier].best]["spoke lately"] = 1.0
            if made[earlier].best != made[-1].best:
                others.append(made[earlier].best)
        if others:
            cues[others[0]][f"the other party, {gap}"] = 1.0

    def _from_the_exchange(self, cues: Cues, index: int) -> None:
        """Two speakers alternate, so a tag or a vocative bears on every turn of their exchange."""
        of_row = self.referents.of_row
        for row in self.turns[index].called:
            cues[of_row.get(row, NOBODY)]["called here"] = 1.0
        for direction in (-1, 1):
            other, force = index, 1.0
            for _ in range(_TURNS_AROUND):
                gap = self._gaps[other + (direction > 0)]
                if gap == "far":
                    break
                force *= 1.0 if gap == "next" else _ACROSS_NARRATION
                other += direction
                force *= -1
                votes = [
                    (of_row.get(row, NOBODY), "calls", -force) for row in self.turns[other].called
                ]
                votes.append(
                    (self._tagged[other], "tags" if direction > 0 else "earlier tags", force)
                )
                for who, name, vote in votes:
                    own = cues[who]
                    own[name] = own.get(name, 0.0) + vote
                    own["takes part"] = 1.0
                force *= _FADING
        for offset in (-1, 0, 1):
            if not offset or self._gaps[index + (offset > 0)] == "next":
                for row in self.turns[index + offset].spoken_of:
                    if (who := of_row.get(row, NOBODY)) in cues:
                        cues[who]["spoken of near by" if offset else "spoken of here"] = 1.0

    def _from_narration(self, cues: Cues, index: int) -> None:
        turn, starts, who = self.turns[index], self._starts, self._who
        here = bisect_left(starts, turn.start)
        present = Counter(who[bisect_left(starts, turn.start - _SCENE) : here][::-1])
        likeliest = dict(present.most_common(_MOST_PRESENT))
        low = bisect_left(starts, self.turns[index - 1].end if index else 0)
        high = self.turns[index + 1].start if index + 1 < len(self.turns) else math.inf
        high = bisect_left(starts, min(high, turn.end + _AHEAD))
        tags = {each.subject for each in self.turns[max(0, index - 1) : index + 2]}
        sides = {"before": range(here - 1, max(low, here - 12) - 1, -1), "after": range(here, high)}
        for side, places in sides.items():
            subjects = [n for n in places if self._is_subject[n] and self._narrated[n] not in tags]
            if subjects:
                # A sentence is about its first subject.
                sentence = self._sentences[subjects[0]]
                first = min(n for n in subjects if self._sentences[n] == sentence)
                cues[who[first]][f"subject {side}, {self._place(first, turn)}"] = 1.0
            for place in places[:4]:
                if self._narrated[place] not in tags:
                    cues[who[place]][f"mentioned {side}"] = 1.0
        for each in (*likeliest, *cues):
            cues[each]["present"] = math.log1p(present[each]) / 2

    def _place(self, narrated: int, turn: Turn) -> str:
        if self._paragraphs is None:
            return "paragraphs unknown"
        is_own = self._paragraphs[turn.start] <= self._in_paragraph[narrated]
        is_own &= self._in_paragraph[narrated] <= self._paragraphs[turn.end - 1]
        return "in the paragraph" if is_own else "in another paragraph"
