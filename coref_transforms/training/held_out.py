"""Fitting every scheme of a model on the documents that its encoder's recipe held out."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from coref_transforms.features import Lexicons
from coref_transforms.training.encoder.corpus import source_documents
from coref_transforms.training.encoder.recipe import Recipe
from coref_transforms.training.fitting import FitOptions, fit_scheme
from schemas.analysis import Labelled
from schemas.document import Document
from schemas.errors import CorefbeamError
from schemas.weights import SchemeWeights

# GUM licenses these genres for non-commercial use only, so no weight is fitted on them.
NON_COMMERCIAL = tuple(
    f"GUM_{genre}_*" for genre in ("essay", "fiction", "letter", "podcast", "whow")
)
_DEV_EVERY = 3  # held-out documents, for a scheme that has no dev set

Analyse = Callable[[Document, str], Labelled]
"""Analyses a document under a scheme."""


@dataclass
class HeldOut:
    """Analysed documents that the encoder has not seen."""

    train: dict[str, list[Labelled]] = field(default_factory=dict)  # by scheme
    dev: dict[str, list[Labelled]] = field(default_factory=dict)
    # `train` with the fullest chains that any scheme gives it: one may leave true links unmarked.
    for_edits: dict[str, list[Labelled]] = field(default_factory=dict)
    partial: list[Labelled] = field(default_factory=list)  # with only some mentions marked
    credits: dict[str, str] = field(default_factory=dict)  # each source's licence


def gather(
    recipe: Recipe,
    data: Path,
    schemes: Sequence[str],
    analyse: Analyse,
    partial_words: int,
    dev_words: int,
) -> HeldOut:
    """The numbers of words are for each source. Partial chains get the first scheme's analysis."""
    found = HeldOut()
    for name, source in recipe.sources.items():
        wanted = [each for each in source.chains if each in schemes and each not in found.train]
        if not source.hold_out_every or not (wanted or source.partial_chains):
            continue
        found.credits[source.description or name] = source.licence
        for scheme in wanted:
            documents = source_documents(data, source.chains[scheme], source, held_out=True)
            found.train[scheme] = [analyse(d, scheme) for d in documents if is_free_to_use(d)]
        if len(wanted) > 1:
            found.for_edits |= _with_fullest_chains({each: found.train[each] for each in wanted})
        if source.partial_chains:
            documents = source_documents(data, source.partial_chains, source, held_out=True)
            found.partial += [analyse(d, schemes[0]) for d in _sample(documents, partial_words)]
    for source in recipe.dev.values():
        for scheme in filter(source.chains.__contains__, schemes):
            documents = _sample(source_documents(data, source.chains[scheme], source), dev_words)
            found.dev.setdefault(scheme, []).extend(analyse(each, scheme) for each in documents)
    for scheme in schemes:
        own = found.train.get(scheme, [])
        if scheme not in found.dev:
            found.dev[scheme] = own[1::_DEV_EVERY]
            del own[1::_DEV_EVERY]
        if not own or not found.dev[scheme]:
            raise CorefbeamError(
                f"the recipe holds out too few documents of the scheme {scheme!r} to fit its "
                "decoders. Give its source a `hold_out_every`, or a smaller one"
            )
    return found


def _with_fullest_chains(versions: Mapping[str, list[Labelled]]) -> dict[str, list[Labelled]]:
    fullest = max(versions.values(), key=lambda own: sum(len(c) - 1 for _, cs in own for c in cs))
    return {
        scheme: [
            (analysis, chains) for (analysis, _), (_, chains) in zip(own, fullest, strict=True)
        ]
        for scheme, own in versions.items()
    }


def is_free_to_use(document: Document) -> bool:
    return not any(fnmatch(document.id, pattern) for pattern in NON_COMMERCIAL)


def _sample(documents: Sequence[Document], words: int) -> list[Document]:
    """Evenly spaced, since a corpus is often sorted by genre."""
    total = sum(len(each.text.split()) for each in documents)
    count = min(len(documents), math.ceil(len(documents) * words / max(total, 1)))
    return [documents[number * len(documents) // count] for number in range(count)]


def fit_held_out(
    held_out: HeldOut, lexicons: Lexicons, scheme: str
) -> tuple[SchemeWeights, dict[str, float]]:
    """One scheme's weights and dev scores. It also learns from the other schemes' documents."""
    return fit_scheme(
        held_out.train[scheme],
        held_out.dev[scheme],
        lexicons,
        FitOptions(),
        background=[each for name, own in held_out.train.items() if name != scheme for each in own],
        partial=held_out.partial,
        for_edits=held_out.for_edits.get(scheme, ()),
    )
