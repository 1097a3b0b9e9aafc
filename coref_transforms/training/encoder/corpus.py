"""A recipe's sources as passages."""

from __future__ import annotations

import csv
import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from coref_transforms.analysis.layout import changes, lay_out
from coref_transforms.analysis.tokenizing import WordSplitter, spacy_rules
from coref_transforms.formats import read_documents
from coref_transforms.training.corpora import tell_warnings
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.recipe import Source
from coref_transforms.training.encoder.transcripts import as_transcript
from schemas.analysis import Parse
from schemas.document import Document, Rejection, Span
from schemas.errors import CorefbeamError

_PARTIAL = "partial chains"


@cache
def _splitter() -> WordSplitter:
    return WordSplitter(spacy_rules())


def source_files(data: Path, pattern: str, source: Source) -> list[Path]:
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
    return files


def load_passages(
    source: Source, data: Path, say: Callable[[str], None] = lambda _: None
) -> list[Passage]:
    if source.stories:
        say("Warning: `stories` gives no passages. Remove that source from the recipe")
        return []
    if source.gap:
        passages = [p for path in source_files(data, source.gap, source) for p in read_gap(path)]
    else:
        patterns = source.chains or {_PARTIAL: source.partial_chains}
        patterns = {"": source.files} if source.files else patterns
        versions = [source_documents(data, pattern, source) for pattern in patterns.values()]
        tell_warnings(versions[0], say)
        if len({len(documents) for documents in versions}) > 1:
            raise CorefbeamError(
                f"{' and '.join(patterns.values())} differ in their number of documents. Give "
                "corpora with different texts a source each"
            )
        passages = [
            passage
            for documents in zip(*versions, strict=True)
            for passage in document_passages(
                dict(zip(patterns, documents, strict=True)), source.passage_words
            )
        ]
    if source.as_transcripts:
        passages = list(filter(None, map(as_transcript, passages)))
    if source.most_words:
        random.Random(0).shuffle(passages)
        totals = np.cumsum([len(passage.layout) for passage in passages])
        passages = passages[: np.searchsorted(totals, source.most_words) + 1]
    return passages


def document_passages(
    versions: dict[str, Document], longest: int = Source.passage_words
) -> Iterator[Passage]:
    """`versions` is one document, with its chains under each scheme."""
    return _divide(_passage(versions), longest)


def source_documents(
    data: Path, pattern: str, source: Source, held_out: bool = False
) -> list[Document]:
    """The documents that the encoder trains on, or else those that are kept from it."""
    every = source.hold_out_every
    documents = enumerate(_documents(data, pattern, source), 1)
    return [each for n, each in documents if bool(every and n % every == 0) == held_out]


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
        passage.types |= document.gold.types
    passage.partial_chains = passage.chains.pop(_PARTIAL, [])
    return passage


def _divide(whole: Passage, longest: int) -> Iterator[Passage]:
    count = len(whole.layout)
    if not count:
        return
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
    piece.partial_chains = list(filter(None, map(moved, whole.partial_chains)))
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
