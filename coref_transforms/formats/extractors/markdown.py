"""Markdown stays as it was written. This finds its markup: all that a reader sees as no prose."""

from __future__ import annotations

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_inline

from coref_transforms.formats import records
from coref_transforms.formats.decoding import decode
from schemas.document import Document, Markup

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=[\w\"'#\[-][^\n]*[:=\]]|#).*?\n(\1|\.\.\.)[ \t]*(?=\r?\n|$)", re.S
)
_MAY_HAVE_MARKUP = re.compile(r"[\\`*_~\[<&]")
_HTML_CODE = r"<(pre|code|kbd|samp|tt|script|style)\b[^<>]*>(.*?)(?:</\1>|\Z)"
_HTML_BLOCK = re.compile(rf"{_HTML_CODE}|<!--.*?(?:-->|\Z)|<[^<>]*>|&#?\w+;", re.S | re.I)
_INLINE_HTML_CODE = re.compile(_HTML_CODE, re.S | re.I)
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[^\s<>()\[\]`*]*[\w/]")
_PARAGRAPH = "\n\n"


def extract(data: bytes, encoding: str | None) -> Document:
    text, warnings = decode(data, encoding)
    if len(text) > records.MAX_DOCUMENT_CHARACTERS:
        raise records.too_long()
    return Document("", text, warnings=warnings, markup=find_markup(text))


def find_markup(text: str) -> list[Markup]:
    markup: list[Markup] = []
    position = 0
    for block in _blocks(text):
        gap_reads_as = _PARAGRAPH if position else ""
        for start, end, inner in block:
            gap = text[position:start]
            if gap.strip() or gap.count("\n") < gap_reads_as.count("\n"):
                markup.append(Markup(position, start, gap_reads_as))
            markup += inner
            position, gap_reads_as = end, "\n"
    if text[position:].strip():
        markup.append(Markup(position, len(text), ""))
    return markup


_Line = tuple[int, int, list[Markup]]
"""The range of a line's content, after any "#", ">" or bullet, and the markup within it."""


def _blocks(text: str) -> Iterator[list[_Line]]:
    """Each paragraph, heading or cell. The parser gives its lines' numbers and its content."""
    skipped = found.end() if (found := _FRONT_MATTER.match(text)) else 0
    lines = [line.span() for line in _LINE.finditer(text, skipped)]
    parser, references = _parser(), dict[str, Any]()
    position = skipped
    for token in parser.parse(text[skipped:], references):
        if token.type not in ("inline", "html_block") or not token.map:
            continue
        in_content, in_text, length = [], [], 0
        for number, line in enumerate(token.content.split("\n"), token.map[0]):
            if words := line.strip():
                first, last = lines[number]
                start = text.find(words, max(position, first), last)
                if start < 0:  # as in a cell with an escaped bar; it counts as markup
                    break
                position = start + len(words)
                in_content.append(length + line.index(words))
                in_text.append((start, position))
            length += len(line) + 1
        inner = _in_html if token.type == "html_block" else _in_paragraph
        yield _placed(inner(token.content, references), in_content, in_text)


def _placed(
    markup: list[Markup], in_content: list[int], in_text: list[tuple[int, int]]
) -> list[_Line]:
    """Move markup from a block's content to the text, cut at the ends of lines."""
    lines: list[_Line] = [(start, end, []) for start, end in in_text]
    for start, end, reads_as in markup:
        is_as_written = len(reads_as) == end - start
        for number in range(max(0, bisect_right(in_content, start) - 1), len(lines)):
            if in_content[number] >= end:
                break
            first, last, own = lines[number]
            shift = first - in_content[number]
            a, b = max(start + shift, own[-1].end if own else first), min(end + shift, last)
            if a < b and is_as_written:
                own.append(Markup(a, b, reads_as[a - shift - start : b - shift - start]))
            elif a < b:
                own.append(Markup(a, b, reads_as))
    return lines


def _in_html(content: str, references: dict[str, Any]) -> list[Markup]:
    return [
        Markup(*found.span(), html.unescape(found[0]) if found[0][0] == "&" else _tag(found[0]))
        for found in _HTML_BLOCK.finditer(content)
    ]


def _tag(tag: str) -> str:
    if re.match(r"</?(p|div|li|t[dh]|h[1-6]|summary|pre)\b", tag, re.IGNORECASE):
        return _PARAGRAPH
    return "\n" if tag.lower().startswith("<br") else ""


def _in_paragraph(content: str, references: dict[str, Any]) -> list[Markup]:
    markup = [Markup(*found.span(), found[0]) for found in _ADDRESS.finditer(content)]
    if _MAY_HAVE_MARKUP.search(content):
        notes = _Notes(content)
        _parser().inline.parse(content, _parser(), references | {"notes": notes}, [])
        # A run of "*" is emphasis only if it found its partner, and then it has lost its content.
        markup += [Markup(a, b, "") for a, b, token in notes.delimiters if not token.content]
        markup += notes.markup
    kept: list[Markup] = []
    for each in sorted(markup, key=lambda each: (each.start, -each.end)):
        if each.start < each.end and (not kept or each.start >= kept[-1].end):
            kept.append(each)
    return kept


class _Notes:
    """Where the parser's inline rules matched. Its tokens have no positions of their own."""

    def __init__(self, content: str) -> None:
        self.content = content
        self.markup: list[Markup] = []
        self.delimiters: list[tuple[int, int, Any]] = []

    def add(self, rule: str, state: Any, start: int, tokens: list[Any]) -> None:
        end, last = state.pos, tokens[-1] if tokens else None
        if rule in ("emphasis", "strikethrough"):
            for token in reversed(tokens):
                if end > start:
                    self.delimiters.append((end - len(token.content), end, token))
                    end -= len(token.content)
        elif rule == "link":
            label_end = state.md.helpers.parseLinkLabel(state, start, True)
            self.markup += [Markup(start, start + 1, ""), Markup(label_end, end, "")]
        elif rule == "autolink":
            self._add_code(start, start + 1, end - 1, end)
        elif rule == "backticks" and last and last.type == "code_inline":
            self._add_code(start, start + len(last.markup), end - len(last.markup), end)
        elif rule == "html_inline" and (code := _INLINE_HTML_CODE.match(self.content, start)):
            self._add_code(start, *code.span(2), code.end())
        elif rule == "html_inline":
            self.markup.append(Markup(start, end, _tag(self.content[start:end])))
        elif rule == "escape" and last and (last.type == "hardbreak" or len(last.content) == 1):
            self.markup.append(Markup(start, start + 1, ""))
        elif rule in ("entity", "image") and last:
            self.markup.append(Markup(start, end, last.content if rule == "entity" else ""))

    def _add_code(self, start: int, inner_start: int, inner_end: int, end: int) -> None:
        """The model reads inline code, or the sentence would have a hole."""
        inner = Markup(inner_start, inner_end, self.content[inner_start:inner_end])
        self.markup += [Markup(start, inner_start, ""), inner, Markup(inner_end, end, "")]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.core.ruler.disable(["inline", "text_join"])
    parser.inline.ruler2.disable("fragments_join")
    rules: dict[str, Any] = {
        "backticks": rules_inline.backtick,
        "emphasis": rules_inline.emphasis.tokenize,
        "strikethrough": rules_inline.strikethrough.tokenize,
    }
    for name in ("escape", "link", "image", "autolink", "html_inline", "entity"):
        rules[name] = getattr(rules_inline, name)
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _noting(name, rule))
    return parser


def _noting(name: str, rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    def noting(state: Any, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        has_matched = rule(state, silent)
        # An image's description is parsed apart, as a text of its own.
        if has_matched and not silent and state.src is state.env["notes"].content:
            state.env["notes"].add(name, state, start, state.tokens[count:])
        return has_matched

    return noting
