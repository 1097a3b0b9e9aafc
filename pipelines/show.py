"""Showing the chains of raw input, or of an output folder. It needs no Beam."""

from __future__ import annotations

import dataclasses
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coref_transforms.archive import find_parts, read_part, read_stamp, recognise_output
from coref_transforms.decoders import DecoderSettings
from coref_transforms.display.page import format_page
from coref_transforms.display.terminal import format_annotation
from coref_transforms.features import PairWindows
from coref_transforms.formats import ReadOptions, Skipped, read_inputs
from coref_transforms.models import Model
from coref_transforms.resolution import Settings, annotate, build_annotation, find_mentions
from pipelines.console import plural, say
from schemas.annotation import Annotation
from schemas.document import Document, Rejection, Span
from schemas.errors import CorefbeamError, UsageError
from schemas.linking import LinkedEntity, LinkedMention

_MOST_CHARACTERS = 3_000_000  # a page takes no further document after this many
_NAMED_REJECTIONS = 10


@dataclass
class View:
    found: list[tuple[Annotation | Document, str]]  # each with its part, if it is from a folder
    notes: list[str]
    rejected: int
    model: Model
    settings: Settings
    entities: list[LinkedEntity] = field(default_factory=list)  # from `link`, with their mentions
    linked: list[LinkedMention] = field(default_factory=list)


def gather(
    places: Sequence[str],
    model: Model,
    settings: Settings,
    options: ReadOptions,
    limit: int,
    ids: Sequence[str] | None = None,
) -> View:
    """Choose the documents, and say what is left out."""
    view = View([], [], 0, model, settings)
    characters = skipped = 0
    for item, part in _items(places, options):
        if isinstance(item, Skipped):
            skipped += 1
        elif isinstance(item, Rejection):
            view.rejected += 1
            if view.rejected <= _NAMED_REJECTIONS:
                view.notes.append(f"Not shown: {item.where}: {item.reason}")
        elif not ids or item.id in ids:
            if len(view.found) >= limit or characters > _MOST_CHARACTERS:
                more = ", or more with --limit" * (characters <= _MOST_CHARACTERS)
                shown = plural(len(view.found), "document")
                view.notes.append(f"Showing only the first {shown}. Choose others with --id{more}.")
                break
            characters += len(item.text)
            view.found.append((item, part))
    else:
        if absent := sorted(set(ids or ()) - {item.id for item, _ in view.found}):
            view.notes.insert(0, f"No document has the id {' or '.join(map(repr, absent))}.")
    if view.rejected > _NAMED_REJECTIONS:
        view.notes.append(f"In all, {plural(view.rejected, 'record')} could not be read.")
    if skipped:
        view.notes.append(f"Skipped {plural(skipped, 'file')}; name one to have it read.")
    if not view.found:
        raise CorefbeamError(
            " ".join([f"{', '.join(places)}: found no document.", *view.notes[:2]])
        )
    return view


def present(view: View, page: str | None) -> int:
    if page:
        _write_page(view, Path(page))
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        annotations = (
            annotate(item, view.model, view.settings) if isinstance(item, Document) else item
            for item, _ in view.found
        )
        print("\n".join(format_annotation(each, colour) for each in annotations), end="")
    for note in view.notes:
        say(note)
    return 3 if view.rejected else 0


def _items(
    places: Sequence[str], options: ReadOptions
) -> Iterator[tuple[Annotation | Document | Rejection | Skipped, str]]:
    for place in places:
        parts = [] if place == "-" else find_parts(place)
        for part in parts:
            yield from ((annotation, part) for annotation in read_part(part))
        for item in () if parts else read_inputs([place], options):
            stored = recognise_output(item) if isinstance(item, Document) else None
            yield stored or item, ""


def _write_page(view: View, page: Path) -> None:
    decoding = dataclasses.replace(view.settings.decoding, explain=True)
    settings = dataclasses.replace(view.settings, decoding=decoding, resolved_text=True)
    try:
        _refuse_other_files(page)
        annotations = [
            annotate(item, view.model, settings)
            if isinstance(item, Document)
            else _decoded_again(item, part, view.model, settings)
            for item, part in view.found
        ]
        if any(len(c.mentions) > 1 for a in annotations if not a.explanations for c in a.chains):
            view.notes.append(
                "Reasons for joins need raw input, or a Parquet output folder and its own --model."
            )
        page.parent.mkdir(parents=True, exist_ok=True)
        source = format_page(annotations, view.notes, view.entities, view.linked)
        page.write_text(source, encoding="utf-8", newline="\n")
    except OSError as error:
        raise CorefbeamError(
            f"cannot write {page}: {error.strerror}. Choose another place"
        ) from error
    say(f"Wrote {page}")


def _refuse_other_files(page: Path) -> None:
    """`show --html *.txt` would write over the first document."""
    if page.is_file() and page.suffix.lower() not in (".html", ".htm"):
        with page.open("rb") as file:
            if not b"<!doctype html>".startswith(file.read(15)):
                raise UsageError(f"{page} exists and is no page: give --html a name for the page")


def _decoded_again(stored: Annotation, part: str, model: Model, asked: Settings) -> Annotation:
    """Records hold no reasons, but the model that made them can repeat its decoding.

    That also gives the resolved text and the chunks, where the record has none.
    """
    if not part.endswith(".parquet"):
        return stored
    stamp = read_stamp(part)
    if stamp.model.get("checksum") != model.checksum:
        return stored
    decoding = stamp.settings["decoding"] | {"explain": True}
    decoding["windows"] = decoding["windows"] and PairWindows(**decoding["windows"])
    is_resolved = stored.resolved_text is not None
    settings = dataclasses.replace(
        asked,
        decoding=DecoderSettings(**decoding),
        min_confidence=stamp.settings["min_confidence"],
        gold_mentions=stamp.settings.get("gold_mentions", False),
        from_text=False,  # the analysis is stored
        resolved_text=not is_resolved,
    )
    document, analysis = stored.document, stored.analysis
    mentions = find_mentions(document, analysis, model, settings)
    again = build_annotation(document, analysis, mentions, model, settings)
    # Another release may decode otherwise, and its reasons would not be those of these chains.
    if _spans(again) == _spans(stored):
        stored.explanations, stored.chunks = again.explanations, stored.chunks or again.chunks
        if not is_resolved:
            stored.resolved_text, stored.edits = again.resolved_text, again.edits
    return stored


def _spans(annotation: Annotation) -> list[list[Span]]:
    return [[(each.start, each.end) for each in chain.mentions] for chain in annotation.chains]
