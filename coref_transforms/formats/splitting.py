"""Cutting CoNLL and CoNLL-U files into documents, without parsing them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from coref_transforms.formats.conll_columns import BEGIN, END
from coref_transforms.formats.conllu import ENTITY_HEADER, NEWDOC
from coref_transforms.formats.records import MAX_RECORD_CHARACTERS, BadInput, RawRecord


class _Block:
    """The lines gathered for one document."""

    def __init__(self, first_line: int) -> None:
        self.first_line = first_line
        self.lines: list[str] = []
        self.characters = 0
        self.has_header = False

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.characters += len(line)
        if self.characters > MAX_RECORD_CHARACTERS:
            raise BadInput(
                f"the document is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters "
                "of columns: divide it with document headers",
                self.first_line,
            )

    def has_tokens(self) -> bool:
        """Whether a line has a number among its columns, which a title or remark lacks."""
        return any(_may_be_token(line) for line in self.lines)

    def record(self, name: str, count: int, header: str = "") -> RawRecord:
        default_id = name if count == 1 else f"{name}:{count}"
        return RawRecord("".join(self.lines), self.first_line, default_id, header)


def _may_be_token(line: str) -> bool:
    columns = line.split()
    if len(columns) < 2 or columns[0].startswith("#"):
        return False
    return (
        "\t" in line.strip()
        or columns[0].isdecimal()
        or columns[-1] in ("-", "_")
        or (len(columns) > 3 and columns[1].isdecimal() and columns[2].isdecimal())
    )


def split_conllu(lines: Iterable[str], name: str) -> Iterator[RawRecord]:
    """A record for each `# newdoc`, or one for a file that has none."""
    block = _Block(1)
    count = 0
    header = ""  # a declaration holds for the rest of the file
    for number, line in enumerate(lines, 1):
        if "#" in line and NEWDOC.match(line.lstrip()):
            # The sentence's other comments may come before its `# newdoc`.
            leading = _take_leading_comments(block)
            if block.has_header or block.has_tokens():
                count += 1
                yield block.record(name, count, header)
                header = _last_declaration(block.lines) or header
                block = _Block(number - len(leading))
            block.lines += leading
            block.has_header = True
        block.add(line)
    if block.has_header or any(line.strip() and line[0] != "#" for line in block.lines):
        yield block.record(name, count + 1, header)


def _take_leading_comments(block: _Block) -> list[str]:
    start = len(block.lines)
    while start and block.lines[start - 1].startswith("#"):
        start -= 1
    leading = block.lines[start:]
    if any(NEWDOC.match(line) for line in leading):  # they are a document without words
        return []
    del block.lines[start:]
    return leading


def _last_declaration(lines: list[str]) -> str:
    found = [ENTITY_HEADER.match(line) for line in lines if line.startswith("#")]
    return next((match[1] for match in reversed(found) if match), "")


def split_conll(lines: Iterable[str], name: str) -> Iterator[RawRecord]:
    """A record for each `#begin document`, and for tokens that stand outside any."""
    block = _Block(1)
    count = 0
    for number, line in enumerate(lines, 1):
        is_comment = "#" in line
        if is_comment and BEGIN.match(line):
            if block.has_header or block.has_tokens():
                count += 1
                yield block.record(name, count)
                block = _Block(number)
            elif not any(earlier.startswith("#") for earlier in block.lines):
                block = _Block(number)
            block.has_header = True
        block.add(line)
        if is_comment and END.match(line) and (block.has_header or block.has_tokens()):
            count += 1
            yield block.record(name, count)
            block = _Block(number + 1)
    is_whole_file = count == 0 and any(line.strip() for line in block.lines)
    if block.has_header or block.has_tokens() or is_whole_file:
        yield block.record(name, count + 1)
