"""Finding the turns of a transcript ("Dana: ...") in raw text."""

from __future__ import annotations

import re
from collections import Counter

_NAME_WORD = r"[^\W\d_a-z][\w.'’-]{0,30}"
_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?"
_TURN = re.compile(
    rf"(?:^|(?<=[.?!] ))[ \t>*-]{{0,8}}(?:{_TIME} )?"
    rf"({_NAME_WORD}(?: (?:{_NAME_WORD}|\d\d?)){{0,3}})(?: ?{_TIME}| \([^()\n]{{1,30}}\))?"
    r"\*{0,2}:\*{0,2}\s",
    re.MULTILINE,
)
# These head the fields of a letter, a form or an article.
_FIELDS = frozenset(
    "from to cc bcc re subject date sent note notes update source sources title author photo image "
    "credit warning tip tips example step summary abstract keywords background method methods "
    "results conclusion conclusions ingredients chapter part figure table location time address "
    "phone email name price pros cons edit ps".split()
)


def find_turns(text: str) -> list[tuple[int, str]]:
    """Where each turn's label starts, and its speaker. Empty unless the text is a dialogue."""
    if ":" not in text:
        return []
    turns = [
        (match.start(1), match[1])
        for match in _TURN.finditer(text)
        if match[1].split()[0].lower() not in _FIELDS
    ]
    speakers = Counter(name.casefold() for _, name in turns)
    if len(speakers) < 2:
        return []
    # A few colons in a long text are no dialogue, and neither is a list of distinct labels.
    is_dense = len(text) - turns[0][0] < 1500 * len(turns)
    recur = len(turns) >= 1.5 * len(speakers)
    is_short_exchange = len(speakers) <= 4 and len(text) < 400 * len(turns)
    return turns if (is_dense and recur) or is_short_exchange else []
