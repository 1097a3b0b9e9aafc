"""Joining a PDF's lines into paragraphs, and its broken words into whole ones."""

from __future__ import annotations

import re
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

from coref_transforms.formats.extractors.pdf_layout import SENTENCE_END, Line
from schemas.document import Span

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(\w+-)?(\w+)([-\u2010\xad])$")
_BULLET = re.compile(r"[•◦▪‣\uf0b7]")
_NEIGHBOURS = 12  # lines before and after, which show where a column's edges are


def flow(pages: list[list[Line]]) -> tuple[str, list[Span]]:
    """The text, and each page's range in it."""
    lines = [line for page in pages for line in page]
    words = set(_WORD.findall(" ".join(line.text for line in lines).lower()))
    for before, after in pairwise(lines):  # the halves of a broken word are no evidence
        if (broken := _BROKEN.search(before.text[-80:])) and (rest := _WORD.match(after.text)):
            words -= {broken[2].lower(), rest[0].lower()}
    pitch = _usual_pitch(pages)
    pieces: list[str] = []
    ranges, length, index = [], 0, 0
    for page in pages:
        start = length
        for number, line in enumerate(page):
            text, gap = line.text, ""
            if index + 1 < len(lines):
                is_last = number + 1 == len(page)
                if _ends_paragraph(lines, index, pitch, is_last):
                    gap = "\n\n"
                else:
                    text, gap = _joined(text, lines[index + 1].text, words)
            pieces += (text.rstrip("\xad"), gap)
            length += len(pieces[-2]) + len(gap)
            index += 1
        ranges.append((start, length - len(pieces[-1]) if page else length))
    return "".join(pieces), ranges


def _usual_pitch(pages: list[list[Line]]) -> float:
    """From one line to the next within a paragraph, as a multiple of their size."""
    pitches = [
        (before.bottom - after.bottom) / after.size
        for page in pages
        for before, after in pairwise(page)
        if _runs_on(before, after) and 0.5 < (before.bottom - after.bottom) / after.size < 3
    ]
    return median(pitches) if pitches else 1.1


def _runs_on(line: Line, following: Line) -> bool:
    return following.text[0].islower() and not SENTENCE_END.search(line.text)


def _ends_paragraph(lines: list[Line], index: int, pitch: float, ends_page: bool) -> bool:
    line, following = lines[index : index + 2]
    size, drop = max(line.size, following.size), line.bottom - following.bottom
    ends_column = ends_page or drop < -size
    is_heading = line.size > 1.15 * following.size and drop > (pitch + 0.2) * following.size
    if _runs_on(line, following) and (ends_column or (drop < 3 * size and not is_heading)):
        return False
    if size > 1.15 * min(line.size, following.size) or _BULLET.match(following.text):
        return True
    if not ends_column and drop > (pitch + 0.2) * size:
        return True
    # A line that stops though the next word would have fitted was not wrapped.
    left, right = _column(lines, index)
    word = len(following.text.split()[0]) + 1
    room = (
        right - line.right - 1.5 * word * (following.right - following.left) / len(following.text)
    )
    if not SENTENCE_END.search(line.text):
        return room > 0.4 * (right - left)
    indent = following.left - _column(lines, index + 1)[0]
    is_indented = indent > 0.6 * size and indent - (line.left - left) > 0.6 * size
    return room > 0 or is_indented


def _column(lines: list[Line], index: int) -> tuple[float, float]:
    """The left and right edge of the text around a line."""
    line = lines[index]
    near = [
        each
        for each in lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
        if abs(each.left - line.left) < 4 * line.size and abs(each.size - line.size) < 1
    ]
    return min(each.left for each in near), max(each.right for each in near)


def _joined(text: str, following: str, words: set[str]) -> tuple[str, str]:
    """A line as it goes on into the next, and what stands between them."""
    broken, rest = _BROKEN.search(text[-80:]), re.match(r"\w+", following)
    if not broken or not rest:
        return text, "" if re.search(r"\S[—–/]$|\w--$", text[-3:]) else " "
    if broken[3] == "\xad":
        return text[:-1], ""
    if rest[0] in ("and", "or") and f"{broken[2]}{rest[0]}".lower() not in _dictionary():
        return text, " "  # as in "pre- and post-war"
    return text[:-1] + "-" * _is_compound(broken[2], rest[0], bool(broken[1]), words), ""


def _is_compound(first: str, second: str, has_hyphen: bool, words: set[str]) -> bool:
    """Whether the hyphen is the writer's. The document's own spelling counts first."""
    whole = f"{first}{second}".lower()
    if not whole.isalpha() or (second[0].isupper() and not first.isupper()):
        return whole not in words
    first, second = first.lower(), second.lower()
    if f"{first}-{second}" in words:
        return True
    if whole in words or whole in _dictionary():
        return False
    return has_hyphen or all(each in words or each in _dictionary() for each in (first, second))


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(language="en")
