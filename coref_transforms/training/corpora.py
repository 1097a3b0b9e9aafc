"""Reading and analysing corpora with gold chains, for fitting weights."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from coref_transforms.formats import ReadOptions, Skipped, read_inputs
from coref_transforms.models import Model
from coref_transforms.resolution import Settings, analyse
from schemas.analysis import Labelled
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError


def require_gold(
    items: Iterable[Document | Rejection | Skipped],
) -> Iterator[Document | Skipped]:
    """Every document must be readable and have gold chains: a partial corpus would mislead."""
    for item in items:
        if isinstance(item, Rejection):
            raise CorefbeamError(f"{item.where}: {item.reason}")
        if isinstance(item, Document) and item.gold is None:
            raise CorefbeamError(
                f"{item.where}: document {item.id!r} has no gold chains. Give CoNLL-2012, "
                "CorefUD CoNLL-U, or jsonlines with clusters"
            )
        yield item


def read_gold(places: Sequence[str], options: ReadOptions | None = None) -> list[Document]:
    items = require_gold(read_inputs(places, options or ReadOptions()))
    documents = [item for item in items if isinstance(item, Document)]
    if not any(len(chain) > 1 for each in documents if each.gold for chain in each.gold.chains):
        raise CorefbeamError(
            f"{', '.join(places)}: no gold chain has two mentions. Give an annotated corpus"
        )
    return documents


def analyse_gold(documents: Iterable[Document], model: Model, settings: Settings) -> list[Labelled]:
    return [(analyse(each, model, settings), each.gold.chains) for each in documents if each.gold]
