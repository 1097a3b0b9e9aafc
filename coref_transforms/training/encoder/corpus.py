"""A recipe's sources as passages."""

from __future__ import annotations

import csv
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from coref_transforms.analysis.layout import changes, lay_out
from coref_transforms.analysis.tokenizing import WordSplitter, spacy_rules
from coref_transforms.formats import read_documents
from coref_transforms.formats.spacing import join_words
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.recipe import Source
from coref_transforms.training.encoder.stories import make_story
from coref_transforms.training.encoder.transcripts import as_transcript
from schemas.analysis import ENTITY_TYPE, Parse
from schemas.document import Document, Gold, Rejection, Span, Tokens
from schemas.errors import CorefbeamError


@cache
def _splitter() -> WordSplitter:
    return WordSplitter(spacy_rules())


def source_files(data: Path, pattern: str, source: Source, held_out: bool = False) -> list[Path]:
    """The files that the encoder trains on, or else those that are kept from it."""
    files = [
        path
        for path in sorted(data.glob(pattern))
        if not any(path.match(name) for name in source.leave_out)
    ]
    if not files:
        raise CorefbeamError(
            f"no file matches {data / pattern}. Give the corpora's folder with --data, or correct "
            "the recipe"
        )
    every = source.hold_out_every
    kept_back = set(files[every - 1 :: every]) if every else set()
    return [path for path in files if (path in kept_back) == held_out]


def load_passages(source: Source, data: Path) -> list[Passage]:
    if source.stories:
        passages = list(map(_story_passage, range(source.stories)))
    elif source.gap:
        passages = [p for path in source_files(data, source.gap, source) for p in read_gap(path)]
    else:
        patterns = source.chains or {"": source.files}
        versions = [list(_documents(data, pattern, source)) for pattern in patterns.values()]
        if len({len(documents) for documents in versions}) > 1:
            raise CorefbeamError(
                f"{' and '.join(patterns.values())} differ in their number of documents. Give "
                "corpora with different texts a source each"
            )
        passages = [
            piece
            for documents in zip(*versions, strict=True)
            for piece in _divide(
                _passage(dict(zip(patterns, documents, strict=True))), source.passage_words
            )
        ]
    if source.as_transcripts:
        passages = list(filter(None, map(as_transcript, passages)))
    if source.most_words:
        random.Random(0).shuffle(passages)
        totals = np.cumsum([len(passage.layout) for passage in passages])
        passages = passages[: np.searchsorted(totals, source.most_words) + 1]
    return passages


def _story_passage(seed: int) -> Passage:
    story = make_story(seed)
    text, offsets = join_words(story.words, story.sentence_starts)
    tokens, chains = (
        Tokens(story.words, offsets, story.sentence_starts),
        list(story.chains.values()),
    )
    by_scheme = {"ontonotes": [chain for chain in chains if len(chain) > 1], "gum": chains}
    return _passage(
        {name: Document("", text, tokens, Gold(own)) for name, own in by_scheme.items()}
    )


def _documents(data: Path, pattern: str, source: Source) -> Iterator[Document]:
    for path in source_files(data, pattern, source):
        for document in read_documents(str(path)):
            if isinstance(document, Rejection):
                raise CorefbeamError(f"{document.where}: {document.reason}")
            yield document


def _passage(versions: dict[str, Document]) -> Passage:
    first = next(iter(versions.values()))
    layout = lay_out(first, _splitter())
    passage = Passage(layout, layout.sentences)
    if first.tokens and first.tokens.syntax:
        passage.parse = Parse.of_syntax(first.tokens.syntax)
    for scheme, document in versions.items():
        if not scheme:
            continue
        if not document.gold or not document.tokens or len(document.tokens.words) != len(layout):
            raise CorefbeamError(
                f"{document.source}: document {document.id!r} has no chains, or other words than "
                f"{first.source}. Correct `chains` in the recipe"
            )
        passage.chains[scheme] = document.gold.chains
        types = document.gold.types.items()
        passage.types |= {span: ENTITY_TYPE[name] for span, name in types if name in ENTITY_TYPE}
    return passage


def _divide(whole: Passage, longest: int) -> Iterator[Passage]:
    count = len(whole.layout)
    pieces = -(-count // longest)
    units = whole.layout.paragraphs if whole.sentences is None else whole.sentences
    starts = np.flatnonzero(changes(units))
    cuts = {0, count}
    for piece in range(1, pieces):
        ideal = piece * count // pieces
        nearest = int(starts[np.abs(starts - ideal).argmin()])
        cuts.add(nearest if abs(nearest - ideal) < max(longest // 4, 60) else ideal)
    bounds = sorted(cuts)
    for start, end in zip(bounds, bounds[1:], strict=False):
        yield _piece(whole, start, end)


def _piece(whole: Passage, start: int, end: int) -> Passage:
    def moved(spans: list[Span]) -> list[Span]:
        return [(a - start, b - start) for a, b in spans if start <= a and b <= end]

    piece = Passage(whole.layout.cut(start, end))
    piece.sentences = piece.layout.sentences
    if whole.parse:
        heads = whole.parse.heads[start:end]
        heads = np.where((start <= heads) & (heads < end), heads - start, -1).astype(np.int32)
        piece.parse = Parse(whole.parse.tags[start:end], heads, whole.parse.relations[start:end])
    for scheme, chains in whole.chains.items():
        piece.chains[scheme] = list(filter(None, map(moved, chains)))
    piece.types = {inner: kind for span, kind in whole.types.items() for inner in moved([span])}
    return piece


def read_gap(path: Path) -> Iterator[Passage]:
    """Each row gives a pronoun, two names, and whether the pronoun means each."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            layout = lay_out(Document(row["ID"], row["Text"]), _splitter())
            spans = {}
            for column in ("Pronoun", "A", "B"):
                start = int(row[f"{column}-offset"])
                first = int(np.searchsorted(layout.offsets[:, 1], start, side="right"))
                end = int(np.searchsorted(layout.offsets[:, 0], start + len(row[column])))
                spans[column] = (first, max(end, first + 1))
            verdicts = [
                (spans["Pronoun"], spans[name], row[f"{name}-coref"].upper() == "TRUE")
                for name in "AB"
            ]
            yield Passage(layout, verdicts=verdicts)
