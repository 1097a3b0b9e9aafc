"""Annotations written by hand, so that the page's tests do not depend on the model."""

import dataclasses
import json
import re

import numpy as np

from coref_transforms.display.page import format_page
from schemas.annotation import (
    Annotation,
    Chain,
    Chunk,
    Edit,
    Explanation,
    Mention,
    Quotation,
    Wording,
    apply_edits,
)
from schemas.document import Document, Gold, Tokens
from schemas.linking import LinkedEntity, LinkedMention
from tests.archive.samples import sample_annotation

_MARKS = re.compile(r"(⟦|\|\d+⟧)")
_WEATHER = ("The wind rose and fell over the long grey shore all that day. " * 9 + "\n\n") * 12


def marked(source, id="a", gold=None):
    """From text such as "⟦Nora|0⟧ sang". `gold` is the same text with other marks."""
    text, spans = _unmark(source)
    offsets = [match.span() for match in re.finditer(r"\w+|\S", text)]
    firsts = {start: token for token, (start, _) in enumerate(offsets)}
    pasts = {end: token + 1 for token, (_, end) in enumerate(offsets)}
    document = Document(id, text)
    if gold:
        document.tokens = Tokens([text[start:end] for start, end in offsets], offsets, [0])
        document.gold = Gold([[(firsts[s], pasts[e]) for s, e in c] for c in _unmark(gold)[1]])
    chains = []
    for number, own in enumerate(spans):
        mentions = [Mention(s, e, text[s:e], firsts[s], pasts[e], 0.95, firsts[s]) for s, e in own]
        chains.append(Chain(number, mentions[0].text, "person", mentions))
    analysis = dataclasses.replace(sample_annotation().analysis, offsets=np.array(offsets))
    return Annotation(document, analysis, chains)


def _unmark(source):
    text, starts, chains = "", [], {}
    for piece in _MARKS.split(source):
        if piece == "⟦":
            starts.append(len(text))
        elif _MARKS.fullmatch(piece):
            chains.setdefault(int(piece[1:-1]), []).append((starts.pop(), len(text)))
        else:
            text += piece
    return text, [sorted(chains[number]) for number in sorted(chains)]


def story():
    """Long enough to scroll. Its emoji makes code points and the browser's offsets differ."""
    annotation = marked(
        "🪁 ⟦Nora|0⟧ made ⟦a kite|1⟧. “Look at ⟦it|1⟧,” ⟦she|0⟧ said.\n\n"
        f"⟦Miss Quill|2⟧ ran, and ⟦her|2⟧ hat fell.\n\n{_WEATHER}"
        f"At noon ⟦Nora|0⟧ rested.\n\n{_WEATHER}“Home,” ⟦she|0⟧ said at last.",
        "story",
    )
    text, (nora, kite, _) = annotation.text, annotation.chains
    kite.type, nora.mentions[-1].confidence = "object", 0.4
    first, she = nora.mentions[:2]
    reasons = [("GenderAgreement=agree", 1.5)]
    annotation.explanations[she.token_start, she.token_end] = Explanation(
        (first.token_start, first.token_end), 1, 2.0, reasons
    )
    annotation.quotations = [Quotation(*m.span(), 0, 0.9) for m in re.finditer("“.*?”", text)]
    annotation.edits = [Edit(she.start, she.end, "Nora", 0, 0.97)]
    annotation.resolved_text = apply_edits(text, annotation.edits)
    cut = text.index("“")
    rest = apply_edits(text, annotation.edits, cut, len(text))
    annotation.chunks = [
        Chunk(0, cut, text[:cut], [0, 1]),
        Chunk(cut, len(text), rest, [0, 1, 2], annotation.edits),
    ]
    return annotation


def letter():
    """With gold chains: "She" has a wrong link and a missed one, and "Hull" is not found."""
    return marked(
        "⟦Nora|0⟧ wrote to ⟦Ada|1⟧ in Hull. ⟦She|0⟧ never left Hull. ⟦Ada|1⟧ replied.",
        "letter",
        gold="⟦Nora|0⟧ wrote to ⟦Ada|1⟧ in ⟦Hull|2⟧. ⟦She|1⟧ never left ⟦Hull|2⟧. ⟦Ada|1⟧ replied.",
    )


def first_chains_linked(annotations, name):
    """As `link` would give them, had it made one entity of each document's first chain."""
    mentions = [
        LinkedMention(annotation.id, each.start, each.end, each.text, 0, "e1", 0.9)
        for annotation in annotations
        for each in annotation.chains[0].mentions
    ]
    sizes = len(annotations), len(mentions)
    return [LinkedEntity("e1", name, "person", [Wording(name, 3)], [name], *sizes)], mentions


def write_page(path, *arguments):
    path.write_text(format_page(*arguments), encoding="utf-8")
    return path


def data_of(page):
    source = page.read_text("utf-8")
    return json.loads(re.search('<script type="application/json" id="data">(.*?)<', source)[1])
