"""The unit that the encoder trains on: a piece of a document, with whatever labels it has."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from coref_transforms.analysis.layout import Layout
from schemas.analysis import Parse
from schemas.document import Ints, Span


@dataclass
class Passage:
    layout: Layout
    sentences: Ints | None = None
    parse: Parse | None = None
    chains: dict[str, list[list[Span]]] = field(default_factory=dict)  # by scheme
    partial_chains: list[list[Span]] = field(default_factory=list)  # some mentions are unmarked
    types: dict[Span, str] = field(default_factory=dict)
    verdicts: list[tuple[Span, Span, bool]] = field(default_factory=list)  # do these two corefer?
    prediction_file: Path | None = None  # the teacher's labels
