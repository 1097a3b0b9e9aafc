"""A Word document's paragraphs in order, those of tables too, with tracked changes accepted."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from docx.opc.package import OpcPackage
from docx.oxml.ns import qn

from coref_transforms.formats.extractors.packages import open_package
from coref_transforms.formats.extractors.paragraphs import join_paragraphs, tidy
from coref_transforms.formats.records import BadInput
from schemas.document import Document

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Word wraps an encrypted document in
_PARAGRAPH, _RUN, _TEXT_BOX, _CONTROL = map(qn, ("w:p", "w:r", "w:txbxContent", "w:sdt"))
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_LEFT_OUT = frozenset([qn("w:del"), qn("w:moveFrom"), qn("w:rt"), _FALLBACK])
_WORDS, _VALUE = qn("w:t"), qn("w:val")
_CHARACTERS = {qn("w:noBreakHyphen"): "-"} | {
    qn(f"w:{name}"): character
    for names, character in ((("tab", "ptab"), " "), (("br", "cr"), "\n"))
    for name in names
}
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_GALLERY = "/".join(map(qn, ("w:sdtPr", "w:docPartObj", "w:docPartGallery")))


def extract(data: bytes, encoding: str | None) -> Document:
    if data.startswith(_COMPOUND_FILE):
        raise BadInput(
            "the file is encrypted, or in Word's old format: save it as DOCX without a password"
        )
    open_package(data)
    package = OpcPackage.open(io.BytesIO(data))
    part: Any = package.main_document_part
    if "wordprocessingml" not in part.content_type:
        raise BadInput("this is no Word document: save it as DOCX, PDF or CSV")
    return Document("", join_paragraphs(_paragraphs(part.element.body)))


def _paragraphs(container: Any) -> Iterator[str]:
    for child in container:
        if child.tag == _PARAGRAPH:
            boxes: list[Any] = []
            yield tidy("".join(_pieces(child, boxes)))
            for box in boxes:
                yield from _paragraphs(box)
        elif child.tag not in _LEFT_OUT and not _is_contents(child):
            yield from _paragraphs(child)


def _pieces(element: Any, boxes: list[Any], is_run: bool = False) -> Iterator[str]:
    """A paragraph's text. The text boxes that it anchors are put aside."""
    for child in element:
        tag = child.tag
        if tag == _WORDS:
            yield child.text or ""
        elif tag == _TEXT_BOX:
            boxes.append(child)
        elif is_run and tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif len(child) and tag not in _LEFT_OUT and not (tag == _RUN and _is_hidden(child)):
            yield from _pieces(child, boxes, tag == _RUN)


def _is_hidden(run: Any) -> bool:
    mark = run.find(_HIDDEN)
    return mark is not None and mark.get(_VALUE) not in ("0", "false", "off")


def _is_contents(element: Any) -> bool:
    gallery = element.find(_GALLERY) if element.tag == _CONTROL else None
    return gallery is not None and gallery.get(_VALUE) == "Table of Contents"
