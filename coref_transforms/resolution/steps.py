"""Analyse, find mentions, decode and rewrite. Each depends on the document, model and settings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from coref_transforms.decoders import confidences, decode
from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Flags
from coref_transforms.formats.prose import Prose
from coref_transforms.mentions import detect_mentions, given_mentions
from coref_transforms.models import Model
from coref_transforms.resolution.entities import as_preferred, describe_entities, wanted_alone
from coref_transforms.resolution.language import is_english
from coref_transforms.resolution.naming import chain_type, choose_name
from coref_transforms.resolution.settings import Settings
from coref_transforms.resolution.standalone import add_rewrites
from schemas.analysis import Analysis
from schemas.annotation import ILP_WORK_LIMIT, NOT_ENGLISH, Annotation, Chain, Explanation, Mention
from schemas.clustering import Clustering, Join, Mentions
from schemas.document import Document, Ints, Span
from schemas.errors import CorefbeamError


def annotate(document: Document, model: Model, settings: Settings) -> Annotation:
    analysis = analyse(document, model, settings)
    mentions = find_mentions(document, analysis, model, settings)
    return build_annotation(document, analysis, mentions, model, settings)


def analyse(
    document: Document,
    model: Model,
    settings: Settings,
    on_progress: Callable[[float], None] | None = None,
) -> Analysis:
    return begin_analysis(document, model, settings, on_progress)()


def begin_analysis(
    document: Document,
    model: Model,
    settings: Settings,
    on_progress: Callable[[float], None] | None = None,
) -> Callable[[], Analysis]:
    """Read the words now, and return what does the rest."""
    given = _gold_spans(document) if settings.gold_mentions else None
    if settings.from_text:
        document = Document(document.id, document.text, markup=document.markup)
    scheme = model.choose_scheme(settings.scheme)
    prose = Prose(document)
    reading = model.analyser.read(prose.document, scheme, given is not None, on_progress)
    return lambda: prose.restore(
        model.analyser.finish(prose.document, reading, given, settings.given_syntax)
    )


def find_mentions(
    document: Document, analysis: Analysis, model: Model, settings: Settings
) -> Mentions:
    if settings.gold_mentions:
        return given_mentions(analysis, _gold_spans(document))
    detector, decoding = model.weights.schemes[analysis.scheme].detector, settings.decoding
    return detect_mentions(
        analysis, detector, aliases=decoding.aliases, all_names=decoding.keep_names
    )


class Decoded(NamedTuple):
    """The chains that will be reported, as rows of the table."""

    table: MentionTable
    clustering: Clustering
    groups: list[list[int]]
    confidence: list[float]


def build_annotation(
    document: Document, analysis: Analysis, mentions: Mentions, model: Model, settings: Settings
) -> Annotation:
    decoded = find_chains(document, analysis, mentions, model, settings)
    return name_and_rewrite(document, decoded, model, settings)


def find_chains(
    document: Document, analysis: Analysis, mentions: Mentions, model: Model, settings: Settings
) -> Decoded:
    scorers = model.scorers(analysis.scheme)
    table = MentionTable(analysis, mentions, model.lexicons, aliases=settings.decoding.aliases)
    clustering = decode(table, scorers, settings.decoding)
    spans: list[Span] = [(start, end) for start, end in mentions.spans.tolist()]
    # Code is dropped only now, so that an "it" which stands for it gets no other name.
    in_code = _within(document.verbatim, analysis.offsets[mentions.heads, 0]).tolist()
    groups = [_without_crossings(chain, spans) for chain in clustering.chains]
    confidence = confidences(table, groups, scorers.confidence).astype(float).round(3).tolist()

    # A lone mention is reported only where the scheme marks such, and the detector is sure.
    least = scorers.weights.detector.tuned.get("singleton_threshold", 0.5)
    stands_alone = ((mentions.scores >= least) & scorers.weights.keeps_singletons).tolist()
    groups = [[row for row in chain if not in_code[row]] for chain in groups]
    groups = [_confident(chain, confidence, settings.min_confidence) for chain in groups]
    for row in wanted_alone(table, groups, settings.decoding.keep_names):
        stands_alone[row] = True
    groups = [rows for rows in groups if len(rows) > 1 or (rows and stands_alone[rows[0]])]
    return Decoded(table, clustering, groups, confidence)


def name_and_rewrite(
    document: Document, decoded: Decoded, model: Model, settings: Settings
) -> Annotation:
    table, clustering, groups, confidence = decoded
    analysis, mentions = table.analysis, table.mentions
    spans: list[Span] = [(start, end) for start, end in mentions.spans.tolist()]
    starts = analysis.offsets[mentions.spans[:, 0], 0].tolist()
    ends = analysis.offsets[mentions.spans[:, 1] - 1, 1].tolist()
    heads, text = mentions.heads.tolist(), document.text
    annotation = Annotation(document, analysis, [], warnings=list(document.warnings))
    names = [as_preferred(choose_name(table, rows, text), table, rows) for rows in groups]
    for number, (rows, name) in enumerate(zip(groups, names, strict=True)):
        members = [
            Mention(
                starts[r], ends[r], text[starts[r] : ends[r]], *spans[r], confidence[r], heads[r]
            )
            for r in rows
        ]
        annotation.chains.append(
            Chain(number, name and name.text, chain_type(table, rows), members)
        )
    describe_entities(annotation, table, groups)
    calibration = model.weights.schemes[analysis.scheme].edits
    add_rewrites(annotation, table, groups, names, confidence, calibration, settings)
    if not is_english(analysis.words):
        annotation.warnings.append(NOT_ENGLISH)
    if clustering.hit_work_limit:
        annotation.warnings.append(ILP_WORK_LIMIT)
    if clustering.joins:
        annotation.explanations = _explanations(clustering.joins, groups, spans)
    return annotation


def _explanations(
    joins: Sequence[Join], groups: Sequence[Sequence[int]], spans: Sequence[Span]
) -> dict[Span, Explanation]:
    """A mention's first join to an antecedent explains it, or else the first that reached it."""
    reported = {row for rows in groups for row in rows}
    joins = [join for join in joins if {join.antecedent, join.mention} <= reported]
    ends = [(join.mention, join.antecedent, join) for join in joins]
    ends += [(join.antecedent, join.mention, join) for join in joins]
    return {
        spans[own]: Explanation(spans[other], join.step, join.score, join.reasons)
        for own, other, join in reversed(ends)
    }


def _gold_spans(document: Document) -> list[Span]:
    if document.gold is None:
        raise CorefbeamError(
            "it has no gold mentions: give CoNLL, CoNLL-U or jsonlines with chains"
        )
    return [span for chain in document.gold.chains for span in chain]


def _within(ranges: Sequence[Span], places: Ints) -> Flags:
    return np.searchsorted(np.ravel(ranges), places, side="right") % 2 == 1


def _without_crossings(chain: list[int], spans: Sequence[Span]) -> list[int]:
    """No CoNLL format can write two mentions of one chain that partly overlap."""
    kept: list[int] = []
    open_ends: list[int] = []
    for row in chain:
        start, end = spans[row]
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            kept.append(row)
            open_ends.append(end)
    return kept


def _confident(chain: list[int], confidence: Sequence[float], least: float) -> list[int]:
    return [row for row in chain if confidence[row] >= least] if least else chain
