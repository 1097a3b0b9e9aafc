"""Showing the chains of raw input, or of an output folder. It needs no Beam."""

from __future__ import annotations

import dataclasses
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coref_transforms.archive import find_parts, read_part, read_stamp
from coref_transforms.decoders import DecoderSettings
from coref_transforms.display.page import format_page
from coref_transforms.display.terminal import format_annotation
from coref_transforms.features import PairWindows
from coref_transforms.formats import ReadOptions, read_inputs
from coref_transforms.models import Model
from coref_transforms.resolution import Settings, annotate, build_annotation, find_mentions
from pipelines.console import say
from schemas.annotation import Annotation
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError

_MOST_CHARACTERS = 3_000_000  # a page takes no further document after this many


@dataclass
class View:
    annotations: list[Annotation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rejected: int = 0


def gather(
    places: Sequence[str],
    model: Model,
    settings: Settings,
    options: ReadOptions,
    limit: int,
    ids: Sequence[str] | None = None,
) -> View:
    view, characters = View(), 0
    for item, part in _items(places, options):
        if isinstance(item, Rejection):
            view.rejected += 1
            view.notes.append(f"Not shown: {item.where}: {item.reason}")
        elif not ids or item.id in ids:
            if len(view.annotations) >= limit or characters > _MOST_CHARACTERS:
                view.notes.append(
                    f"Only the first {len(view.annotations):,} documents are shown. "
                    "Choose others with --id, or more with --limit."
                )
                break
            characters += len(item.text)
            if isinstance(item, Document):
                view.annotations.append(annotate(item, model, _explaining(settings)))
            else:
                view.annotations.append(_with_explanations(item, part, model))
    if not view.annotations:
        wanted = f" with the id {ids[0]!r}" if ids else ""
        raise CorefbeamError(
            " ".join([f"{', '.join(places)}: found no document{wanted}.", *view.notes[:1]])
        )
    if any(each.chains and not each.explanations for each in view.annotations):
        view.notes.append(
            "Reasons for joins need raw input, or Parquet output and its own --model."
        )
    return view


def present(view: View, page: str | None) -> int:
    if page:
        try:
            Path(page).parent.mkdir(parents=True, exist_ok=True)
            Path(page).write_text(
                format_page(view.annotations, view.notes), encoding="utf-8", newline="\n"
            )
        except OSError as error:
            raise CorefbeamError(
                f"cannot write {page}: {error.strerror}. Choose another place"
            ) from error
        say(f"Wrote {page}")
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print("\n".join(format_annotation(each, colour) for each in view.annotations), end="")
    for note in view.notes:
        if page or not note.startswith("Reasons"):
            say(note)
    return 3 if view.rejected else 0


def _items(
    places: Sequence[str], options: ReadOptions
) -> Iterator[tuple[Annotation | Document | Rejection, str]]:
    for place in places:
        parts = [] if place == "-" else find_parts(place)
        for part in parts:
            yield from ((annotation, part) for annotation in read_part(part))
        for item in () if parts else read_inputs([place], options):
            if isinstance(item, Document | Rejection):
                yield item, ""


def _explaining(settings: Settings) -> Settings:
    return dataclasses.replace(
        settings, decoding=dataclasses.replace(settings.decoding, explain=True)
    )


def _with_explanations(stored: Annotation, part: str, model: Model) -> Annotation:
    """Records hold no reasons, but the model that made them can repeat its decoding."""
    if (
        part.endswith(".parquet")
        and (stamp := read_stamp(part)).model.get("checksum") == model.checksum
    ):
        decoding = dict(stamp.settings["decoding"])
        decoding["windows"] = decoding["windows"] and PairWindows(**decoding["windows"])
        settings = _explaining(Settings(decoding=DecoderSettings(**decoding)))
        document, analysis = stored.document, stored.analysis
        mentions = find_mentions(document, analysis, model, settings)
        stored.explanations = build_annotation(
            document, analysis, mentions, model, settings
        ).explanations
    return stored
