"""`show DIR --entity NAME`: the entities of a linked corpus, and their passages."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from coref_transforms.display.entities import format_entity
from coref_transforms.linking.lookup import Links
from pipelines.console import plural, say
from schemas.errors import CorefbeamError, UsageError
from schemas.linking import LinkedMention

_MOST_ENTITIES = 20


def show_entities(
    places: Sequence[str], name: str | None, limit: int, ids: Sequence[str] | None = None
) -> int:
    """Without a name, list the largest entities. `limit` counts each entity's documents."""
    if len(places) != 1:
        raise UsageError("give one output folder of `corefbeam link`, and quote a name with spaces")
    links = Links(places[0])
    entities = links.entities(name)
    if not entities:
        raise CorefbeamError(
            f"{places[0]} has no entity"
            + f" called {name!r}. Try one word of the name" * bool(name)
        )
    shown = entities[: limit if name is None else _MOST_ENTITIES]
    mentions = [] if name is None else links.mentions([entity.id for entity in shown], ids)
    chosen = _of_first_documents(mentions, limit)
    passages = links.passages(chosen)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    print("\n".join(format_entity(e, passages.get(e.id, []), colour) for e in shown), end="")

    if len(shown) < len(entities):
        say(f"Showing {len(shown):,} of {len(entities):,} entities. Choose others with --entity.")
    if len(chosen) < len(mentions):
        say(f"Showing {plural(limit, 'document')} of each entity. See more with --limit.")
    found = sum(len(passage.mentions) for own in passages.values() for passage in own)
    if missing := len({(m.document, m.start, m.end, m.entity) for m in chosen}) - found:
        say(
            f"Not shown: {plural(missing, 'mention')} of text that is no longer in "
            f"{', '.join(links.archives)}. Put the archives back, or link them again."
        )
    return 0


def _of_first_documents(mentions: list[LinkedMention], limit: int) -> list[LinkedMention]:
    documents: dict[str, set[str]] = {}
    for mention in mentions:
        documents.setdefault(mention.entity, set()).add(mention.document)
    first = {entity: set(sorted(own)[:limit]) for entity, own in documents.items()}
    return [mention for mention in mentions if mention.document in first[mention.entity]]
