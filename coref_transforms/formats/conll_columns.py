"""Finding the tokens and columns of a CoNLL document, which every tool lays out its own way."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from coref_transforms.formats.records import BadInput, excerpt

BEGIN = re.compile(r"\s*#\s*begin[ _]+document\b[ :]*(.*)", re.IGNORECASE)
END = re.compile(r"\s*#\s*end[ _]+document\b", re.IGNORECASE)
EMPTY_CELLS = frozenset(["", "-", "_", "*"])

_LABEL = r"[0-9]+(?![^\W_])|[^\W_][^\s()|*]{0,80}(?<=[0-9])"
BRACKET = re.compile(rf"\(({_LABEL})(\))?|({_LABEL})\)")
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")  # CoNLL-U's multiword ranges and empty nodes
_SAMPLE_LINES = 200


@dataclass
class Row:
    line: int  # index into the document's lines
    columns: list[str]


@dataclass
class Table:
    """A document's token lines."""

    word_column: int
    rows: list[Row] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)

    def column(self, index: int) -> list[str]:
        """A column other than the last, which is for the chains; "" where a row is too short."""
        return [row.columns[index] if index < len(row.columns) - 1 else "" for row in self.rows]

    def chain_cells(self) -> list[str] | None:
        """The last column, or None where it plainly holds something other than chains."""
        cells = [
            row.columns[-1] if len(row.columns) > self.word_column + 1 else "" for row in self.rows
        ]
        filled = [cell for cell in cells if cell not in EMPTY_CELLS]
        if filled and not any(BRACKET.search(cell) for cell in filled):
            return None
        return cells


def read_table(lines: Sequence[str], first_line: int = 1) -> Table:
    """Sort a document's lines into tokens, sentence breaks, comments and strays."""
    split = [_split_columns(line) for line in lines]
    table = Table(_word_column(split))
    number_column = table.word_column - 1
    widths = {len(columns) for columns in split if columns and columns[0][0] != "#"}
    previous_number = None
    starts_sentence = True
    for index, columns in enumerate(split):
        if not columns:
            starts_sentence = True
        elif _is_comment(columns, table.word_column, widths):
            continue
        elif not _fits(columns, table.word_column):
            _check_stray(columns, table, first_line + index)
            if not _NOT_A_WORD.fullmatch(columns[0]):
                table.strays.append(index)
        else:
            number = int(columns[number_column]) if number_column >= 0 else None
            restarts = number in (0, 1) and (previous_number or 0) > (number or 0)
            if starts_sentence or restarts:
                table.sentence_starts.append(len(table.rows))
            table.rows.append(Row(index, columns))
            previous_number, starts_sentence = number, False
    return table


def _split_columns(line: str) -> list[str]:
    if "\t" not in line.strip():
        return line.split()
    columns = [column.strip() for column in line.lstrip().split("\t")]
    if not columns[-1]:
        # LitBank's empty last field is a column; tabs after a bracket are only padding.
        while not columns[-1]:
            columns.pop()
        if not BRACKET.search(columns[-1]):
            columns.append("")
    return columns


def _is_comment(columns: list[str], word_column: int, widths: set[int]) -> bool:
    """Where the word comes first, "#" or "#MeToo" is one if its line is like the other tokens'."""
    if not columns[0].startswith("#"):
        return False
    is_like_tokens = len(columns) in (widths or {2}) and _fits(columns, word_column)
    line = " ".join(columns)
    return not is_like_tokens or word_column > 0 or bool(BEGIN.match(line) or END.match(line))


def is_chain_cell(cell: str) -> bool:
    return not BRACKET.sub("", cell).strip("|_-*")


def _is_number(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10


def _fits(columns: list[str], word_column: int) -> bool:
    if word_column == 0:
        return len(columns) >= 2 and is_chain_cell(columns[-1])
    if len(columns) <= word_column or not _is_number(columns[word_column - 1]):
        return False
    return word_column != 3 or _is_number(columns[1])


def _word_column(split: list[list[str]]) -> int:
    """The word follows a document, part and word number (3), some of them (2, 1), or none."""
    candidates = [columns for columns in split if columns and not columns[0].startswith("#")]
    votes: Counter[int] = Counter()
    for columns in candidates[:_SAMPLE_LINES]:
        layouts = (3, 1, 2, 0) if len(columns) > 4 else (1, 3, 2, 0)
        for word_column in layouts:
            if _fits(columns, word_column) and len(columns) > word_column + 1:
                votes[word_column] += 1
                break
    if votes:
        return votes.most_common(1)[0][0]
    return 1 if candidates and _fits(candidates[0], 1) else 3


def _check_stray(columns: list[str], table: Table, number: int) -> None:
    """Refuse a damaged token line: skipping it would shift every later mention."""
    if _NOT_A_WORD.fullmatch(columns[0]) or not table.rows:
        return
    previous = table.rows[-1].columns
    names_document = table.word_column > 1 and columns[0] == previous[0] and len(columns) > 1
    has_brackets = len(columns) == len(previous) and BRACKET.fullmatch(columns[-1])
    if names_document or has_brackets:
        raise BadInput(
            f"the token line {excerpt(' '.join(columns))} lacks its word or word number: "
            "correct it",
            number,
        )
