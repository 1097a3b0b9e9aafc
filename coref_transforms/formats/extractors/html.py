"""A web page's main text, in paragraphs.

The page is cut into paragraphs at its block elements. Menus, banners and the like are known by
their tags, roles and class names, or by being mostly links. Of the rest, only `main` and its
articles are kept, where the page has them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from coref_transforms.formats.decoding import declared_encoding, decode
from coref_transforms.formats.extractors.paragraphs import join_paragraphs, tidy
from coref_transforms.formats.records import BadInput
from schemas.document import Document

_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main ol p pre "
    "section summary table td th tr ul".split()
)
_NO_TEXT = (
    "script style noscript template svg iframe object canvas audio video select button textarea "
    "label dialog noframes nav menu rt rp annotation title".split()
)
_UNSEEN = (
    '[hidden], [aria-hidden="true"], [style*="display:none" i], [style*="display: none" i], '
    '[role="navigation"], [role="menu"], [role="menubar"], [role="dialog"], [role="doc-noteref"], '
    '[role="doc-backlink"], [role="doc-pagebreak"], [role="doc-toc"], sup > a[href*="#"], '
    'a[href*="#"] > sup, .footnote-ref, .footnote-back, .headerlink, .mw-editsection, .pagenum, '
    ".sr-only, .visually-hidden, .screen-reader-text"
)
_FURNITURE = re.compile(
    r"(?<![a-z])(nav(bar|box|igation)?|menu|breadcrumbs?|side-?bar|footer|masthead|banner|toolbar"
    r"|share|sharing|social|ads?|advert(isement)?|promo|sponsored|newsletter|subscribe|signup|popup"
    r"|modal|pagination|pager|toc|skip|infobox|complementary|contentinfo|search)(?![a-z])"
)
_OTHER_TEXTS = re.compile(r"(?<![a-z])(comments|related|recommended|cookies?|consent)(?![a-z])")
# Blogs name an article's own element after its tags, and a wrapper after what lies beside it.
_DESCRIBING_CLASS = re.compile(r"(?<!\S)(tag|category|has|with|no)-\S+")
_CHARSET = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*\W?([\w-]+)", re.IGNORECASE)
_EMPTY_ELEMENT = re.compile(r"<(title|script|style|textarea|iframe|a|span|div)(\s[^<>]*)?/>")
_ANCHOR_SIGNS = ("#", "¶", "§")  # a heading's link to itself
_SPACE = str.maketrans("\n\r\f", "   ")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*$")
_KINDS = ("main", "article", "h1", "header", "furniture", "other")


@dataclass
class _Page:
    """Paragraphs, and the ranges of them that notable elements hold."""

    paragraphs: list[str] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)  # how many characters of each are links
    ranges: dict[str, list[range]] = field(default_factory=lambda: {name: [] for name in _KINDS})


def extract(data: bytes, encoding: str | None) -> Document:
    source, warnings = decode_page(data, encoding)
    tree = parse(source)
    title = tree.css_first("head > title")
    metadata = {"title": name} if title and (name := " ".join(title.text().split())) else {}
    page = _read(tree)
    if not page.paragraphs:
        raise BadInput("the page holds no text: if scripts draw it, save it from a browser")
    if re.search(r"<html\b", source, re.I) and not re.search(r"</(body|html)\s*>", source, re.I):
        warnings.append("page_may_be_cut_short")
    text = join_paragraphs(_main_paragraphs(page) or page.paragraphs)
    return Document("", text, metadata=metadata, warnings=warnings)


def decode_page(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    declared = _CHARSET.search(data, 0, 4096)
    encoding = encoding or declared_encoding(declared[1].decode() if declared else None)
    return decode(data, encoding, "replace")


def parse(source: str) -> LexborHTMLParser:
    """XHTML's <title/> would swallow the rest of the page."""
    return LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", source))


def all_paragraphs(tree: LexborHTMLParser) -> list[str]:
    """For a mail or a book's chapter, which has no furniture."""
    return _read(tree).paragraphs


