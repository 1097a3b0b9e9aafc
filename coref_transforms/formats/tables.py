"""Reading CSV and TSV as spreadsheets and scripts save them."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from coref_transforms.formats import records
from coref_transforms.formats.fields import TEXT_FIELDS, find_field, missing_text
from coref_transforms.formats.json_values import Numbered
from coref_transforms.formats.records import BadInput, ReadOptions

_TITLE_LINES = 30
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
    rows = _rows(chain(head[skipped:], lines), delimiter, is_spaced, len(header), skipped + 1)
    for number, cells in rows:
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
    names: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = cell.strip()
        names.append(name if name and name not in names else f"#{number} {name}".strip())
    return names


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


def _rows(
    lines: Iterator[str], delimiter: str, is_spaced: bool, width: int, number: int
) -> Iterator[tuple[int, list[str] | BadInput]]:
    """A row with broken quotes is given up alone: the lines that it swallowed are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        taken.clear()
        try:
            cells = next(
                csv.reader(feed(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
            )
        except StopIteration:
            return
        except csv.Error as error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].rstrip("\r\n").split(delimiter)
            # TSV often has no quoting at all, so that a quotation mark is only text.
            if delimiter != "\t" or len(cells) != width:
                reason = f"the row's quotes do not pair up ({error}): double any inside a cell"
                yield number, BadInput(reason, number, taken[0])
                cells = []
        if len(cells) > width and f'{delimiter} "' in taken[0]:
            cells = next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True))
        yield number, cells
        number += len(taken)
