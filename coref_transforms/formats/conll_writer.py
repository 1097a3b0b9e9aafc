"""Writing CoNLL-2012 that the reference scorer accepts: tabs, and the chains in the last column."""

from __future__ import annotations

from collections.abc import Iterator

from coref_transforms.formats.brackets import brackets_by_token, one_line, sentence_ranges
from coref_transforms.formats.conll_columns import BEGIN, END, read_table
from coref_transforms.formats.ids import conll_name_and_part
from schemas.analysis import TAGS
from schemas.annotation import Annotation


def format_conll(annotation: Annotation) -> str:
    """A document that was read from CoNLL keeps its header, comments and other columns."""
    brackets = brackets_by_token(annotation, lambda chain, _: str(chain.id), lambda c: str(c.id))
    cells = ["|".join(brackets.get(token, "-")) for token in range(len(annotation.analysis.words))]
    name, part = conll_name_and_part(one_line(annotation.document.id))
    header = f"#begin document ({name}); part {part:03d}"
    original = annotation.document.original
    if original and original.format == "conll":
        given = original.lines.rstrip("\n").split("\n")
        header = next((line.strip() for line in given if BEGIN.match(line)), header)
        body = "\n".join(_kept_lines(given, cells))
    else:
        body = "\n".join(_new_lines(annotation, cells, _cell(name), part))
    return "\n".join([header, *filter(None, [body.strip("\n")]), "", "#end document\n"])


def _kept_lines(lines: list[str], cells: list[str]) -> Iterator[str]:
    table = read_table(lines)
    has_chains = table.chain_cells() is not None
    rows = {row.line: (row.columns, cell) for row, cell in zip(table.rows, cells, strict=True)}
    for number, line in enumerate(lines):
        if number in rows:
            columns, cell = rows[number]
            is_last_chains = has_chains and len(columns) > table.word_column + 1
            yield "\t".join([*(columns[:-1] if is_last_chains else columns), cell])
        elif number not in table.strays and not BEGIN.match(line) and not END.match(line):
            yield line if line.strip() else ""


def _new_lines(annotation: Annotation, cells: list[str], name: str, part: int) -> Iterator[str]:
    analysis = annotation.analysis
    speakers = [*map(_cell, analysis.speaker_names), "-"]
    name = name if name[0] != "#" else f"_{name}"
    for sentence in sentence_ranges(annotation):
        for number, token in enumerate(sentence):
            word, tag = _cell(analysis.words[token]), TAGS[analysis.tags[token]]
            speaker = speakers[analysis.speakers[token]]
            columns = [name, str(part), str(number), word, tag, "*", "-", "-", "-", speaker, "*"]
            yield "\t".join([*columns, cells[token]])
        yield ""


def _cell(text: str) -> str:
    return "_".join(one_line(text).split()) or "_"
