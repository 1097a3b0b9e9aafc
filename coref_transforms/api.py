"""Resolving text in this process, with the pipeline's own steps and without Beam."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from coref_transforms.decoders import DecoderSettings
from coref_transforms.formats.fields import parse_fields
from coref_transforms.formats.frames import items_of
from coref_transforms.formats.reading import within_limit
from coref_transforms.formats.records import DEFAULT_OPTIONS, BadInput
from coref_transforms.models import Model, load_model
from coref_transforms.names import AliasesSource, read_aliases
from coref_transforms.resolution import Settings, annotate
from schemas.annotation import Annotation
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError

Input = str | Sequence[Sequence[str]] | Mapping[str, Any] | Document
"""A text, its sentences of words, a record as in JSON Lines, or a Document."""


class Resolver:
    """A model and its settings. Make one with `load`."""

    def __init__(self, model: Model, settings: Settings) -> None:
        model.choose_scheme(settings.scheme)
        self.model, self.settings = model, settings

    def resolve(self, text: Input) -> Annotation:
        return annotate(as_document(text), self.model, self.settings)

    def resolve_many(self, texts: Iterable[Input]) -> Iterator[Annotation]:
        """Resolve a stream, or a data frame's rows. Those without an id are numbered from 0."""
        items = enumerate(items_of(texts))
        return (self.resolve(as_document(text, str(number))) for number, text in items)


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    scheme: str | None = None,
    decoder: str = "easy-first",
    min_confidence: float = 0.0,
    resolved_text: bool = False,
    resolve_descriptions: bool = False,
    resolve_confidence: float | None = None,
    resolve_style: str | None = None,
    resolve_quotations: bool = False,
    chunk_words: int | None = None,
    chunk_overlap: int = 0,
    aliases: AliasesSource | None = None,
    keep_names: bool = False,
    threads: int = 1,
    gpu: bool = False,
) -> Resolver:
    """Open the model in a folder or at a URL; by default, the bundled one."""
    listed = None if aliases is None else read_aliases(aliases)
    settings = Settings(
        scheme,
        DecoderSettings(decoder, aliases=listed, keep_names=keep_names),
        min_confidence,
        resolved_text,
        resolve_descriptions,
        chunk_words=chunk_words,
        chunk_overlap=chunk_overlap,
    ).rewriting(resolve_confidence, resolve_style, resolve_quotations)
    return Resolver(load_model(model, threads=threads, gpu=gpu), settings)


def as_document(text: Input, default_id: str = "0") -> Document:
    try:
        if isinstance(text, Document):
            document = text
        elif isinstance(text, str | Mapping):
            record = text if isinstance(text, str) else dict(text)
            document = parse_fields(record, default_id, DEFAULT_OPTIONS)
        elif isinstance(text, list | tuple) and all(isinstance(s, list | tuple) for s in text):
            document = parse_fields(
                {"sentences": list(map(list, text))}, default_id, DEFAULT_OPTIONS
            )
        else:
            raise BadInput(
                f"it is a {type(text).__name__}: give a string, a list of sentences that are lists "
                "of words, or a record with a text"
            )
    except BadInput as error:
        raise CorefbeamError(f"document {default_id}: {error.reason}") from None
    checked = within_limit(document)
    if isinstance(checked, Rejection):
        raise CorefbeamError(f"document {document.id}: {checked.reason}")
    return checked
