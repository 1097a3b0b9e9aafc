"""The edits that give mentions their chains' names, in resolved text and in excerpts."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Kind, Pronoun
from coref_transforms.resolution.changes import POINTS_BACK, Change, Changer
from coref_transforms.resolution.naming import Name, says_something, spelt
from coref_transforms.resolution.phrasing import Phrase, Phraser
from coref_transforms.resolution.words import VOICES, words_of
from schemas.annotation import Edit, EditList, Naming, apply_edits
from schemas.document import Span

_DEEPEST = 2  # names within a name, as in "Nora's brother's wife"
_SINGULAR = (Pronoun.HE, Pronoun.SHE, Pronoun.IT)
_CLEARLY_SURER = 0.05  # else the chain's name is worth more to a reader than the last noun


class Rewriter:
    """`confidences` holds the mentions that may get a name, by row; by default all may.

    `speakers` holds the names, with their confidences, that a transcript's labels give.
    `nearer` holds the last noun before a pronoun, which resolved text takes where that is surer.
    """

    def __init__(
        self,
        table: MentionTable,
        text: str,
        descriptions: bool = False,
        *,
        confidences: Mapping[int, float] | None = None,
        speakers: Mapping[int, tuple[str, float]] | None = None,
        nearer: Mapping[int, tuple[Name, float]] | None = None,
        least: float = 0.0,
        glosses: bool = False,
        quotations: bool = False,
        verbatim: Sequence[Span] = (),
    ) -> None:
        self._table, self._words, self._text = table, words_of(table), text
        self._phraser = Phraser(table, text)
        self._changer = Changer(table, self._phraser, glosses)
        self._descriptions, self._glosses, self._quotations = descriptions, glosses, quotations
        if confidences is None:
            confidences = dict.fromkeys(range(len(table)), 1.0)
        self._confidences = {row: p for row, p in confidences.items() if p >= least}
        self._speakers = {r: found for r, found in (speakers or {}).items() if found[1] >= least}
        self._nearer = {r: found for r, found in (nearer or {}).items() if found[1] >= least}
        self._least, self._verbatim = least, verbatim
        self._heads: list[int] = table.head.tolist()
        self._names: dict[int, tuple[Name, float]] = {}  # of pronouns, by token

    def rewrite(
        self, chains: Sequence[Sequence[int]], names: Sequence[Name | None]
    ) -> tuple[str, list[Edit]]:
        """The resolved text, and the edits that make it. Where two overlap, the outer wins."""
        chosen = EditList()
        for row, chain, name in self._mentions(chains, names):
            if self._is_resolved(row, name):
                chosen.add(self._edits(row, chain, name, in_excerpt=False))
        edits = chosen.in_order()
        return apply_edits(self._text, edits), edits

    def namings(
        self, chains: Sequence[Sequence[int]], names: Sequence[Name | None]
    ) -> list[Naming]:
        """For each mention that gives its chain's name, or surely can: what that takes.

        Where a chain has no proper name, any of its descriptions is name enough.
        """
        table, words, namings = self._table, self._words, []
        bearers = {row for name in names if name and self._is_said(name) for row in name.bearers}
        for row, chain, name in self._mentions(chains, names):
            is_enough = row in bearers or (
                name and not (name.is_proper or table.is_pronoun[row]) and name.row in bearers
            )
            edits = [] if is_enough else self._edits(row, chain, name, in_excerpt=True)
            if is_enough or edits:
                start, end = words.starts[table.start[row]], words.ends[table.core_end[row] - 1]
                namings.append(Naming(start, end, chain, edits))
        return namings

    def _is_said(self, name: Name) -> bool:
        """The name that the user's aliases prefer may be nowhere in the text."""
        return not self._table.aliases or spelt(self._table, name, self._text) == name

    def _mentions(
        self, chains: Sequence[Sequence[int]], names: Sequence[Name | None]
    ) -> list[tuple[int, int, Name | None]]:
        """Those that have a fit name or a speaker, in the text's order, the outer first."""
        mentions = sorted(
            (row, chain, name)
            for chain, (rows, name) in enumerate(zip(chains, names, strict=True))
            for row in rows
            if (name and name.bearers) or row in self._speakers
        )
        self._names = {
            self._heads[row]: (name, self._confidences[row])
            for row, _, name in mentions
            if name and row in self._confidences and self._table.is_pronoun[row]
        }
        return mentions

    def _is_resolved(self, row: int, name: Name | None) -> bool:
        table = self._table
        if table.is_pronoun[row]:
            return self._glosses or table.pronoun[row] not in VOICES
        points_back = table.kind[row] == Kind.DEFINITE and table.determiner[row] in POINTS_BACK
        return self._descriptions and points_back and bool(name and name.is_proper)

    def _edits(self, row: int, chain: int, name: Name | None, in_excerpt: bool) -> list[Edit]:
        """In an excerpt, a phrase that says more than "the company" does gets a gloss."""
        if self._table.quote[row] >= 0 and not (self._glosses or self._quotations):
            return []
        if row in self._speakers:
            label, confidence = self._speakers[row]
            changes = self._changer.for_pronoun(row, Phrase(label))
        elif not in_excerpt and self._prefers_nearer(row):
            name, confidence = self._nearer[row]
            changes, confidence = self._changes(
                row, spelt(self._table, name, self._text), confidence, in_excerpt
            )
        elif name and row in self._confidences:
            changes, confidence = self._changes(row, name, self._confidences[row], in_excerpt)
        elif name and in_excerpt and row in name.bearers:
            changes, confidence = self._changes(row, name, 1.0, in_excerpt)
        else:
            return []
        if any(self._is_verbatim(start, end) for start, end, _ in changes):
            return []
        confidence = max(round(confidence, 3), self._least)
        return [Edit(*change, chain, confidence) for change in sorted(changes)]

    def _prefers_nearer(self, row: int) -> bool:
        own = self._confidences.get(row, -1.0)
        return row in self._nearer and self._nearer[row][1] > own + _CLEARLY_SURER

    def _changes(
        self, row: int, name: Name, confidence: float, keeps_words: bool
    ) -> tuple[list[Change], float]:
        table, head = self._table, self._heads[row]
        phrase = self._phrase(name, head, confidence, _DEEPEST)
        if phrase is None or (name.start <= head < name.end and row not in name.bearers):
            return [], 0.0
        if phrase.is_plural and not name.is_proper and table.pronoun[row] in _SINGULAR:
            changes = []  # after "prices rose", "it" is the rise
        elif table.is_pronoun[row]:
            changes = self._changer.for_pronoun(row, phrase)
        elif says_something(self._words, head):
            changes = []
        elif table.names[row]:
            changes = self._changer.for_name(row, name, phrase)
        else:
            changes = self._changer.for_description(row, phrase, keeps_words)
        return changes, confidence * phrase.confidence

    def _phrase(self, name: Name, place: int, confidence: float, depth: int) -> Phrase | None:
        """A pronoun inside the name gets its own name only while the whole stays sure enough."""

        def resolve(token: int) -> Phrase | None:
            inner, own = self._names.get(token, (name, 0.0))
            if inner is name or not depth or confidence * own < self._least:
                return None
            phrase = self._phrase(inner, place, confidence * own, depth - 1)
            return phrase and phrase._replace(confidence=own * phrase.confidence)

        phrase = self._phraser.phrase(name, place, resolve)
        return phrase if phrase and confidence * phrase.confidence >= self._least else None

    def _is_verbatim(self, start: int, end: int) -> bool:
        index = bisect_right(self._verbatim, start, key=lambda span: span[1])
        return index < len(self._verbatim) and self._verbatim[index][0] < end
