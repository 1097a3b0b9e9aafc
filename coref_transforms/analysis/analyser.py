"""One pass of the encoder over a document. Time and memory grow linearly with its length."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref_transforms.analysis.encoder import LEAST_MENTION, Encoder, WordLabels
from coref_transforms.analysis.heads import (
    anchor_heads,
    break_cycles,
    names_over_roles,
    span_anchors,
    span_heads,
)
from coref_transforms.analysis.layout import Layout, lay_out
from coref_transforms.analysis.pairs import (
    ROUGH_WIDTH,
    AnchorTable,
    choose_antecedents,
    describe_anchors,
    pair_features,
)
from coref_transforms.analysis.windows import Longs, Window, make_windows
from schemas.analysis import ENTITY_TYPE, TAG, TAGS, Analysis, Candidates, Parse
from schemas.document import Document, Floats, Ints, Span

_LEAST_LINK = 0.01
_KEPT_ANTECEDENTS = 8
_BLOCK = 192  # anchors whose links are scored at once
_PERSON = ENTITY_TYPE["person"]
_IS_NOMINAL = np.isin(TAGS, "NN NNS NNP NNPS PRP PRP$ CD".split())


class Reading(NamedTuple):
    """What the word graph made of a document."""

    scheme: str
    layout: Layout
    labels: WordLabels
    anchors: Ints


class Analyser:
    def __init__(self, folder: Path, threads: int = 1, gpu: bool = False) -> None:
        self.encoder = Encoder(folder, threads, gpu)

    def analyse(
        self,
        document: Document,
        scheme: str,
        mentions: Sequence[Span] | None = None,
        given_syntax: bool = False,
        on_progress: Callable[[float], None] | None = None,
    ) -> Analysis:
        """`mentions` replace the encoder's candidates, and `given_syntax` prefers the input's.

        `on_progress` is told each further share of the document that has been read.
        """
        reading = self.read(document, scheme, mentions is not None, on_progress)
        return self.finish(document, reading, mentions, given_syntax)

    def read(
        self,
        document: Document,
        scheme: str,
        has_mentions: bool = False,
        on_progress: Callable[[float], None] | None = None,
    ) -> Reading:
        """The first half of `analyse`.

        Short documents go faster if all are read before any is finished: the word graph then
        stays in the processor's caches.
        """
        layout = lay_out(document, self.encoder.splitter)
        settings = self.encoder.settings
        windows = make_windows(
            layout, self.encoder.subwords, settings["window"], settings["overlap"]
        )
        return Reading(scheme, layout, *self._read(windows, scheme, has_mentions, on_progress))

    def finish(
        self,
        document: Document,
        reading: Reading,
        mentions: Sequence[Span] | None = None,
        given_syntax: bool = False,
    ) -> Analysis:
        scheme, layout, labels, anchors = reading
        sentences = layout.sentences
        if sentences is None:
            sentences = (np.cumsum(labels.starts) - 1).astype(np.int32)
        heads = np.where(labels.heads == np.arange(len(layout)), -1, labels.heads).astype(np.int32)
        # The link graph knows the parse as it was predicted.
        predicted = Parse(labels.tags, break_cycles(heads), labels.relations)
        if given_syntax and document.tokens and document.tokens.syntax:
            predicted = parse = Parse.of_syntax(document.tokens.syntax)
        else:
            parse, roles = names_over_roles(predicted, labels.types == _PERSON)
            labels.types[roles + 1] = _PERSON

        if mentions is None:
            spans = labels.edges[anchors] + np.array([0, 1], np.int32)
            _join_split_names(spans, anchors, labels, sentences)
            scores = (labels.mentions * labels.edge_scores)[anchors]
            rows = _best_of_each_span(spans, scores)
            anchors, spans, scores = anchors[rows], spans[rows], scores[rows]
            heads = anchor_heads(anchors, spans, parse)
        else:
            spans = np.array(sorted(set(mentions)), np.int32).reshape(-1, 2)
            anchors = span_anchors(spans, predicted.heads, predicted.relations)
            order = np.argsort(anchors, kind="stable")
            rows = anchors = anchors[order]
            spans, scores = spans[order], np.ones(len(order), np.float32)
            heads = span_heads(spans, parse.heads, parse.relations)
        table = describe_anchors(anchors, layout, sentences, predicted.tags, predicted.heads)
        antecedents, link_scores = self._link(table, labels.vectors, rows, scheme)
        candidates = Candidates(spans, heads, _as_float16(scores), antecedents, link_scores)
        # Types of other words were never trained, and are noise that an archive would have to hold.
        types = labels.types * _IS_NOMINAL[parse.tags]
        types[heads] = labels.types[heads]
        analysis = _analysis(layout, sentences, parse, types, scheme, candidates)
        analysis.type_names = self.encoder.type_names
        return analysis

    def _read(
        self,
        windows: Sequence[Window],
        scheme: str,
        keep_all: bool,
        on_progress: Callable[[float], None] | None,
    ) -> tuple[WordLabels, Ints]:
        """The labels of all words, and the anchors. Only the anchors' vectors are kept."""
        width = self.encoder.settings["link_vector"]
        parts, anchors = [_no_labels(width)], [np.zeros(0, np.intp)]
        vectors = bytearray()  # it grows in place, where joining arrays would double the memory
        for window in windows:
            labels = self.encoder.read(window, scheme)
            labels.starts[0] = True
            if on_progress:
                on_progress((window.end - window.start) / windows[-1].end)
            own = np.flatnonzero((labels.mentions >= LEAST_MENTION) | keep_all)
            anchors.append(own + window.start)
            vectors += labels.vectors.take(own, 0).data
            parts.append(
                labels._replace(
                    heads=labels.heads + window.start,
                    edges=labels.edges + window.start,
                    vectors=parts[0].vectors,
                )
            )
        joined = WordLabels(*map(np.concatenate, zip(*parts, strict=True)))
        joined = joined._replace(vectors=np.frombuffer(vectors, np.float32).reshape(-1, width))
        return joined, np.concatenate(anchors).astype(np.int32)

    def _link(
        self, table: AnchorTable, vectors: Floats, places: np.ndarray, scheme: str
    ) -> tuple[Ints, Floats]:
        """`places` are the anchors' rows of `vectors`, which are too large to copy."""
        count, rough = len(places), vectors[places, : 2 * ROUGH_WIDTH]
        antecedents = np.full((count, _KEPT_ANTECEDENTS), -1, np.int32)
        kept = np.zeros((count, _KEPT_ANTECEDENTS), np.float32)
        for first in range(0, count if count > 1 else 0, _BLOCK):
            rows = range(first, min(first + _BLOCK, count))
            choices = choose_antecedents(table, rows, rough, self.encoder.settings["antecedents"])
            row, column = np.nonzero(choices >= 0)
            later, earlier = row + first, choices[row, column]
            features = pair_features(table, later, earlier)
            needed, ends = _renumbered(rows, later, earlier)
            found = self.encoder.score(vectors[places[needed]], *ends, features, scheme)
            weights = np.zeros(choices.shape)
            weights[row, column] = np.exp(np.minimum(found, 80))
            probabilities = weights / (1 + weights.sum(axis=1, keepdims=True))
            best = np.argsort(-probabilities, axis=1, kind="stable")[:, :_KEPT_ANTECEDENTS]
            ranked = np.arange(len(rows))[:, None], best
            probabilities = probabilities[ranked]
            likely = probabilities >= _LEAST_LINK
            block = np.s_[rows.start : rows.stop, : best.shape[1]]
            antecedents[block] = np.where(likely, choices[ranked], -1)
            kept[block] = likely * probabilities
        return antecedents, _as_float16(kept)


