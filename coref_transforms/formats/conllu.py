"""Reading CoNLL-U, with CorefUD's mentions in the MISC column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from coref_transforms.formats.corefud import DEFAULT_FIELDS, EntityReader
from coref_transforms.formats.records import BadInput, RawRecord, excerpt, mostly_strays
from coref_transforms.formats.trees import is_forest, penn_tag
from schemas.document import Document, Original, Span, Syntax, Tokens

NEWDOC = re.compile(r"#\s*newdoc\b\s*(?:id\b\s*)?=?\s*(.*?)\s*$", re.IGNORECASE)
ENTITY_HEADER = re.compile(r"#\s*global\.Entity\s*=\s*(\S*)")
NODE_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
# CoNLL-U has no empty sentences. udapi writes and reads this node in place of one.
NO_WORDS = "1\t_\t_\t_\t_\t_\t0\t_\t_\tEmpty=Yes"


@dataclass
class Sentence:
    """A block of lines. Numbers are indices into the document's lines."""

    comments: list[int] = field(default_factory=list)
    nodes: list[tuple[int, list[str]]] = field(default_factory=list)  # with the ten columns
    strays: list[int] = field(default_factory=list)


def split_sentences(lines: Iterable[str], first_line: int = 1) -> Iterator[Sentence]:
    """Group a document's lines. Comments that no word follows come last, without nodes."""
    sentence = Sentence()
    word_count = 0
    ended = False
    for index, line in enumerate(lines):
        line = line.strip()
        if not line:
            ended = bool(sentence.nodes)
            continue
        columns = None if line[0] == "#" else _node_columns(line, first_line + index)
        if columns is None and line[0] != "#":
            sentence.strays.append(index)
            continue
        # Numbering, not blank lines, is what spreadsheets and editors leave intact.
        restarts = columns is not None and word_count > 0 and columns[ID].split("-")[0] == "1"
        continues = columns is not None and columns[ID].split("-")[0] == str(word_count + 1)
        if restarts or (ended and not continues):
            yield sentence
            sentence, word_count = Sentence(), 0
        ended = False
        if columns is None:
            ended = bool(sentence.nodes)
            if ended and word_count:
                yield sentence
                sentence, word_count, ended = Sentence(), 0, False
            sentence.comments.append(index)
        else:
            sentence.nodes.append((index, columns))
            word_count += columns[ID].isdigit()
    yield sentence


def is_placeholder(nodes: list[tuple[int, list[str]]]) -> bool:
    return len(nodes) == 1 and nodes[0][1][MISC] == "Empty=Yes"


def _node_columns(line: str, number: int) -> list[str] | None:
    """The ten columns of a node, or None for a line that is plainly no node."""
    columns = line.split("\t")
    if len(columns) < 9:
        columns = line.split(None, 9)
    elif " " in line:
        columns = [column.strip() for column in columns]
    if not NODE_ID.fullmatch(columns[ID]):
        if len(columns) == 10 and "\t" in line and columns[HEAD].isdigit():
            raise BadInput(f"the word number is {excerpt(columns[ID])}: correct it", number)
        return None
    if len(columns) == 9 and "\t" in line:
        columns.append("_")  # an empty MISC loses its tab to editors
    if len(columns) == 1:
        return None
    if len(columns) != 10:
        raise BadInput(
            f"a CoNLL-U word needs 10 columns, but this one has {len(columns)}: correct the line, "
            "or pass --input-format conll if the last column holds the chains",
            number,
        )
    return columns


def parse_conllu(raw: RawRecord) -> Document:
    """One document: the lines from a `# newdoc` to the next."""
    lines = raw.content.split("\n")
    builder = _DocumentBuilder(raw)
    strays: list[int] = []
    for sentence in split_sentences(lines, raw.number):
        strays += sentence.strays
        builder.add_sentence([lines[index].strip() for index in sentence.comments], sentence.nodes)
    if len(strays) > len(builder.words):
        raise mostly_strays(lines[strays[0]], raw.number + strays[0])
    builder.warnings += ["stray_line_skipped"] * len(strays)
    return builder.finish()


