"""`show DIR --html FILE` for the output of `link`: its archives' documents, with its entities."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from coref_transforms.archive import find_parts
from coref_transforms.formats import ReadOptions
from coref_transforms.linking.lookup import Links
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from pipelines.console import plural
from pipelines.show import View, gather
from schemas.errors import CorefbeamError, UsageError


def gather_linked(
    places: Sequence[str],
    model: Model,
    settings: Settings,
    name: str | None,
    limit: int,
    ids: Sequence[str] | None = None,
) -> View:
    """With a name, the documents that mention its entities most. Those entities come first."""
    if len(places) != 1:
        raise UsageError("give one output folder of `corefbeam link`, and quote a name with spaces")
    links = Links(places[0])
    for archive in links.archives:
        if not find_parts(archive):
            raise CorefbeamError(
                f"{places[0]} was linked from {archive}, which holds no documents now. "
                "Put the archive back, or link it again"
            )
    named = [] if name is None else [entity.id for entity in links.entities(name)]
    notes = []
    if name is not None:
        counts = Counter(mention.document for mention in links.mentions(named, ids))
        if not counts:
            raise CorefbeamError(
                f"{places[0]} has no entity called {name!r}{' in those documents' * bool(ids)}. "
                "Try one word of the name"
            )
        ids = [document for document, _ in counts.most_common(limit)]
        if len(counts) > limit:
            notes.append(
                f"Of {plural(len(counts), 'document')} that mention {name!r}, showing the "
                f"{limit:,} that do so most. See more with --limit."
            )

    view = gather(links.archives, model, settings, ReadOptions(), limit, ids)
    view.notes += notes
    view.linked = links.mentions(documents={item.id for item, _ in view.found})
    ranks = {entity: rank for rank, entity in enumerate(named)}
    view.entities = links.entities(ids={mention.entity for mention in view.linked})
    view.entities.sort(key=lambda entity: ranks.get(entity.id, len(ranks)))
    return view
