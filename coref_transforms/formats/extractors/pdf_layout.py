"""Where a PDF's lines stand: which are running heads, and in what order the rest are read."""

from __future__ import annotations

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

SENTENCE_END = re.compile(r"[.!?:…][\"'”’»)\]]*$")

_PAGE_NUMBER = re.compile(r"\W*(page )?(#|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))( ?(of|/) ?#)?\W*")
_EDGE_LINES = 4  # at the top, and at the bottom
_NEAR_EDGE, _MARGIN = 30, 72  # points
_MOST_BLOCKS = 400  # a page with more is a table or a map


@dataclass(eq=False)
class Line:
    """In points, from the bottom left."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def size(self) -> float:
        return self.top - self.bottom


@dataclass
class Page:
    lines: list[Line]  # as they were drawn
    bottom: float
    top: float


def _body_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def drop_running_heads(pages: list[Page]) -> None:
    """Drop what stands apart at a page's top or bottom, if it is a page number, recurs at that
    height on other pages, or is small print at the paper's very edge, as browsers add."""
    size = _body_size(line for page in pages for line in page.lines)
    edges = [list(_edge_lines(page, size)) for page in pages]
    heights = defaultdict(list)
    for line, distance in (each for edge in edges for each in edge):
        heights[_pattern(line), distance > 0].append(distance)

    def is_head(line: Line, distance: float) -> bool:
        pattern, in_margin = _pattern(line), abs(distance) < _MARGIN - line.size
        if _PAGE_NUMBER.fullmatch(pattern) and line.size < 1.3 * size:
            return True
        if abs(distance) < _NEAR_EDGE and line.size < 0.9 * size:
            return True
        is_like_text = line.size > 1.1 * size or SENTENCE_END.search(line.text)
        recurs = sum(abs(each - distance) < 3 for each in heights[pattern, distance > 0][:50]) > 1
        return recurs and (in_margin or not is_like_text)

    dropped = {
        line: distance for edge in edges for line, distance in edge if is_head(line, distance)
    }
    # A head that names a chapter of one page does not recur, but it stands where the others do.
    usual = [
        at for at, n in Counter(map(round, dropped.values())).items() if n > max(2, len(pages) / 2)
    ]
    dropped |= {line: at for edge in edges for line, at in edge if round(at) in usual}
    for page in pages:
        page.lines = [line for line in page.lines if line not in dropped]


def _pattern(line: Line) -> str:
    return re.sub(r"[0-9]+", "#", line.text.lower())


def _edge_lines(page: Page, size: float) -> Iterator[tuple[Line, float]]:
    """Lines with their distance from the top, or negative from the bottom."""
    for sign in (1, -1):
        near = [page.top - ln.top if sign > 0 else ln.bottom - page.bottom for ln in page.lines]
        order = sorted(range(len(near)), key=near.__getitem__)
        apart = 0
        for count, index in enumerate(order[:_EDGE_LINES], 1):
            if near[index] > 0.17 * (page.top - page.bottom):
                break
            gap = (
                near[order[count]] - near[index] - page.lines[index].size
                if count < len(order)
                else 0
            )
            if gap > 0.5 * size:
                apart = count
        yield from ((page.lines[index], sign * max(near[index], 1)) for index in order[:apart])


def in_reading_order(lines: list[Line]) -> list[Line]:
    """As they were drawn, unless that goes up a column or from one column back to the last.

    Then a block comes after those above it, and after those in a column to its left, unless a
    wider block lies between the two (Breuel, "High performance document layout analysis", 2003).
    """
    blocks = _blocks(lines)
    if not 1 < len(blocks) <= _MOST_BLOCKS:
        return lines
    left = np.array([min(line.left for line in block) for block in blocks])
    right = np.array([max(line.right for line in block) for block in blocks])
    top = np.array([block[0].top for block in blocks])
    bottom = np.array([block[-1].bottom for block in blocks])
    middle = (top + bottom) / 2
    share_column = (left[:, None] < right) & (left < right[:, None])
    above = share_column & (middle[:, None] > middle)
    leftward = right[:, None] <= left
    beside = leftward & (bottom[:, None] < top) & (bottom < top[:, None])
    as_drawn = [line for block in blocks for line in block]
    if not np.tril(above | beside).any():
        return as_drawn
    steps = above.astype(np.float32)
    order = _sorted_by(above | (leftward & (steps @ steps == 0).T), -top)
    return [line for index in order for line in blocks[index]] if order else as_drawn


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Runs of lines that stand close under each other. Two columns may be drawn in turns."""
    blocks: list[list[Line]] = []
    for line in lines:
        for block in reversed(blocks[-3:]):
            last = block[-1]
            is_under = 0.5 * line.size < last.bottom - line.bottom < 1.6 * line.size
            if is_under and last.left < line.right and abs(last.left - line.left) < 4 * line.size:
                block.append(line)
                break
        else:
            blocks.append([line])
    return blocks


def _sorted_by(precedes: np.ndarray, ranks: np.ndarray) -> list[int]:
    """A topological order, the lowest rank first where there is a choice; none for a cycle."""
    waiting = precedes.sum(axis=0)
    ready = sorted((ranks[index], index) for index in np.flatnonzero(waiting == 0).tolist())
    order = []
    while ready:
        _, index = heapq.heappop(ready)
        order.append(index)
        waiting -= precedes[index]
        for freed in np.flatnonzero(precedes[index] & (waiting == 0)).tolist():
            heapq.heappush(ready, (ranks[freed], freed))
    return order if len(order) == len(ranks) else []
