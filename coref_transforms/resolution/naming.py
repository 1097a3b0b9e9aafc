"""A chain's name and type."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Determiner, Kind
from coref_transforms.features.person_names import TITLES
from coref_transforms.features.pronouns import DETERMINERS
from coref_transforms.resolution.extents import description_extent, name_extent
from coref_transforms.resolution.words import THIRD, Words, words_of
from schemas.analysis import ENTITY_TYPE
from schemas.document import Span

_MANY_USES = 50
_LONGEST_COORDINATION = 10  # words
# What old or careless typing leaves inside a token, as in "Vyse,--Cecil".
_DEBRIS = re.compile(r"[,;:.]?(?:--|[—―;\"“”!?…()\[\]])[\W_]*|,(?=[^\W\d])")
_EMPHASIS = "_*"
# A pronoun after these is a variable, not a thing: "Every child lost its hat".
_BINDERS = frozenset("no any every each either neither which what whose whatever".split())
_PARTS_OF_PLACES = frozenset(
    "north south east west northern southern eastern western central upper middle lower inner "
    "outer greater".split()
)
_EMPTY_NOUNS = re.compile(
    r"(?:some|any|every|no)(?:one|body|thing)|none|ones?|others?|lots?|kind|sort"
)


class Name(NamedTuple):
    text: str
    row: int  # the mention that it comes from
    start: int  # tokens
    end: int
    is_proper: bool = False
    bearers: tuple[int, ...] = ()  # the mentions that say it; none if it is unfit to be put in


def choose_name(table: MentionTable, rows: Sequence[int], text: str) -> Name | None:
    """The fullest form of the most frequent proper name, or else a fit description."""
    name = find_name(table, rows)
    return name and spelt(table, name, text)


def spelt(table: MentionTable, name: Name, text: str) -> Name:
    spelling = " ".join("".join(words_of(table).spell(text, name.start, name.end)).split())
    return name._replace(text=without_debris(spelling))


def find_name(table: MentionTable, rows: Sequence[int]) -> Name | None:
    """The name's place, without its text."""
    named = [row for row in rows if table.names[row]]
    if named:
        return _proper_name(table, [row for row in named if not _is_role(table, row)] or named)
    words = words_of(table)
    nouns = [row for row in rows if table.kind[row] != Kind.PRONOUN and not _is_clause(table, row)]
    for row in _by_use(table, rows, nouns):
        start, end = description_extent(table, row)
        if _is_fit(table, row, start, end):
            said = set(words.lower[start:end]).difference(DETERMINERS)
            bearers = (
                each
                for each in nouns
                if each == row
                or (table.head_id[each] == table.head_id[row] and said <= set(table.words[each]))
            )
            return Name("", row, start, end, False, tuple(bearers))
    if not nouns:
        return None
    start, end = description_extent(table, nouns[0])
    head = int(table.head[nouns[0]])
    is_long = words.count(start, end) > _LONGEST_COORDINATION
    if start <= head and (is_long or any(map(_DEBRIS.search, words.text[start:end]))):
        end = head + 1
    return Name("", nouns[0], start, end)


def nearer_names(table: MentionTable, chain: Sequence[int], name: Name) -> dict[int, Name]:
    """The nouns that do not say a chain's name, and the third-person pronouns that follow each.

    "He" may surely be "the stranger" while it is doubtful who the stranger is.
    """
    words, bearers = words_of(table), set(name.bearers)
    alike: dict[tuple[str, ...], list[int]] = {}
    nouns: dict[int, int] = {}  # by pronoun
    last = -1
    for row in chain:
        if table.kind[row] != Kind.PRONOUN:
            is_fit = row not in bearers and not says_something(words, int(table.head[row]))
            last = row if is_fit else -1
            if is_fit:
                alike.setdefault(table.words[row], []).append(row)
        elif last >= 0 and table.pronoun[row] in THIRD and table.quote[last] == table.quote[row]:
            nouns[row] = last
    found: dict[int, Name] = {}
    for said in dict.fromkeys(table.words[noun] for noun in nouns.values()):
        if nearer := find_name(table, alike[said]):
            found |= dict.fromkeys(nearer.bearers, nearer)
    return found | {row: found[noun] for row, noun in nouns.items() if noun in found}


def says_something(words: Words, head: int) -> bool:
    """ "Acme is the leader" and "Acme, the leader" say what something is, and do not name it."""
    is_said = words.relations[head] in ("appos", "xcomp") or words.lower[head - 2] == "as"
    return is_said or bool(words.dependents(head, "cop", "appos"))


def chain_type(table: MentionTable, rows: Sequence[int]) -> str:
    votes = table.semantic_type[rows].tolist()
    votes = [kind for kind in votes if kind] or table.analysis.entity_types[
        table.head[rows]
    ].tolist()
    return table.analysis.type_names[max(dict.fromkeys(votes), key=votes.count)]


def name_form(words: Words, extent: Span) -> tuple[str, ...]:
    """A proper name's words in lower case, without an article or titles."""
    *before, last = (word.strip("._*") for word in words.lower[slice(*extent)])
    while before and (before[0] == "the" or before[0] in TITLES):
        del before[0]
    return (*before, last)


def is_place_of_its_own(table: MentionTable, row: int, longer: tuple[str, ...]) -> bool:
    """ "Asia" is not short for "Southeast Asia", as "the Strait" is for "the Bering Strait"."""
    words, extent = words_of(table), name_extent(table, row)
    form = name_form(words, extent)
    if len(form) >= len(longer) or longer[-len(form) :] != form:
        return False
    is_part = words.lower[extent[0]] != "the" or longer[-len(form) - 1] in _PARTS_OF_PLACES
    return is_part and bool(table.semantic_type[row] == ENTITY_TYPE["place"])


