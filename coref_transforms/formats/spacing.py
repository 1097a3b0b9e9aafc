"""A natural text for formats that give only tokens."""

from __future__ import annotations

from collections.abc import Container, Sequence

from schemas.document import Span

_TREEBANK_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "/.": ".",
    "/?": "?",
}
_CLITICS = "'s 'm 'd 're 've 'll n't".split()
_JOINS_PREVIOUS = frozenset(
    ". , ; : ! ? ... … % ) ] } ” ’ '' » ?! !!".split()
    + _CLITICS
    + [clitic.replace("'", "’") for clitic in _CLITICS]
)
_JOINS_NEXT = frozenset("( [ { “ ‘ ` `` « $ £ €".split())
_SPLIT_WORDS = frozenset([("gon", "na"), ("wan", "na"), ("got", "ta")])


def unescape_words(words: Sequence[str]) -> list[str]:
    """Undo the escapes of the Penn Treebank and OntoNotes, such as -LRB- for a bracket."""
    return [_TREEBANK_ESCAPES.get(word, word) for word in words]


def join_words(
    words: Sequence[str], sentence_starts: Sequence[int], paragraph_starts: Container[int] = ()
) -> tuple[str, list[Span]]:
    """The words spaced as a writer would space them, and each one's offsets in that text."""
    starts = set(sentence_starts)
    pieces: list[str] = []
    offsets: list[Span] = []
    open_quotes: set[str] = set()
    position = 0
    previous = ""
    joined_to_next = True
    for index, word in enumerate(words):
        lower = word.lower()
        joins_previous = lower in _JOINS_PREVIOUS or (previous, lower) in _SPLIT_WORDS
        joins_next = word in _JOINS_NEXT
        if word in ('"', "'"):
            joins_next = _opens_quotation(words, index, starts, open_quotes)
            joins_previous = not joins_next
        elif word == "-" and index + 1 < len(words) and index not in starts:
            joins_previous = joins_next = previous[-1:].isalnum() and words[index + 1][:1].isalnum()
        if index and (index in starts or not (joins_previous or joined_to_next)):
            pieces.append("\n\n" if index in paragraph_starts else " ")
            position += len(pieces[-1])
        pieces.append(word)
        offsets.append((position, position + len(word)))
        position += len(word)
        previous, joined_to_next = lower, joins_next
    return "".join(pieces), offsets


def _opens_quotation(
    words: Sequence[str], index: int, starts: set[int], open_quotes: set[str]
) -> bool:
    """Whether a straight quote opens rather than closes. Updates `open_quotes`."""
    quote = words[index]
    if index in starts:
        opens = True
    elif quote in open_quotes or index + 1 in starts or index + 1 == len(words):
        opens = False
    else:
        is_possessive = quote == "'" and words[index - 1].endswith("s")
        opens = not is_possessive
    if opens:
        open_quotes.add(quote)
    else:
        open_quotes.discard(quote)
    return opens
