"""Reading and analysing corpora with gold chains, for fitting weights."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from coref_transforms.formats import ReadOptions, Skipped, describe_warnings, read_inputs
from coref_transforms.models import Model
from coref_transforms.resolution import Settings, analyse
from schemas.analysis import Labelled
from schemas.document import Document, Rejection, Span
from schemas.errors import CorefbeamError

_SINGLETON_SHARE = 0.05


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
                "CorefUD CoNLL-U, jsonlines with clusters, or JSON Lines with chains"
            )
        yield item


def tell_warnings(documents: Iterable[Document], say: Callable[[str], None]) -> None:
    """What reading changed, such as the gold spans that do not fit our tokens."""
    for line in describe_warnings(Counter(name for each in documents for name in each.warnings)):
        say(line)


def marks_singletons(corpus: Iterable[Sequence[Sequence[Span]]]) -> bool:
    """Whether a corpus, given as each document's chains, marks what is mentioned only once."""
    sizes = [len(chain) for chains in corpus for chain in chains]
    return sizes.count(1) > _SINGLETON_SHARE * len(sizes)


def read_gold(
    places: Sequence[str],
    options: ReadOptions | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> list[Document]:
    items = require_gold(read_inputs(places, options or ReadOptions()))
    documents = [item for item in items if isinstance(item, Document)]
    if not any(len(chain) > 1 for each in documents if each.gold for chain in each.gold.chains):
        raise CorefbeamError(
            f"{', '.join(places)}: no gold chain has two mentions. Give an annotated corpus"
        )
    tell_warnings(documents, say)
    return documents


def analyse_gold(documents: Iterable[Document], model: Model, settings: Settings) -> list[Labelled]:
    return [(analyse(each, model, settings), each.gold.chains) for each in documents if each.gold]
