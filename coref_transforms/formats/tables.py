"""Reading CSV and TSV as spreadsheets and scripts save them."""

from __future__ import annotations

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from coref_transforms.formats import records
from coref_transforms.formats.fields import TEXT_FIELDS, find_field, missing_text
from coref_transforms.formats.json_values import Numbered
from coref_transforms.formats.records import BadInput, ReadOptions

_TITLE_LINES = 30


def table_rows(lines: Iterator[str], is_tsv: bool, options: ReadOptions) -> Iterator[Numbered]:
    """Each row as a dict. The header is the first line that names the text column."""
    csv.field_size_limit(records.MAX_LINE_CHARACTERS)
    head = list(islice(lines, _TITLE_LINES))
    if not "".join(head).strip():
        return
    skipped, delimiter, header = _find_header(head, "\t,;|" if is_tsv else ",;\t|", options)
    for number, cells in _rows(chain(head[skipped:], lines), delimiter, len(header), skipped + 1):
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
            yield number, {name: cell for name, cell in named if cell or name[:1] != "#"}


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
    def split(line: str, delimiter: str) -> list[str]:
        return next(
            csv.reader([line.strip("\r\n")], delimiter=delimiter, skipinitialspace=True), []
        )

    for number, line in enumerate(head, 1):
        for delimiter in delimiters:
            header = _names(split(line, delimiter))
            # A title such as "Text" must not pass for the header of a table with more columns.
            is_title = len(header) == 1 and any(
                find_field(cells, options.text_field, TEXT_FIELDS) and len(cells) > 1
                for cells in (
                    split(later, each) for later in head[number : number + 3] for each in delimiters
                )
            )
            if find_field(header, options.text_field, TEXT_FIELDS) and not is_title:
                return number, delimiter, header
    rows = [split(line, delimiter) for line in head[:3] for delimiter in delimiters]
    widest = max(rows, key=len)
    raise BadInput(missing_text(widest, options), 1)


def _rows(
    lines: Iterator[str], delimiter: str, width: int, number: int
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
            cells = next(csv.reader(feed(), delimiter=delimiter, strict=True))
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
