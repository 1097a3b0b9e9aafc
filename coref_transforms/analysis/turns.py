"""Finding the turns of a transcript ("Dana: ...") in raw text."""

from __future__ import annotations

import re
from collections import Counter

_NAME_WORD = r"[^\W\d_a-z][\w.'’-]{0,30}"
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? "
_TIME = rf"[\[(]?(?:{_DATE})?\d{{1,2}}:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?[\])]?"
_TURN = re.compile(
    rf"(?:^|(?<=[.?!] ))[ \t>*-]{{0,8}}(?:{_TIME} (?:- )?)?"
    rf"({_NAME_WORD}(?: (?:{_NAME_WORD}|\d\d?)){{0,3}})(?: ?{_TIME}| \([^()\n]{{1,30}}\))?"
    r"\*{0,2}:\*{0,2}\s",
    re.MULTILINE,
)
# A chat's handles: "<ann> hello", or "ann: hello" where most lines are so.
_HANDLE = re.compile(
    rf"^(?:{_TIME} (?:- )?)?(?:<[@+]?([^\W\d][\w.-]{{1,30}})>|([^\W\d][\w.-]{{1,30}}):) ",
    re.MULTILINE,
)
_LINES_A_HANDLE = 1.3
# These head the fields of a letter, a form or an article.
_FIELDS = frozenset(
    "from to cc bcc re subject date sent note notes update source sources title author photo image "
    "credit warning tip tips example step summary abstract keywords background method methods "
    "results conclusion conclusions ingredients chapter part figure table location time address "
    "phone email name price pros cons edit ps".split()
)


def find_turns(text: str) -> list[tuple[int, str]]:
    """Where each turn's label starts, and its speaker. Empty unless the text is a dialogue."""
    if ":" not in text and "> " not in text:
        return []
    return _as_dialogue(text, _labels(_TURN, text)) or _chat(text)


def _labels(pattern: re.Pattern[str], text: str) -> list[tuple[int, str]]:
    found = (
        (each.start(each.lastindex or 1), each[each.lastindex or 1])
        for each in pattern.finditer(text)
    )
    return [(start, name) for start, name in found if name.split()[0].lower() not in _FIELDS]


def _chat(text: str) -> list[tuple[int, str]]:
    turns = _labels(_HANDLE, text)
    if not turns or sum(map(bool, text.splitlines())) > _LINES_A_HANDLE * len(turns):
        return []
    # Lines of settings, such as "port: 80", look the same but speak to nobody.
    return _as_dialogue(text, turns) if re.search(r"\b(?:[Ii]|[Yy]ou)\b", text) else []


def _as_dialogue(text: str, turns: list[tuple[int, str]]) -> list[tuple[int, str]]:
    speakers = Counter(name.casefold() for _, name in turns)
    if len(speakers) < 2:
        return []
    # A few colons in a long text are no dialogue, and neither is a list of distinct labels.
    is_dense = len(text) - turns[0][0] < 1500 * len(turns)
    recur = len(turns) >= 1.5 * len(speakers)
    is_short_exchange = len(speakers) <= 4 and len(text) < 400 * len(turns)
    return turns if (is_dense and recur) or is_short_exchange else []
