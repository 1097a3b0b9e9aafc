"""The user's aliases: where a document holds them, and what follows."""

from __future__ import annotations

from functools import lru_cache

from coref_transforms.features.facts import Facts
from coref_transforms.features.person_names import MARRIED, TITLES
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.spans import NOUN_TAGS, continues_name, mention_at
from coref_transforms.names import Aliases
from coref_transforms.names.spelling import COMPANY_SUFFIXES, name_words
from schemas.analysis import NAME_TAGS, TAG, Analysis
from schemas.document import Span

_NEVER_NAMES = frozenset(TAG[tag] for tag in "PRP PRP$ MD IN DT CC WP".split())


@lru_cache(maxsize=1 << 16)
def _key_of(word: str) -> str:
    return " ".join(name_words(word))


def find_aliases(analysis: Analysis, aliases: Aliases) -> list[tuple[Span, int]]:
    """Each listed name in the text, with its entity's number. The longest name wins."""
    keys = list(map(_key_of, analysis.words))
    found: list[tuple[Span, int]] = []
    for start, key in enumerate(keys):
        if found and start < found[-1][0][1]:
            continue
        end, longest = start + 1, None
        while key in aliases.beginnings:
            if key in aliases.numbers and keys[end - 1]:
                longest = end, key
            if end == len(keys) or analysis.paragraphs[end] != analysis.paragraphs[start]:
                break
            if not keys[end] and not keys[end - 1]:
                break
            key, end = f"{key} {keys[end]}".rstrip(), end + 1
        if longest and _is_that_name(
            analysis, start, longest[0], longest[1] in aliases.descriptions
        ):
            found.append(((start, longest[0]), aliases.numbers[longest[1]]))
    return found


def _is_that_name(analysis: Analysis, start: int, end: int, is_description: bool) -> bool:
    """ "Bill" is not in "the bill", "May I" or "Bill Street", nor "Lee" in "Ann Lee"."""
    words, tags = analysis.words, set(analysis.tags[start:end].tolist())
    is_one_word = end - start == 1
    if is_description:
        return not tags.isdisjoint(NOUN_TAGS) and analysis.heads[end - 1] != end
    if is_one_word and tags <= _NEVER_NAMES:
        return False
    if "".join(words[start:end]).islower() and tags.isdisjoint(NAME_TAGS):
        return False
    if continues_name(analysis, end, end - 1) and _key_of(words[end]) not in COMPANY_SUFFIXES:
        return False
    before = _key_of(words[start - 1]) if start else ""
    if before in TITLES:
        return not is_one_word or before not in MARRIED
    return not (is_one_word and continues_name(analysis, start - 1, start))


@per_table
def listed_mentions(table: MentionTable) -> dict[int, int]:
    """The entity's number, for each mention that bears a listed name."""
    if table.aliases is None:
        return {}
    found = find_aliases(table.analysis, table.aliases)
    rows = {mention_at(table, span): entity for span, entity in found}
    return {row: rows[row] for row in sorted(rows) if row >= 0}


def state_aliases(table: MentionTable, facts: Facts) -> None:
    by_entity: dict[int, list[int]] = {}
    for row, entity in listed_mentions(table).items():
        by_entity.setdefault(entity, []).append(row)
    for rows in by_entity.values():
        facts.tie_all(rows, "YourAliases")
    facts.distinguish(rows[0] for rows in by_entity.values())
