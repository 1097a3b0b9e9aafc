"""An EPUB's chapters in reading order, without its cover, title page and table of contents."""

from __future__ import annotations

import posixpath
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from coref_transforms.formats import records
from coref_transforms.formats.extractors.html import all_paragraphs, decode_page, parse
from coref_transforms.formats.extractors.packages import open_package
from coref_transforms.formats.extractors.paragraphs import join_paragraphs
from coref_transforms.formats.records import BadInput
from schemas.document import Document

_LOCKS = "META-INF/encryption.xml"
_NO_CHAPTER = ("cover", "title-page", "toc")
_MARKED_AS_NONE = ", ".join(
    f'[epub\\:type~="{name}"]' for name in ("titlepage", "cover", "toc", "noteref", "pagebreak")
)


def extract(data: bytes, encoding: str | None) -> Document:
    book = open_package(data)
    root = _xml(book, "META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    description = _xml(book, root)
    locked = _locked(book)
    document = Document("", "", origin={"chapters": []})
    chapters, length = [], 0
    for path in _chapter_paths(description, posixpath.dirname(root)):
        if path in locked:
            raise BadInput("the book is encrypted (DRM): give a copy that is not")
        source, warnings = decode_page(_read(book, path), None)
        tree = parse(source)
        for node in reversed(tree.css(_MARKED_AS_NONE)):
            node.decompose()
        if text := join_paragraphs(all_paragraphs(tree)):
            chapters.append(text)
            document.origin["chapters"].append(
                {"member": path, "start": length, "end": length + len(text)}
            )
            length += len(text) + 2
        if length > records.MAX_DOCUMENT_CHARACTERS:
            raise records.too_long()
        document.warnings = warnings or document.warnings
    document.text = "\n\n".join(chapters)
    for name, tag in (("title", "title"), ("author", "creator")):
        if value := description.findtext(f".//{{*}}{tag}"):
            document.metadata[name] = value.strip()
    return document


def _read(book: ZipFile, path: str) -> bytes:
    if path not in book.NameToInfo:
        raise BadInput(f"the book is damaged: it lacks {path!r}. Copy it again")
    if book.getinfo(path).file_size > records.MAX_PAGE_BYTES:
        raise records.too_large(records.MAX_PAGE_BYTES)
    return book.read(path)


def _xml(book: ZipFile, path: str) -> ElementTree.Element:
    return ElementTree.fromstring(_read(book, path))


def _locked(book: ZipFile) -> set[str]:
    """Fonts are often listed here too, which does no harm."""
    references = (
        _xml(book, _LOCKS).findall(".//{*}CipherReference") if _LOCKS in book.NameToInfo else []
    )
    return {unquote(each.get("URI", "")) for each in references}


def _chapter_paths(description: ElementTree.Element, folder: str) -> list[str]:
    items = {item.get("id"): item for item in description.findall(".//{*}item")}
    # A guide that points into a file, and not at it, leaves the rest of that file a chapter.
    guide = description.findall(".//{*}reference")
    others = {each.get("href") for each in guide if each.get("type") in _NO_CHAPTER}
    spine = [items[each.get("idref")] for each in description.findall(".//{*}itemref")]
    pages = [
        item.attrib["href"]
        for item in spine
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    ]
    chapters = [page for page in pages if page not in others] or pages
    return [posixpath.normpath(posixpath.join(folder, unquote(page))) for page in chapters]
