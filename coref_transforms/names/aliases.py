"""The user's word on which names are one entity, and so on which are not."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from coref_transforms.names.spelling import name_key
from schemas.errors import CorefbeamError


class Entity(NamedTuple):
    name: str  # the preferred one
    aliases: tuple[str, ...] = ()
    id: str | None = None  # the user's own


@dataclass(frozen=True)
class Aliases:
    """Entities of which no two share a name. Make one with `read_aliases`.

    They are held as JSON text, so that settings with them compare, hash and store as they are.
    """

    content: str = field(repr=False)

    @classmethod
    def of(cls, entries: Iterable[tuple[str, Entity]], source: str) -> Aliases:
        """Merge entries of one preferred name. Each comes with its place, such as "line 3"."""
        entities: dict[str, Entity] = {}
        owners: dict[tuple[str, str], tuple[str, str]] = {}  # the entity and place of each claim

        def claim(kind: str, key: str, shown: str, entity: str, place: str) -> None:
            owner, first_place = owners.setdefault((kind, key), (entity, place))
            if owner != entity:
                raise CorefbeamError(
                    f"{source}, {place}: the {kind} {shown!r} is given to "
                    f"{entities[entity].name!r}, but {first_place} gives it to "
                    f"{entities[owner].name!r}. Remove one of the two, or list both under one name"
                )

        for place, entry in entries:
            key = name_key(entry.name)
            known = entities.setdefault(key, Entity(entry.name, (), entry.id))
            for name in (entry.name, *entry.aliases):
                if not name_key(name):
                    raise CorefbeamError(
                        f"{source}, {place}: the name {name!r} has no letter or digit. "
                        "Give a name there, or remove the entry"
                    )
                claim("name", name_key(name), name, key, place)
            if entry.id is not None:
                claim("id", entry.id, entry.id, key, place)
                if known.id not in (None, entry.id):
                    raise CorefbeamError(
                        f"{source}, {place}: {entry.name!r} has the id {entry.id!r}, but "
                        f"{owners['id', str(known.id)][1]} gives it {known.id!r}. Keep one id, or "
                        "give the two entities different names"
                    )
            names = {*known.aliases, entry.name, *entry.aliases} - {known.name}
            entities[key] = Entity(known.name, tuple(sorted(names)), known.id or entry.id)
        return cls(json.dumps([entities[key] for key in sorted(entities)], ensure_ascii=False))

    @cached_property
    def entities(self) -> list[Entity]:
        return [Entity(name, tuple(others), own) for name, others, own in json.loads(self.content)]

    def find(self, name: str) -> Entity | None:
        """The entity that bears this name, in any case and punctuation."""
        number = self.numbers.get(name_key(name))
        return None if number is None else self.entities[number]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The index into `entities`, by the `name_key` of each name."""
        return {
            name_key(name): number
            for number, entity in enumerate(self.entities)
            for name in (entity.name, *entity.aliases)
        }

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """The first word of each key, its first two, and so on: where a search may go on."""
        split = (key.split() for key in self.numbers)
        return frozenset(" ".join(words[: n + 1]) for words in split for n in range(len(words)))

    @cached_property
    def descriptions(self) -> frozenset[str]:
        """The keys of the names that are listed in lower case, such as "the firm"."""
        names = (name for entity in self.entities for name in (entity.name, *entity.aliases))
        return frozenset(name_key(name) for name in names if name.removeprefix("The ").islower())

    def __getstate__(self) -> dict[str, str]:
        return {"content": self.content}