def _renumbered(rows: range, later: Longs, earlier: Longs) -> tuple[Longs, tuple[Longs, Longs]]:
    """The anchors that a block's pairs need, and the pairs as places among those."""
    if not rows.start:
        return np.arange(rows.stop), (later, earlier)
    needed, places = np.unique(np.concatenate([later, earlier]), return_inverse=True)
    return needed, (places[: len(later)], places[len(later) :])


def _as_float16(values: np.ndarray) -> Floats:
    return values.astype(np.float16).astype(np.float32)


def _no_labels(width: int) -> WordLabels:
    whole, real = np.zeros(0, np.int32), np.zeros(0, np.float32)
    edges, vectors = whole.reshape(0, 2), real.reshape(0, width)
    return WordLabels(whole > 0, whole, whole, whole, whole, real, edges, real, vectors)


def _join_split_names(spans: Ints, anchors: Ints, labels: WordLabels, sentences: Ints) -> None:
    """After a rare first name, the surname can pass for a mention of its own."""
    is_name = (labels.tags[anchors] == TAG["NNP"]) & (labels.types[anchors] == _PERSON)
    is_lone = spans[:, 1] - spans[:, 0] == 1
    adjacent = (np.diff(anchors) == 1) & (np.diff(sentences[anchors]) == 0)
    for row in np.flatnonzero(is_name[:-1] & is_name[1:] & adjacent & is_lone[1:]).tolist():
        spans[row : row + 2] = spans[row, 0], spans[row : row + 2, 1].max()


def _best_of_each_span(spans: Ints, scores: Floats) -> np.ndarray:
    ranked = np.argsort(-scores, kind="stable")
    keys = (spans[ranked, 0].astype(np.int64) << 32) + spans[ranked, 1]
    return np.sort(ranked[np.unique(keys, return_index=True)[1]])


def _analysis(
    layout: Layout, sentences: Ints, parse: Parse, types: Ints, scheme: str, candidates: Candidates
) -> Analysis:
    return Analysis(
        words=layout.words,
        offsets=layout.offsets,
        sentences=sentences,
        paragraphs=layout.paragraphs,
        speakers=layout.speakers,
        speaker_names=layout.speaker_names,
        quotes=layout.quotes,
        tags=parse.tags,
        heads=parse.heads,
        relations=parse.relations,
        entity_types=types,
        scheme=scheme,
        candidates=candidates,
    )