def _read(tree: LexborHTMLParser) -> _Page:
    page = _Page()
    if tree.body is None:
        return page
    tree.strip_tags(_NO_TEXT)
    # Scripts hide a whole page until it has loaded, or while a dialog is open.
    unseen = {node.mem_id for node in tree.body.css(_UNSEEN) if not node.css_first("main, article")}
    pieces: list[str] = []
    linked = 0

    def end_paragraph() -> None:
        nonlocal linked
        if pieces and (paragraph := tidy("".join(pieces))):
            page.paragraphs.append(paragraph)
            page.linked.append(linked)
        pieces.clear()
        linked = 0

    # Without recursion, as a page may nest deeply: each open element, with its first paragraph.
    opened: list[tuple[Any, str, int]] = []
    links = preformatted = 0
    node = tree.body.first_child
    while node is not None or opened:
        if node is None:
            node, tag, first = opened.pop()
            links, preformatted = links - (tag == "a"), preformatted - (tag == "pre")
            if tag in _BLOCKS:
                end_paragraph()
                if first < len(page.paragraphs) and (kind := _kind(node, tag)):
                    page.ranges[kind].append(range(first, len(page.paragraphs)))
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            text = "" if links and text in _ANCHOR_SIGNS else text
            pieces.append(text if preformatted else text.translate(_SPACE))
            linked += len(text.strip()) if links else 0
        elif tag == "br":
            pieces.append("\n")
        elif node.mem_id not in unseen:
            if tag in _BLOCKS:
                end_paragraph()
            if tag == "a" and "href" not in node.attrs:
                tag = "anchor"
            links, preformatted = links + (tag == "a"), preformatted + (tag == "pre")
            opened.append((node, tag, len(page.paragraphs)))
            node = node.first_child
            continue
        node = node.next
    end_paragraph()
    return page


def _kind(node: Any, tag: str) -> str | None:
    attributes = node.attributes
    if tag == "main" or attributes.get("role") == "main":
        return "main"
    if tag in ("h1", "header"):
        return tag
    if tag in ("aside", "footer", "form"):
        return "furniture"
    names = " ".join(attributes.get(name) or "" for name in ("class", "id", "role"))
    names = _DESCRIBING_CLASS.sub("", names.lower())
    if tag == "article" or attributes.get("itemprop") == "articleBody":
        return "other" if "comment" in names.split() else "article"
    # An id is often made from a heading, as in "related-work" or "the-social-contract".
    if tag == "section" or tag[0] == "h":
        names = names if attributes.get("id") == "comments" else attributes.get("class") or ""
    if _OTHER_TEXTS.search(names):
        return "other"
    is_banner = re.search(r"(?<!\S)((site|page|top|global)[-_]?)?header(?!\S)", names)
    return "header" if is_banner else "furniture" if _FURNITURE.search(names) else None


def _main_paragraphs(page: _Page) -> list[str]:
    ranges, count = page.ranges, len(page.paragraphs)
    weights = [max(0, len(text) - n) for text, n in zip(page.paragraphs, page.linked, strict=True)]
    before = list(accumulate(weights, initial=0))
    in_main, in_article, in_title = (_covered(ranges[k], count) for k in ("main", "article", "h1"))
    mains, articles = (list(accumulate(each, initial=0)) for each in (in_main, in_article))

    def is_wrapper(own: range, kind: str) -> bool:
        """Whatever its name, an element that holds the text itself stays."""
        marked = mains if mains[-1] and not in_main[own.start] else articles
        holds_marked = marked[own.stop] - marked[own.start] == marked[-1] > 0
        share = (before[own.stop] - before[own.start]) / max(1, before[-1])
        is_most = share > (0.9 if kind == "other" else 0.5)
        return is_most or (holds_marked and kind != "other" and share > 0.2)

    banners = [own for own in ranges["header"] if not (in_main[own.start] or in_article[own.start])]
    furniture = {"header": banners, "furniture": ranges["furniture"], "other": ranges["other"]}
    dropped = _covered(
        [own for kind, some in furniture.items() for own in some if not is_wrapper(own, kind)],
        count,
    )
    kept = [
        number
        for number, text in enumerate(page.paragraphs)
        if not dropped[number]
        and (weights[number] > 0.3 * len(text) or in_title[number] or _SENTENCE_END.search(text))
    ]
    for within, least in ((in_main, 0.1), (in_article, 0.6)):
        if sum(weights[n] for n in kept if within[n]) > least * sum(weights[n] for n in kept):
            kept = [n for n in kept if within[n] or in_title[n]]
    return [page.paragraphs[number] for number in kept]


def _covered(ranges: list[range], count: int) -> list[bool]:
    steps = [0] * (count + 1)
    for each in ranges:
        steps[each.start] += 1
        steps[each.stop] -= 1
    return [depth > 0 for depth in accumulate(steps[:count])]
