"""A chain's name and type."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Kind
from coref_transforms.features.pronouns import POSSESSIVE_ENDINGS
from schemas.analysis import TAG

_LONGEST = 7  # words; a longer description is cut after its head
_MANY_USES = 50
_EPITHETS = frozenset("poor old young little good".split())  # they make no name fuller
_VERBS = frozenset(index for tag, index in TAG.items() if tag.startswith("VB"))
_PARTNERS = {"(": ")", "[": "]", "“": "”"}


class Name(NamedTuple):
    text: str
    row: int  # the mention that it comes from
    start: int  # tokens
    end: int


def choose_name(table: MentionTable, rows: Sequence[int], text: str) -> Name | None:
    """The fullest form of the most frequent proper name, or else the first description."""
    names = table.names
    named = [row for row in rows if names[row]]
    if named:
        uses = Counter(names[row] for row in named)
        usual, most = uses.most_common(1)[0]
        # Among hundreds of uses, a form that occurs once is more likely a mistake than a full name.
        forms = [
            form
            for form, count in uses.items()
            if form == usual
            or (set(usual) & set(form) and count > (most > _MANY_USES) and form[0] not in _EPITHETS)
        ]
        fullest = max(forms, key=len)
        row = _usual_spelling(table, [row for row in named if names[row] == fullest])
    else:
        tags = table.analysis.tags
        nouns = (
            r for r in rows if table.kind[r] != Kind.PRONOUN and tags[table.head[r]] not in _VERBS
        )
        row = next(nouns, -1)
        if row < 0:
            return None
    start, end = _name_tokens(table, row)
    offsets = table.analysis.offsets
    return Name(" ".join(text[offsets[start, 0] : offsets[end - 1, 1]].split()), row, start, end)


def chain_type(table: MentionTable, rows: Sequence[int]) -> str:
    votes = table.semantic_type[rows].tolist()
    votes = [kind for kind in votes if kind] or table.analysis.entity_types[
        table.head[rows]
    ].tolist()
    return table.analysis.type_names[max(dict.fromkeys(votes), key=votes.count)]


def _usual_spelling(table: MentionTable, rows: Sequence[int]) -> int:
    """So that a heading's "MARTHA" or a letter's "Dear Martha" does not name her throughout."""
    words, spans = table.analysis.words, table.profiles.name_spans
    spellings = [tuple(words[slice(*spans[row])]) for row in rows]
    return rows[spellings.index(Counter(spellings).most_common(1)[0][0])]


def _name_tokens(table: MentionTable, row: int) -> tuple[int, int]:
    start, head, end = int(table.start[row]), int(table.head[row]), int(table.core_end[row])
    words = table.analysis.words
    first, last = table.profiles.name_spans.get(row, (start, head + 1))
    if table.person_names[row] or first > head:
        return first, last
    if table.names[row]:
        # "the Bank of England" keeps its article and its phrase; "the troubled Acme" does not.
        start = start if first - start == 1 and words[start].lower() == "the" else first
        end = end if end > last and words[last] in ("of", "for", "&", "and") else last
    if end - start > _LONGEST and not table.is_coordination[row]:
        end = last
    inside = words[start:end]
    for opener, closer in _PARTNERS.items():
        if inside.count(opener) > inside.count(closer):
            place = start + inside.index(opener)
            start, end = (place + 1, end) if place < head else (start, max(place, head + 1))
    while end - 1 > head and (words[end - 1] in POSSESSIVE_ENDINGS or words[end - 1] in ",;:.-—"):
        end -= 1
    return start, end
