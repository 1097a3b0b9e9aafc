"""The tokens of a mention that make a name: all of a proper name, and the core of a description."""

from __future__ import annotations

import re

from coref_transforms.features import MentionTable
from coref_transforms.features.person_names import TITLES
from coref_transforms.features.pronouns import POSSESSIVE_ENDINGS
from coref_transforms.features.table import per_table
from coref_transforms.names.spelling import STYLES
from coref_transforms.resolution.words import PROPER_TAGS, Words, words_of
from schemas.analysis import ENTITY_TYPE
from schemas.document import Span

_EPITHETS = frozenset("poor old young little good dear dearest".split())
# Without these a name is someone else's ("Mrs. John Dashwood"), or not the one in use.
_KEPT_TITLES = frozenset(
    "mr mrs ms miss madame sir dame lady lord saint st king queen prince princess pope dr".split()
)
_CONNECTORS = frozenset("of for & and de del la upon".split())
_WORKS = (ENTITY_TYPE["object"], ENTITY_TYPE["abstract"], ENTITY_TYPE["event"])
_QUANTITIES = frozenset(
    "lot lots plenty number couple dozens hundreds thousands millions bunch loads tons".split()
)
_MODIFIER_MARKS = POSSESSIVE_ENDINGS | {"-", "&", "/", "$", "%"}
_HYPHENS = ("-", "‑", "‐")
# Plain text often has a hyphen for a dash, as in "a note to Clarke-that the plan had failed".
_AFTER_A_DASH = frozenset("that which who whose but or was were is had has it they she".split())
_LETTERS = re.compile(r"(?![IVX]+$)[A-Z]{2,4}|Ph\.?D\.?|M\.D\.|Esq\.?")
_LONGEST_NAME = 8  # words
_LONGEST_DESCRIPTION = 6
_MOST_BEFORE_HEAD = 4


def name_extent(table: MentionTable, row: int) -> Span:
    known = _name_extents(table)
    return known.get(row) or known.setdefault(row, _find_name_extent(table, row))


@per_table
def _name_extents(table: MentionTable) -> dict[int, Span]:
    return {}


def _find_name_extent(table: MentionTable, row: int) -> Span:
    words = words_of(table)
    start, end = int(table.start[row]), int(table.end[row])
    first, last = table.profiles.name_spans[row]
    person = table.person_names[row]
    while first - 2 >= start and _is_joint(words, first - 1):
        first -= 2
    last = _whole(words, first, last, end, bool(person))
    while first + 1 < last and not any(map(str.isalnum, words.text[first])):
        first += 1
    if words.text[first] in STYLES and words.lower[first - 1] in ("his", "her", "your", "their"):
        return (first + 1, last) if last - first > 1 else (first - 1, last)
    if person:
        last = _with_byname(words, first, last, end)
    if person and person.family:
        first += words.count(first, last) > 2 and _is_occupation(table, first)
        return _without_descriptors(words, first, last), last

    while first > start and _continues_leftward(words, first, start):
        first -= 1 + (words.lower[first - 1] == "&")
    is_work = table.semantic_type[row] in _WORKS and not words.text[first].islower()
    while (past := _connected_end(words, last, end, is_work)) > last:
        if words.count(first, past) > _LONGEST_NAME:
            break
        last = past
    if person:
        first = _without_descriptors(words, first, last)
    else:
        first = _with_owner(table, start, first, last)
    # "the Bank of England" keeps its article; "the troubled Acme" and "the poet Keats" do not.
    has_article = first > start and words.lower[first - 1] == "the"
    return first - has_article, last


def description_extent(table: MentionTable, row: int) -> Span:
    """The head, what stands before it if that is short, and a short phrase with "of"."""
    words = words_of(table)
    start, head, end = int(table.start[row]), int(table.head[row]), int(table.core_end[row])
    if table.is_coordination[row]:
        last = max(each for each in words.dependents(head, "conj") if each < end)
        return _short_start(words, start, head), _whole(words, last, last + 1, end, False)
    inner = _object_of(words, head, end)
    if inner > head and words.lower[head] in _QUANTITIES:
        start, head, inner = head + 2, inner, -1
    start, past = _short_start(words, start, head), _whole(words, head, head + 1, end, False)
    if inner > head:
        longer = _whole(words, inner, inner + 1, end, False)
        if words.count(start, longer) <= _LONGEST_DESCRIPTION:
            past = longer
    return start, past


def _is_joint(words: Words, token: int) -> bool:
    """A hyphen inside a word, or the stroke of "TCP/IP"."""
    is_initialism = words.text[token - 1].isupper()
    return (
        (words.text[token] in _HYPHENS or words.text[token] == "/" and is_initialism)
        and words.is_glued(token)
        and words.is_glued(token + 1)
        and words.text[token + 1][0].isalnum()
        and words.lower[token + 1] not in _AFTER_A_DASH
    )


