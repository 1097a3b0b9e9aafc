"""Reading CoNLL-2012 and its relatives: a token a line, with the chains in the last column."""

from __future__ import annotations

import re

from coref_transforms.formats.conll_columns import BEGIN, BRACKET, EMPTY_CELLS, Table, read_table
from coref_transforms.formats.conllu import DEPREL, FEATS, HEAD, UPOS, XPOS, numbered_heads
from coref_transforms.formats.constituents import dependencies
from coref_transforms.formats.ids import conll_id, genre_metadata
from coref_transforms.formats.records import BadInput, RawRecord, excerpt, mostly_strays
from coref_transforms.formats.spacing import join_words, unescape_words
from coref_transforms.formats.trees import penn_tag
from schemas.document import Document, Gold, Original, Span, Syntax, Tokens

_TAG, _PARSE, _SPEAKER, _NAMED_ENTITY = 4, 5, 9, 10
_NAMED_ENTITY_CELL = re.compile(r"(?:\(([^()*]+))?\*?(\))?")


def parse_conll(raw: RawRecord) -> Document:
    """One document, or one part of one: the lines from `#begin document` to its end."""
    lines = raw.content.split("\n")
    header = next(filter(None, map(BEGIN.match, lines)), None)
    document_id = conll_id(header[1] if header else "", raw.default_id)
    table = read_table(lines, raw.number)
    if len(table.strays) > len(table.rows):
        raise mostly_strays(lines[table.strays[0]], raw.number + table.strays[0])
    words = unescape_words([row.columns[table.word_column] or "_" for row in table.rows])
    text, offsets = join_words(words, table.sentence_starts)
    tokens = Tokens(words, offsets, table.sentence_starts)
    if table.word_column == 3:
        speakers = ["" if cell in EMPTY_CELLS else cell for cell in table.column(_SPEAKER)]
        tokens.speakers = speakers if any(speakers) else None
        tokens.syntax = _syntax_of_parse_bits(table, words)
        tokens.named_entities = _named_entities(table.column(_NAMED_ENTITY))
    elif table.word_column == 1:
        tokens.syntax = _syntax_of_dependency_columns(table)
    return Document(
        document_id,
        text,
        tokens,
        gold=_gold(table, raw.number),
        metadata=genre_metadata(document_id),
        original=Original("conll", raw.content),
        warnings=["stray_line_skipped"] * len(table.strays),
    )


def _gold(table: Table, first_line: int) -> Gold | None:
    """The chains. As in the reference scorer, a cell's brackets open before any closes."""
    cells = table.chain_cells()
    if cells is None:
        return None
    chains: dict[str, set[Span]] = {}
    open_starts: dict[str, list[int]] = {}
    for token, cell in enumerate(cells):
        if cell in EMPTY_CELLS:
            continue
        line = first_line + table.rows[token].line
        if BRACKET.sub("", cell).strip("|_- "):
            raise BadInput(
                f"the last column holds {excerpt(cell)}: write brackets such as (7|8), or -", line
            )
        brackets = BRACKET.findall(cell)
        for label, is_one_word, _ in brackets:
            if is_one_word:
                chains.setdefault(label, set()).add((token, token + 1))
        for label, is_one_word, _ in brackets:
            if label and not is_one_word:
                chains.setdefault(label, set())
                open_starts.setdefault(label, []).append(token)
        for _, _, label in brackets:
            if label and not open_starts.get(label):
                raise BadInput(
                    f"entity {label} closes here but is not open: correct the brackets", line
                )
            if label:
                chains[label].add((open_starts[label].pop(), token + 1))
    for label, starts in open_starts.items():
        if starts:
            raise BadInput(
                f"entity {label} opens here and never closes: correct the brackets",
                first_line + table.rows[starts[-1]].line,
            )
    return Gold([sorted(spans) for spans in chains.values()])


def _sentences(table: Table) -> list[slice]:
    ends = [*table.sentence_starts[1:], len(table.rows)]
    return [slice(start, end) for start, end in zip(table.sentence_starts, ends, strict=False)]


def _syntax_of_parse_bits(table: Table, words: list[str]) -> Syntax | None:
    tags, bits = table.column(_TAG), table.column(_PARSE)
    syntax = Syntax(["" if tag in ("-", "_", "XX") else tag for tag in tags], [], [])
    if not any(syntax.tags):
        return None
    for sentence in _sentences(table):
        arcs = dependencies(words[sentence], tags[sentence], bits[sentence])
        if arcs is None:
            return None
        syntax.heads += [head + sentence.start if head >= 0 else -1 for head in arcs[0]]
        syntax.relations += arcs[1]
    return syntax


def _syntax_of_dependency_columns(table: Table) -> Syntax | None:
    """The syntax of a file that adds its chains to the columns of CoNLL-U."""
    cells = table.column(HEAD)
    all_heads: list[int] = []
    for sentence in _sentences(table):
        heads = numbered_heads(cells[sentence])
        if heads is None:
            return None
        all_heads += [head + sentence.start if head >= 0 else -1 for head in heads]
    tags = list(map(penn_tag, table.column(XPOS), table.column(UPOS), table.column(FEATS)))
    return Syntax(tags, all_heads, table.column(DEPREL)) if all_heads else None


def _named_entities(cells: list[str]) -> dict[Span, str]:
    entities: dict[Span, str] = {}
    opened: list[tuple[int, str]] = []
    for token, cell in enumerate(cells):
        found = _NAMED_ENTITY_CELL.fullmatch(cell)
        if found and found[1]:
            opened.append((token, found[1]))
        if found and found[2] and opened:
            start, label = opened.pop()
            entities[start, token + 1] = label
    return entities
