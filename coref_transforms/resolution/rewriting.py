"""Resolved text: the document with its third-person pronouns replaced by their chains' names."""

from __future__ import annotations

from collections.abc import Sequence

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Determiner, Kind
from coref_transforms.resolution.naming import Name
from schemas.analysis import RELATION, TAG
from schemas.annotation import Edit

_PLAIN = frozenset("he him she her it they them".split())
_POSSESSIVE = frozenset("his hers its their theirs".split())
_PROPER = (TAG["NNP"], TAG["NNPS"])
_PLURAL = (TAG["NNS"], TAG["NNPS"])
_POINTS_BACK = (Determiner.THE, Determiner.DEMONSTRATIVE)


class Rewriter:
    def __init__(self, table: MentionTable, text: str, descriptions: bool) -> None:
        self._table, self._analysis, self._text = table, table.analysis, text
        self._descriptions = descriptions
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"
        copulas = self._analysis.relations == RELATION["cop"]
        self._predicates = set(self._analysis.heads[copulas].tolist())

    def rewrite(
        self, chains: Sequence[Sequence[int]], names: Sequence[Name | None]
    ) -> tuple[str, list[Edit]]:
        """The new text, and the edits that make it, in order. Where two overlap, the outer wins."""
        proposed = [
            edit
            for number, (rows, name) in enumerate(zip(chains, names, strict=True))
            for row in rows
            if name and (edit := self._edit(row, name, number))
        ]
        edits: list[Edit] = []
        pieces, position = [], 0
        for edit in sorted(proposed, key=lambda edit: (edit.start, -edit.end)):
            if edit.start >= position:
                edits.append(edit)
                pieces += [self._text[position : edit.start], edit.replacement]
                position = edit.end
        return "".join([*pieces, self._text[position:]]), edits

    def _edit(self, row: int, name: Name, chain: int) -> Edit | None:
        table, analysis = self._table, self._analysis
        head = int(table.head[row])
        word = analysis.words[head].lower()
        if name.start <= head < name.end:
            return None
        if table.is_pronoun[row] and word in _PLAIN | _POSSESSIVE:
            start, end = head, head + 1
        elif self._descriptions and table.names[name.row] and self._is_description(row):
            start, end = int(table.start[row]), int(table.core_end[row])
        else:
            return None
        replacement = self._in_case(name, analysis.words[start][0].isupper())
        if word in _POSSESSIVE or (word == "her" and analysis.tags[head] == TAG["PRP$"]):
            is_plural = analysis.tags[name.end - 1] in _PLURAL and replacement.endswith("s")
            replacement += self._apostrophe + "s" * (not is_plural)
        return Edit(
            int(analysis.offsets[start, 0]), int(analysis.offsets[end - 1, 1]), replacement, chain
        )

    def _is_description(self, row: int) -> bool:
        """ "Acme is the leader" and "Acme, the leader" would lose their meaning."""
        table = self._table
        says_something = (
            table.head[row] in self._predicates or table.relation[row] == RELATION["appos"]
        )
        points_back = table.kind[row] == Kind.DEFINITE and table.determiner[row] in _POINTS_BACK
        return points_back and not says_something

    def _in_case(self, name: Name, is_capitalised: bool) -> str:
        first = self._analysis.words[name.start]
        has_own_case = first not in ("a", "A") and not first[1:].islower()
        if has_own_case or self._analysis.tags[name.start] in _PROPER:
            return name.text  # as in "eBay" and "NASA"
        if is_capitalised:
            return name.text[0].upper() + name.text[1:]
        # A capital is the word's own, as in "French", unless it opened a sentence or quotation.
        before = self._analysis.words[name.start - 1] if name.start else "."
        sentences = self._analysis.sentences
        opened = (
            not before[-1].isalnum()
            and before != ","
            or sentences[name.start - 1] != sentences[name.start]
        )
        is_own = self._table.lexicons.demonyms.get(first.lower()) is not None
        return name.text[0].lower() + name.text[1:] if opened and not is_own else name.text
