"""Reading CSV and TSV as spreadsheets and scripts save them."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from coref_transforms.formats import records
from coref_transforms.formats.decoding import LONG_LINE, long_line_reason
from coref_transforms.formats.fields import TEXT_FIELDS, find_field, missing_text
from coref_transforms.formats.json_values import Numbered
from coref_transforms.formats.records import BadInput, ReadOptions

_TITLE_LINES = 30
_LONE_BACKSLASH = re.compile(r'(\\[\\"])|\\')
_NO_NAME = re.compile(r"[-+]?[0-9][0-9.,:/ -]*|.*[.!]|.{60,}", re.DOTALL)  # a number, date or prose


def table_rows(lines: Iterator[str], is_tsv: bool, options: ReadOptions) -> Iterator[Numbered]:
    """Each row as a dict. The header is the first line that names the text column."""
    csv.field_size_limit(records.MAX_LINE_CHARACTERS)
    head = list(islice(lines, _TITLE_LINES))
    if not "".join(head).strip():
        return
    skipped, delimiter, header = _find_header(head, "\t,;|" if is_tsv else ",;\t|", options)
    text_column = find_field(header, options.text_field, TEXT_FIELDS)
    is_spaced = head[skipped - 1].count(f"{delimiter} ") == len(header) - 1 > 0  # as typed by hand
    rows = _Rows(chain(head[skipped:], lines), delimiter, is_spaced, len(header))
    for number, cells in rows.numbered_from(skipped + 1):
        if isinstance(cells, BadInput):
            yield number, cells
        elif any(cell.strip() for cell in cells[len(header) :]):
            reason = (
                f"the row has {len(cells)} cells, but the header has {len(header)}: put double "
                f"quotes around any text that holds {delimiter!r}"
            )
            yield number, BadInput(reason, number, delimiter.join(cells))
        elif any(map(str.strip, cells)) and _names(cells) != header:
            named = zip(header, cells, strict=False)
            row = {name: cell for name, cell in named if cell or name[:1] != "#"}
            if text_column in row:
                yield number, row
            else:
                reason = f"the row ends before its {text_column!r} cell: complete or remove it"
                yield number, BadInput(reason, number, delimiter.join(cells))


def _names(cells: list[str]) -> list[str]:
    """Columns without a name, and repeats of a name, are told apart by their number."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip()
        name = name if name and name not in names else f"#{number} {name}".strip()
        names[name if name not in names else f"#{number} {name}"] = None
    return list(names)


def _find_header(
    head: list[str], delimiters: str, options: ReadOptions
) -> tuple[int, str, list[str]]:
    def names_text(cells: list[str]) -> bool:
        return bool(find_field(_names(cells), options.text_field, TEXT_FIELDS))

    splits = [{each: _split(line, each) for each in delimiters} for line in head]
    for index, split in enumerate(splits):
        for delimiter, cells in split.items():
            # A title such as "Text" must not pass for the header of a table with more columns.
            is_title = len(cells) == 1 and any(
                len(later) > 1 and names_text(later)
                for each in splits[index + 1 : index + 4]
                for later in each.values()
            )
            # Nor must a row that happens to hold a word such as "article".
            above = [each[delimiter] for each in splits[:index]]
            is_row = not options.text_field and _is_row(cells, above)
            if names_text(cells) and not is_title and not is_row:
                return index + 1, delimiter, _names(cells)
    widest = max((cells for split in splits[:3] for cells in split.values()), key=len)
    raise BadInput(missing_text(widest, options), 1)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.strip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])


def _is_row(cells: list[str], above: list[list[str]]) -> bool:
    """Whether the cells hold data, and a line above is full enough to be their header."""
    has_header = any(sum(map(bool, line)) >= len(cells) > 1 for line in above)
    return has_header and any(map(_NO_NAME.fullmatch, cells))


class _Rows:
    """A row with broken quotes is given up alone: the lines that it swallowed are read again."""

    def __init__(self, lines: Iterator[str], delimiter: str, is_spaced: bool, width: int) -> None:
        self._lines, self._delimiter, self._width = lines, delimiter, width
        self._is_spaced = is_spaced
        self._has_backslashes = False  # Spark writes \" where others write ""
        self._again: deque[str] = deque()
        self._taken: list[str] = []

    def numbered_from(self, number: int) -> Iterator[tuple[int, list[str] | BadInput]]:
        while line := self._next_line():
            self._taken = [line]
            row = self._row(line)
            yield number, row
            number += len(self._taken)

    def _next_line(self) -> str:
        return self._again.popleft() if self._again else next(self._lines, "")

    def _give_back(self) -> None:
        self._again.extendleft(reversed(self._taken[1:]))
        del self._taken[1:]

    def _row(self, line: str) -> list[str] | BadInput:
        if line == LONG_LINE:
            return BadInput(long_line_reason(), content="")
        cells = self._parse(self._has_backslashes and '"' in line)
        if not self._fits(cells) and any('\\"' in each for each in self._taken):
            other = self._parse(not self._has_backslashes)
            if isinstance(other, list) and self._fits(other):
                self._has_backslashes = not self._has_backslashes
                return other
            cells = self._parse(self._has_backslashes)
        if self._delimiter == "\t" and self._is_unquoted(cells):
            self._give_back()
            return line.rstrip("\r\n").split("\t")
        if isinstance(cells, csv.Error):
            self._give_back()
            reason = f"the row's quotes do not pair up ({cells}): double any inside a cell"
            return BadInput(reason, content=line)
        if LONG_LINE in self._taken:
            return BadInput(long_line_reason(), content=line)
        if len(cells) > self._width and f'{self._delimiter} "' in line:
            return next(csv.reader(self._taken, delimiter=self._delimiter, skipinitialspace=True))
        return cells

    def _fits(self, cells: list[str] | csv.Error) -> bool:
        return isinstance(cells, list) and len(cells) == self._width

    def _is_unquoted(self, cells: list[str] | csv.Error) -> bool:
        """TSV often has no quoting. Then a quotation mark is only text, and each line is a row."""
        is_row = [each.count("\t") + 1 == self._width for each in self._taken if each.strip()]
        if not self._fits(cells):
            return bool(is_row) and is_row[0]
        return self._width > 1 and len(is_row) > 1 and is_row[0] and is_row[-1]

    def _parse(self, has_backslashes: bool) -> list[str] | csv.Error:
        def feed() -> Iterator[str]:
            yield self._taken[0]
            while line := self._next_line():
                self._taken.append(line)
                yield line

        self._give_back()
        lines = feed()
        if has_backslashes:
            lines = (_LONE_BACKSLASH.sub(lambda found: found[1] or "\\\\", each) for each in lines)
        reader = csv.reader(
            lines,
            delimiter=self._delimiter,
            escapechar="\\" if has_backslashes else None,
            skipinitialspace=self._is_spaced,
            strict=True,
        )
        try:
            return next(reader)
        except csv.Error as error:
            return error