class _DocumentBuilder:
    def __init__(self, raw: RawRecord) -> None:
        self.raw = raw
        self.id = raw.default_id
        self.metadata: dict[str, str] = {}
        self.warnings: list[str] = []
        self.entities = EntityReader(raw.header or DEFAULT_FIELDS, self.warnings)
        self.has_entities = bool(raw.header)
        self.pieces: list[str] = []
        self.length = 0
        self.gap = ""  # what goes before the next word
        self.words: list[str] = []
        self.offsets: list[Span] = []
        self.sentence_starts: list[int] = []
        self.speakers: list[str] = []
        self.syntax = Syntax([], [], [])
        self.has_trees = True

    def add_sentence(self, comments: list[str], nodes: list[tuple[int, list[str]]]) -> None:
        speaker = self._read_comments(comments)
        if is_placeholder(nodes):
            return
        start = len(self.words)
        rows: list[list[str]] = []
        joined_until = 0  # the last word of the multiword token in hand
        for position, (index, columns) in enumerate(nodes):
            number = self.raw.number + index
            node_id = columns[ID]
            is_word = node_id.isdigit()
            if is_word:
                if int(node_id) != len(rows) + 1:
                    raise BadInput(
                        f"word {node_id} stands where word {len(rows) + 1} should: "
                        "restore the missing line or renumber the sentence",
                        number,
                    )
                rows.append(columns)
                if len(rows) > joined_until:
                    self._add_token(columns, [columns[FORM]])
            elif "-" in node_id:
                joined_until = int(node_id.split("-")[1])
                self._add_token(columns, _covered_words(nodes, position, len(rows), joined_until))
                continue
            self.has_entities |= self.entities.add_node(
                columns[MISC], start + len(rows) - is_word, is_word, number
            )
        if rows:
            self.sentence_starts.append(start)
            self.words += [row[FORM] for row in rows]
            self.speakers += [speaker] * len(rows)
            self._add_syntax(rows, start)
            self.gap = self.gap or " "
        if len(self.offsets) != len(self.words):
            raise BadInput(
                "this sentence's multiword ranges do not match its words: correct the ranges",
                self.raw.number + nodes[0][0],
            )

    def _read_comments(self, comments: list[str]) -> str:
        """Take in what the comments say about the document, and return the speaker."""
        speaker = ""
        for comment in comments:
            key, _, value = (part.strip() for part in comment[1:].partition("="))
            if key == "speaker":
                speaker = value
            elif key.startswith("meta::"):
                self.metadata[key.removeprefix("meta::")] = value
            elif key in ("newpar", "newpar id") and self.words:
                self.gap = "\n\n"
            elif header := ENTITY_HEADER.match(comment):
                self.entities.declare(header[1])
                self.has_entities = True
            elif newdoc := NEWDOC.match(comment):
                self.id = newdoc[1] or self.id
        return speaker

    def _add_token(self, columns: list[str], words: list[str]) -> None:
        """Add a token of the text, which one word or several make up."""
        form, misc = columns[FORM], columns[MISC]
        if "NewPar=Yes" in misc and self.pieces:
            self.gap = "\n\n"
        start = self.length + len(self.gap)
        self.pieces += (self.gap, form)
        self.length = start + len(form)
        self.gap = "" if "SpaceAfter=No" in misc else " "
        if "".join(words) != form:  # as French "des" stands for "de les"
            self.offsets += [(start, self.length)] * len(words)
            return
        for word in words:
            self.offsets.append((start, start + len(word)))
            start += len(word)

    def _add_syntax(self, rows: list[list[str]], start: int) -> None:
        heads = numbered_heads([row[HEAD] for row in rows])
        if heads is None:
            self.has_trees = False
            return
        self.syntax.heads += [head + start if head >= 0 else -1 for head in heads]
        self.syntax.tags += [penn_tag(row[XPOS], row[UPOS], row[FEATS]) for row in rows]
        self.syntax.relations += ["" if row[DEPREL] == "_" else row[DEPREL] for row in rows]

    def finish(self) -> Document:
        tokens = Tokens(
            self.words,
            self.offsets,
            self.sentence_starts,
            speakers=self.speakers if any(self.speakers) else None,
            syntax=self.syntax if self.has_trees and self.words else None,
        )
        return Document(
            self.id,
            "".join(self.pieces),
            tokens,
            gold=self.entities.finish() if self.has_entities else None,
            metadata=dict(self.metadata),
            original=Original("conllu", self.raw.content),
            warnings=self.warnings,
        )


def numbered_heads(cells: list[str]) -> list[int] | None:
    """A sentence's HEAD column counted from 0, or None unless it makes a tree."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return None
    heads = [int(cell) - 1 for cell in cells]
    return heads if is_forest(heads) else None


def _covered_words(
    nodes: list[tuple[int, list[str]]], position: int, words_before: int, last: int
) -> list[str]:
    words: list[str] = []
    for index in range(position + 1, len(nodes)):
        if words_before + len(words) >= last:
            break
        columns = nodes[index][1]
        if columns[ID].isdigit():
            words.append(columns[FORM])
    return words
