"""Reading aliases from CSV, JSON or Python values."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from coref_transforms.names.aliases import Aliases, Entity
from schemas.errors import CorefbeamError

AliasesSource = Aliases | str | os.PathLike[str] | Mapping[str, Sequence[str]] | Sequence[Any]
Entries = Iterator[tuple[str, Entity]]
Rows = list[tuple[int, list[str]]]

_HEADINGS = {
    "name": re.compile(r"(preferred|canonical|entity|full)( name)?|name"),
    "aliases": re.compile(r"(alias|aliases|other names?|variants?|synonyms?|aka)( ?\d+)?"),
    "id": re.compile(r"(entity )?id"),
}
_DELIMITERS = ",;\t"
_MOST_ABOVE_HEADER = 10  # rows, such as a title
_JSON_MARKS = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{},]')
_JSON_FORMS = 'Write {"Preferred name": ["alias", ...]} or [{"name": ..., "aliases": [...]}]'


def read_aliases(source: AliasesSource) -> Aliases:
    """From a CSV or JSON file, or from the Python values that such JSON gives."""
    if isinstance(source, Aliases):
        return source
    if not isinstance(source, str | os.PathLike):
        items = list(source.items()) if isinstance(source, Mapping) else source
        places = [f"entry {number + 1}" for number in range(len(items))]
        return Aliases.of(_entries(items, places, "the aliases"), "the aliases")
    path = os.fspath(source)
    try:
        text = Path(path).expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CorefbeamError(
            f"{path}: the aliases cannot be read ({error.strerror}). Give a CSV or JSON file"
        ) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CorefbeamError(f"{path}, line {line}: it is not UTF-8. Save it as UTF-8") from error
    is_json = path.lower().endswith(".json") or text.lstrip().startswith(("{", "["))
    aliases = Aliases.of((_from_json if is_json else _from_csv)(text, path), path)
    if not aliases.entities:
        raise CorefbeamError(f"{path}: it lists no name. Give a row or an entry for each entity")
    return aliases


class _Object(list[tuple[str, Any]]):
    """A JSON object's items. A dictionary would lose those of a repeated key."""


def _from_json(text: str, path: str) -> Entries:
    try:
        items = json.loads(text, object_pairs_hook=_Object)
    except (ValueError, RecursionError) as error:
        raise CorefbeamError(f"{path}: it is not valid JSON: {error}. {_JSON_FORMS}") from error
    if not isinstance(items, list):
        raise CorefbeamError(f"{path}: it holds no list or object. {_JSON_FORMS}")
    return _entries(items, [f"line {line}" for line in _lines_of_items(text)], path)


def _lines_of_items(text: str) -> Iterator[int]:
    """Where each item of the outermost list or object begins."""
    depth, line, counted = 0, 1, 0
    for mark in _JSON_MARKS.finditer(text):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if depth == 1 and mark[0] in "[{,":
            start = mark.end()
            while text[start].isspace():
                start += 1
            line, counted = line + text.count("\n", counted, start), start
            yield line


def _entries(items: Sequence[Any], places: Sequence[str], source: str) -> Entries:
    for item, place in zip(items, places, strict=False):
        others: Any = None
        name = own_id = None
        if isinstance(item, Entity):
            name, others, own_id = item
        elif isinstance(item, Mapping | _Object):
            fields = {_heading(key) or key: value for key, value in dict(item).items()}
            name, others, own_id = fields.get("name"), fields.get("aliases") or [], fields.get("id")
            others = [others] if isinstance(others, str) else others
        elif isinstance(item, tuple) and len(item) == 2:
            name, others = item
        elif isinstance(item, list | tuple) and item:
            name, others = item[0], item[1:]
        is_list = isinstance(others, list | tuple | set)
        if not is_list or not all(isinstance(each, str) for each in (name, *(others or ()))):
            raise CorefbeamError(
                f"{source}, {place}: expected a name and a list of its aliases. {_JSON_FORMS}"
            )
        name, *aliases = (
            each.strip().replace("\xa0", " ") for each in (str(name), *(others or ()))
        )
        yield place, Entity(name, tuple(aliases), None if own_id is None else str(own_id))


def _heading(cell: object) -> str | None:
    words = str(cell).lower().replace("_", " ")
    return next((name for name, form in _HEADINGS.items() if form.fullmatch(words)), None)


def _from_csv(text: str, path: str) -> Entries:
    """Without a header, a row is a preferred name and then its aliases."""
    tables = {delimiter: _rows(text, delimiter) for delimiter in _DELIMITERS}
    headers = [
        (len(cells), -index, delimiter)
        for delimiter, rows in tables.items()
        for index, (_, cells) in enumerate(rows[:_MOST_ABOVE_HEADER])
        if "name" in map(_heading, cells)
    ]
    if headers:
        _, index, delimiter = max(headers)
        (line, cells), *rows = tables[delimiter][-index:]
        headings = list(map(_heading, cells))
        if headings.count("name") > 1:
            raise CorefbeamError(
                f"{path}, line {line}: two columns could hold the preferred name. "
                "Call one `name` and the other `alias`"
            )
    else:
        rows, headings = tables[_delimiter(tables, path)], ["name"]
    for line, cells in rows:
        if any("\n" in cell for cell in cells):
            raise CorefbeamError(
                f"{path}, line {line}: a name runs over several lines. Close its quotation mark, "
                "or part several names in a cell by |"
            )
        columns: dict[str | None, list[str]] = {"name": [], "aliases": [], "id": [], None: []}
        for heading, cell in zip(headings + ["aliases"] * len(cells), cells, strict=False):
            columns[heading].append(cell)
        others = (name.strip() for cell in columns["aliases"] for name in re.split("[|;]", cell))
        name, own_id = "".join(columns["name"]), "".join(columns["id"])
        yield f"line {line}", Entity(name, tuple(filter(None, others)), own_id or None)


def _rows(text: str, delimiter: str) -> Rows:
    """Each row that holds anything, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if "".join(cells).strip() and not cells[0].startswith(("# ", "sep=")):
                rows.append((line, [cell.strip().replace("\xa0", " ") for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:  # an open quotation mark took in more than a cell may hold
        rows.append((line, ["\n"]))
    return rows


def _delimiter(tables: dict[str, Rows], path: str) -> str:
    """The one that parts the most rows."""
    parted = {mark: [line for line, cells in rows if cells[1:]] for mark, rows in tables.items()}
    if parted["\t"]:
        return "\t"
    if parted[","] and len(parted[","]) == len(parted[";"]):
        raise CorefbeamError(
            f"{path}, line {parted[','][0]}: either commas or semicolons could part the columns. "
            "Begin the file with the header `name,aliases` or `name;aliases`"
        )
    return max(",;", key=lambda mark: len(parted[mark]))
