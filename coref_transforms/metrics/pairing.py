"""Finding each key document's response."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from coref_transforms.metrics.labelling import Labelling
from coref_transforms.metrics.positions import characters


@dataclass
class Pairing:
    """The outcome of pairing two sets of documents."""

    responses: list[Labelling | None]  # one for each key document
    extra: list[Labelling]  # responses that have no key
    renamed: int  # pairs that were found by their words, their ids being different


def pair_documents(keys: Sequence[Labelling], responses: Sequence[Labelling]) -> Pairing:
    """Pair by id and words; then the rest by words alone; then by id alone.

    Words settle repeated ids, and ids that formats spell differently or take from a file's
    name or a line's number. Documents that are alike in both pair in their order.
    """
    found: list[Labelling | None] = [None] * len(keys)
    waiting = list(responses)
    tests: list[Callable[[Labelling], Hashable]] = [
        lambda document: (document.id, characters(document)),
        characters,
        lambda document: document.id,
    ]
    for identity in tests:
        open_keys = defaultdict(list)
        for index in reversed(range(len(keys))):
            if found[index] is None:
                open_keys[identity(keys[index])].append(index)
        unpaired = []
        for response in waiting:
            if indices := open_keys.get(identity(response)):
                found[indices.pop()] = response
            else:
                unpaired.append(response)
        waiting = unpaired
    renamed = sum(
        response is not None and response.id != key.id
        for key, response in zip(keys, found, strict=True)
    )
    return Pairing(found, waiting, renamed)