def _whole(words: Words, first: int, last: int, end: int, is_person: bool) -> int:
    """The end of a name, past what its tags hid: the "-moon" of Ban Ki, the 11 of Apollo."""
    while True:
        # A mention itself may stop short, but "Acme-owned" is no longer the name.
        if _is_joint(words, last) and (
            last + 1 < end or (is_person and not words.tags[last + 1].startswith(("VB", "JJ")))
        ):
            last += 2
        elif (
            last < end
            and words.text[last][:1].isalnum()
            and (
                words.relations[last] == "flat"
                or (words.tags[last] == "CD" and first <= words.heads[last] < last)
                and not (is_person and words.text[last].isdigit())  # the year of a citation
                or (words.tags[last] in PROPER_TAGS and words.tags[last - 1] in PROPER_TAGS)
                and words.lower[last].rstrip(".") not in _KEPT_TITLES
                and not words.text[last].islower()
            )
        ):
            last += 1
        else:
            break
    while last - 1 > first and not any(map(str.isalnum, words.text[last - 1])):
        last -= 1
    return last


def _with_byname(words: Words, first: int, last: int, end: int) -> int:
    """ "The Great" is part of a name, and the letters of a degree or an honour are not."""
    if words.text[last] == "the" and last + 1 < end and words.text[last + 1].istitle():
        return last + 2 if last + 2 == end or words.tags[last + 2][:2] != "NN" else last
    while last - 1 > first and _LETTERS.fullmatch(words.text[last - 1]):
        if words.text[first].isupper() or words.lower[last - 2].rstrip(".") in TITLES:
            break
        last -= 1
    return last


def _is_occupation(table: MentionTable, token: int) -> bool:
    """The capital of "Politician Ada Holt" may be only the sentence's."""
    words, lexicons = words_of(table), table.lexicons
    word = words.lower[token]
    is_noun = word in lexicons.person_nouns and word not in lexicons.first_names
    return is_noun and word not in TITLES and words.opens(token) and not words.is_glued(token + 1)


def _with_owner(table: MentionTable, start: int, first: int, last: int) -> int:
    """ "St Mary's School" is no name without its owner, as "Acme's Zephyrix" is."""
    words = words_of(table)
    if first - 1 <= start or words.tags[first - 1] != "POS":
        return first
    owner = first - 1
    while owner > start and words.tags[owner - 1] in PROPER_TAGS:
        owner -= 1
    is_common = all(map(table.lexicons.senses, words.lower[first:last]))
    is_short = words.count(owner, last) <= _LONGEST_NAME
    return owner if is_common and is_short and owner < first - 1 else first


def _continues_leftward(words: Words, first: int, start: int) -> bool:
    """As in "Supreme Court" or "Procter & Gamble"."""
    before = first - 1
    if words.lower[before] == "&":
        return before > start
    is_plain = words.tags[before] in ("JJ", "NN", "NNS", *PROPER_TAGS)
    return is_plain and words.text[before][0].isupper() and not words.opens(before)


def _connected_end(words: Words, last: int, end: int, is_work: bool) -> int:
    """Past a following "of England" or, in a title, "with the Wind"."""
    if last >= end or not (
        words.lower[last] in _CONNECTORS or is_work and words.tags[last] == "IN"
    ):
        return last
    past = first = last + 1 + (words.lower[last + 1] == "the")
    while past < end and (words.tags[past] in PROPER_TAGS or words.text[past][:1].isupper()):
        past += 1
    is_modifier = past < end and words.tags[past].startswith(("NN", "POS"))
    return last if past == first or is_modifier else _whole(words, first, past, end, False)


def _without_descriptors(words: Words, first: int, last: int) -> int:
    """Where a person's name starts: "Governor Hale", but "Ann Hale" after any office."""
    while first + 1 < last and words.lower[first] in _EPITHETS:
        first += 1
    titles = [
        token
        for token in range(first, last - 1)
        if words.lower[token].rstrip(".") in TITLES or words.relations[token] == "nmod:desc"
    ]
    if not titles or words.lower[titles[-1] + 1] in _CONNECTORS:
        return first
    if words.lower[titles[-1]].rstrip(".") in _KEPT_TITLES:
        # In "Martin Luther King Jr." it is no title.
        return first if words.relations[titles[-1]] == "flat" else titles[-1]
    is_enough = words.count(titles[-1] + 1, last) > 1 or words.count(first, last) > 3
    return titles[-1] + 1 if is_enough else first


def _object_of(words: Words, head: int, end: int) -> int:
    """The noun of a plain phrase with "of" right after the head, or -1."""
    noun = words.heads[head + 1]
    if words.lower[head + 1] != "of" or not head + 1 < noun < end:
        return -1
    is_plain = all(
        words.tags[token].startswith(("NN", "JJ", "DT", "CD", "HYPH", "POS"))
        for token in range(head + 2, noun + 1)
    )
    is_whole = words.tags[noun].startswith("NN") and not words.dependents(noun, "conj")
    return noun if is_plain and is_whole else -1


def _short_start(words: Words, start: int, head: int) -> int:
    """Long or punctuated modifiers go, all but the nouns next to the head."""
    marks = [
        token
        for token in range(start, head)
        if not any(map(str.isalnum, words.text[token])) and words.text[token] not in _MODIFIER_MARKS
    ]
    while start < head and words.relations[start] in ("advmod", "cc", "case", "punct", "mark"):
        start += 1
    if words.count(start, head + 1) <= _MOST_BEFORE_HEAD + 1 and max(marks, default=-1) < start:
        return start
    first = head
    while first > start and (words.tags[first - 1][:2] == "NN" or words.is_glued(first)):
        if first - 1 in marks or words.count(first - 1, head + 1) > _MOST_BEFORE_HEAD:
            break
        first -= 1
    return first
