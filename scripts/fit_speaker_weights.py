"""Fit the weights that choose a quotation's speaker, on LitBank's quotations.

python scripts/fit_speaker_weights.py DATA
"""

from __future__ import annotations

import argparse
import dataclasses
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.knowledge.speakers import SPEAKER_WEIGHTS
from coref_transforms.mentions import detect_mentions
from coref_transforms.models import Model, load_model
from coref_transforms.resolution import Settings, analyse
from coref_transforms.training.corpora import read_gold
from coref_transforms.training.speakers import Conversation, fit_speakers
from schemas.analysis import Analysis
from schemas.document import Document

# The novels on which speakers are measured.
LEFT_OUT = "room_with_a_view green_gables howards_end age_of_innocence who_was_thursday".split()
_OPENING = 30  # letters, by which a paragraph is recognised


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def with_paragraphs(analysis: Analysis, book: Path) -> Analysis:
    """LitBank keeps no paragraphs, so they are taken from the whole book."""
    paragraphs = re.split(r"\n\s*\n", book.read_text(encoding="utf-8"))[:1000]
    openings = tuple({_letters(each)[:_OPENING] for each in paragraphs} - {""})
    whole = frozenset(openings)
    starts = np.flatnonzero(np.diff(analysis.sentences, prepend=-1)).tolist()
    opens = np.zeros(len(analysis.words), np.int32)
    for start, end in zip(starts, [*starts[1:], len(opens)], strict=True):
        text = _letters("".join(analysis.words[start : start + _OPENING]))
        sentence = _letters("".join(analysis.words[start:end]))
        is_short = sentence in whole and analysis.quotes[start] < 0
        opens[start] = is_short or text.startswith(tuple(o for o in openings if len(o) > 8))
    return dataclasses.replace(analysis, paragraphs=np.cumsum(opens, dtype=np.int32))


def conversation(
    document: Document, analysis: Analysis, labels: Path, model: Model
) -> Conversation:
    mentions = detect_mentions(analysis, model.weights.schemes[analysis.scheme].detector)
    assert document.gold
    entities, names = {}, {}
    spans = [(span, number) for number, chain in enumerate(document.gold.chains) for span in chain]
    for (start, end), number in sorted(spans, key=lambda each: each[0][0] - each[0][1]):
        entities |= {t: number for t in range(start, end) if not start <= analysis.heads[t] < end}
        names[_letters("".join(analysis.words[start:end]))] = number

    rows = [line.split("\t") for line in labels.read_text(encoding="utf-8").splitlines()]
    who = {row[1]: row[2] for row in rows if row[0] == "ATTRIB"}
    first = np.flatnonzero(np.diff(analysis.sentences, prepend=-1))
    spoken: dict[str, list[int]] = {}
    for row in rows:
        if row[0] == "QUOTE" and row[1] in who:
            start, end = (first[int(row[n])] + int(row[n + 1]) for n in (2, 4))
            spoken.setdefault(who[row[1]], []).extend(range(start, end + 1))
    # The labels name a speaker, but not the chain. It is that of the speaker's "I", or name.
    speakers = {}
    for name, tokens in spoken.items():
        votes = Counter(entities[t] for t in tokens if analysis.words[t] == "I" and t in entities)
        chain = max(votes, key=votes.__getitem__, default=names.get(_letters(name.rsplit("-")[0])))
        speakers |= dict.fromkeys(tokens, chain) if chain is not None else {}
    return Conversation(MentionTable(analysis, mentions, model.lexicons), entities, speakers)


def conversations(
    data: Path, name: str, document: Document, analysis: Analysis, model: Model
) -> list[Conversation]:
    """The document as it is, and with its paragraphs where the book is at hand."""
    book, labels = data / f"text/books/{name}.txt", data / f"litbank/quotations/train/{name}.ann"
    versions = [analysis, with_paragraphs(analysis, book)] if book.exists() else [analysis]
    return [conversation(document, each, labels, model) for each in versions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=SPEAKER_WEIGHTS)
    arguments = parser.parse_args()
    model, found = load_model(), []
    for path in sorted(arguments.data.glob("litbank/train/*.conll")):
        if not any(title in path.stem for title in LEFT_OUT):
            (document,) = read_gold([str(path)])
            analysis = analyse(document, model, Settings())
            found += conversations(arguments.data, path.stem, document, analysis, model)
    arguments.output.write_text(json.dumps(fit_speakers(found), indent=1) + "\n")


if __name__ == "__main__":
    main()