def _is_role(table: MentionTable, row: int) -> bool:
    """A capital makes no name of "the President", "Mr. Speaker" or "our Nation"."""
    form = name_form(words_of(table), name_extent(table, row))
    is_pointed_at = table.determiner[row] in (Determiner.DEMONSTRATIVE, Determiner.POSSESSIVE)
    if len(form) > 1 or form[0] in TITLES:
        return len(form) == 1
    return is_pointed_at and not table.person_names[row] and bool(table.lexicons.senses(form[0]))


def _by_use(table: MentionTable, rows: Sequence[int], nouns: Sequence[int]) -> list[int]:
    """In the text's order, unless clearly more pronouns follow another noun than the first."""
    heads = dict(zip(nouns, table.head_id[nouns].tolist(), strict=True))
    votes: Counter[int] = Counter()
    last = None
    for row in rows:
        if row in heads:
            last = heads[row]
            votes[last] += not votes
        elif last is not None:
            votes[last] += 1
    return sorted(nouns, key=lambda row: -votes[heads[row]])


def _proper_name(table: MentionTable, rows: Sequence[int]) -> Name:
    words = words_of(table)
    extents = {row: name_extent(table, row) for row in rows}
    forms = {row: name_form(words, extent) for row, extent in extents.items()}
    for row in rows:  # "Prime Minister Hale" is no fuller than "Hale"
        if (person := table.person_names[row]) and person.title and not person.given:
            forms[row] = forms[row][-1:] if forms[row][-1] == person.family else forms[row]
    uses = Counter(forms.values())
    uses = Counter({f: n for f, n in uses.items() if not _DEBRIS.search(" ".join(f))}) or uses
    usual, most = uses.most_common(1)[0]
    # A thing's full name comes first: after "Athens", a stray "Old Athens" is something else.
    first_use = min(row for row in rows if forms[row] == usual)
    is_thing = table.semantic_type[first_use] not in (0, ENTITY_TYPE["person"])
    introduced = {forms[row] for row in rows if row < first_use or not is_thing}
    # Among hundreds of uses, a form that occurs once is more likely a mistake than a full name.
    fuller = (
        form
        for form, count in uses.items()
        if count > (most > _MANY_USES)
        and (set(usual) & set(form) or is_acronym(usual, form))
        and (form in introduced or count > 1 or is_acronym(usual, form))
        and not is_place_of_its_own(table, first_use, form)
        and not (is_thing and "-" in form and "-" not in usual and count < most)  # "Acme-Zenith"
    )
    fullest = max((usual, *fuller), key=len)
    bearers = [row for row in rows if forms[row] == fullest]

    # So that a heading's "MARTHA", or "UN" in "UN staff", does not set the spelling.
    spellings = {row: tuple(words.text[slice(*extents[row])]) for row in bearers}
    counts = Counter(spellings.values())

    def merit(row: int) -> tuple[bool, bool, int, bool]:
        is_shouted = "".join(spellings[row]).isupper() and len("".join(fullest)) > 4
        return (
            not is_shouted,
            words.relations[table.head[row]] != "compound",
            counts[spellings[row]],
            words.lower[extents[row][0]] == "the",
        )

    row = max(bearers, key=merit)
    if _is_role(table, row):
        return Name("", row, *description_extent(table, row), False, tuple(bearers))
    return Name("", row, *extents[row], True, tuple(bearers))


def is_acronym(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    initials = "".join(word[:1] for word in full if word not in ("of", "for", "and", "the", "&"))
    return len(short) == 1 < len(full) and short[0].replace(".", "") == initials


def without_debris(spelling: str) -> str:
    """The longest stretch of capitalised words between debris; of equal ones, the first."""
    if spelling.replace(" ", "").isalpha():
        return spelling
    parts = [part.strip(_EMPHASIS + " ") for part in _DEBRIS.split(spelling)]
    capitals = {part: sum(word[0].isupper() for word in part.split()) for part in parts if part}
    return max(capitals, key=capitals.__getitem__, default=spelling)


def _is_clause(table: MentionTable, row: int) -> bool:
    words, head = words_of(table), int(table.head[row])
    parts = words.dependents(head, "cop", "nsubj", "nsubj:pass", "csubj", "aux")
    return words.tags[head].startswith(("VB", "MD")) or any(
        table.start[row] <= part < table.end[row] for part in parts
    )


def _is_fit(table: MentionTable, row: int, start: int, end: int) -> bool:
    """Whether a reader could tell what the description means where it is put in."""
    words, head = words_of(table), int(table.head[row])
    if not _BINDERS.isdisjoint(words.lower[table.start[row] : head]):
        return False
    if any(map(_DEBRIS.search, words.text[start:end])) or "UH" in words.tags[start:end]:
        return False
    if words.tags[start] == "CD" and words.tags[start + 1] == "IN" and start < head:
        return False  # "one in ten children"
    if table.is_coordination[row]:
        has_clause = any(tag in ("VBZ", "VBP", "VBD", "MD") for tag in words.tags[start:end])
        has_aside = not {"appos", "acl", "acl:relcl"}.isdisjoint(words.relations[head + 1 : end])
        is_choice = not {"or", "nor"}.isdisjoint(words.lower[head:end])
        is_short = words.count(start, end) <= _LONGEST_COORDINATION
        return is_short and not (has_clause or has_aside or is_choice)
    is_empty = start <= head and _EMPTY_NOUNS.fullmatch(words.lower[head])
    return words.tags[head].startswith("NN") and not is_empty
