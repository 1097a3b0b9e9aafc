"""A PDF's text: PDFium gives each page's lines and their places, and these become paragraphs."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from coref_transforms.formats import records
from coref_transforms.formats.extractors.paragraphs import tidy
from coref_transforms.formats.extractors.pdf_flow import flow
from coref_transforms.formats.extractors.pdf_layout import (
    Line,
    Page,
    drop_running_heads,
    in_reading_order,
)
from coref_transforms.formats.records import BadInput
from schemas.document import Document

# PDFium puts one of these marks for a hyphen at a line's end, and no line end after it.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*(?:[\x02\ufffe]|(?<!\s))")
_SPELLED_OUT = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_LEAST_COLUMN_WORDS = 4


def extract(data: bytes, encoding: str | None) -> Document:
    # PDFium would give what is left of a file that is cut short, without a word.
    if b"%PDF-" in data[:1024] and b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
        raise BadInput("the PDF is cut short: copy it again")
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in _LOCKED:
            raise BadInput("the PDF is encrypted: save a copy without its password") from None
        raise
    pages, scans, length = [], 0, 0
    with closing(pdf):
        for number in range(len(pdf)):
            with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
                pages.append(_read_page(page, text))
                scans += not pages[-1].lines and pdfium.FPDFPage_CountObjects(page) > 0
            length += sum(len(line.text) for line in pages[-1].lines)
            if length > records.MAX_DOCUMENT_CHARACTERS:
                raise records.too_long()
    drop_running_heads(pages)
    content, ranges = flow([in_reading_order(page.lines) for page in pages])
    if not any(map(str.isalpha, content)):
        raise BadInput("the PDF holds no text, so it may be a scan: run OCR on it first")
    origin = {"pages": [{"page": n, "start": a, "end": b} for n, (a, b) in enumerate(ranges, 1)]}
    return Document("", content, origin=origin, warnings=["page_without_text"] * scans)


def _read_page(page: Any, text: Any) -> Page:
    handle, count = text.raw, text.count_chars()
    characters = text.get_text_range()
    if len(characters) != count:  # positions must count as PDFium does
        codes = (pdfium.FPDFText_GetUnicode(handle, index) for index in range(count))
        characters = "".join(chr(code if code < 0x110000 else 0xFFFD) for code in codes)
    by_turn: dict[int, list[re.Match[str]]] = {}
    amounts: Counter[int] = Counter()
    for found in _LINE.finditer(characters):
        turn = round(math.degrees(pdfium.FPDFText_GetCharAngle(handle, found.start())) / 30) % 12
        by_turn.setdefault(turn, []).append(found)
        amounts[turn] += len(found[0])
    lines: list[Line] = []
    bottom = top = 0.0
    for turn, amount in reversed(amounts.most_common()):
        # A few words that run another way are a stamp or a watermark.
        if amount > 0.1 * amounts.total():
            view = _View(handle, characters, round(turn / 3) % 4)
            lines[:0] = [line for found in by_turn[turn] for line in view.lines(*found.span())]
            _, bottom, _, top = view.upright(*page.get_bbox())
    return Page([line for line in lines if line.text], bottom, top)


class _View:
    """A page's characters, turned so that their lines run from left to right."""

    def __init__(self, handle: Any, characters: str, quarter_turns: int) -> None:
        self._handle, self._characters, self._quarter_turns = handle, characters, quarter_turns
        self._box = pdfium.FS_RECTF()

    def upright(self, left: float, bottom: float, right: float, top: float) -> tuple[float, ...]:
        for _ in range(self._quarter_turns):
            left, bottom, right, top = -top, left, -bottom, right
        return left, bottom, right, top

    def box(self, index: int) -> tuple[float, ...]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
        return self.upright(box.left, box.bottom, box.right, box.top)

    def lines(self, start: int, end: int) -> Iterator[Line]:
        """One line, or one for each column if the page was drawn straight across its columns."""
        for cut in [*self._gutters(start, end), end]:
            written = self._characters[start:cut].rstrip()
            stop = start + len(written)
            # The first or last character may be a raised mark, or a large initial.
            _, bottom, _, top = self.box(stop - len(written[len(written) // 2 :].lstrip()))
            whole = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            words = tidy(whole.translate(_SPELLED_OUT)) + "\xad" * written.endswith("\xad")
            yield Line(
                words, self.box(start)[0], bottom, self.box(stop - 1)[2], max(top, bottom + 1)
            )
            start = cut

    def _gutters(self, start: int, end: int) -> list[int]:
        """Where a word follows a gap far wider than a space, with phrases on both sides."""
        if pdfium.FPDFText_CountRects(self._handle, start, end - start) < 2:
            return []
        words = [
            found.span() for found in re.compile(r"\S+").finditer(self._characters, start, end)
        ]
        cuts, last = [], 0
        for number in range(_LEAST_COLUMN_WORDS, len(words) - _LEAST_COLUMN_WORDS + 1):
            left, bottom, _, top = self.box(words[number][0])
            is_wide = left - self.box(words[number - 1][1] - 1)[2] > 1.5 * (top - bottom)
            if is_wide and number - last >= _LEAST_COLUMN_WORDS:
                cuts.append(words[number][0])
                last = number
        return cuts
