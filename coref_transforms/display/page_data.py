"""What the page's script knows, as JSON values. web/corpus.js reads them.

Ranges count code points. What a novel has by the ten thousand is a list and no object, for size.
"""

from __future__ import annotations

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from coref_transforms.display.reasons import plain_words
from coref_transforms.display.verdicts import KINDS, VERDICTS, guess_kind, judge_links
from schemas.annotation import NAME, Annotation, Chain, Chunk, Edit, Mention, apply_edits
from schemas.linking import LinkedEntity, LinkedMention

Json = dict[str, Any]
_POSSESSIVE = re.compile(r"['’]s?$")


def page_data(
    annotations: Sequence[Annotation],
    entities: Sequence[LinkedEntity],
    linked: Sequence[LinkedMention],
) -> Json:
    features: dict[str, int] = {}
    keys = _unique([annotation.id for annotation in annotations])
    documents = [_document(*each, features) for each in zip(annotations, keys, strict=True)]
    return {
        "kinds": KINDS,
        "verdicts": VERDICTS,
        "reasons": [[name, plain_words(name)] for name in features],
        "documents": documents,
        "entities": _entities(annotations, entities, linked),
    }


def _unique(ids: Sequence[str]) -> list[str]:
    """Each document's name in addresses: its id, unless two inputs gave the same one."""
    keys: dict[str, None] = {}
    for own in ids:
        key, number = own or "~", 1
        while key in keys:
            number += 1
            key = f"{own}~{number}"
        keys[key] = None
    return list(keys)


def _document(annotation: Annotation, key: str, features: dict[str, int]) -> Json:
    """`features` numbers the reasons, and gains those that are new."""
    verdicts = judge_links(annotation)
    counts = Counter((each.kind, each.verdict) for each in verdicts or ())
    links = {kind: {verdict: counts[kind, verdict] for verdict in VERDICTS} for kind in KINDS}
    chains = sorted(annotation.chains, key=lambda chain: -len(chain.mentions))
    whole = Chunk(0, len(annotation.text), annotation.resolved_text or "", [], annotation.edits)
    return {
        "id": annotation.id,
        "key": key,
        "fingerprint": _fingerprint(annotation, key),
        "text": annotation.text,
        "chains": [_chain(annotation, chain, features) for chain in chains],
        "quotations": [[q.start, q.end, q.speaker, q.confidence] for q in annotation.quotations],
        "edits": None if annotation.resolved_text is None else _edits(annotation, whole),
        "chunks": [[c.start, c.end, c.chains, _edits(annotation, c)] for c in annotation.chunks],
        "links": None if verdicts is None else links,
        "errors": [
            [v.verdict, *v.mention, *v.antecedent] for v in verdicts or () if v.verdict != "right"
        ],
    }


def _fingerprint(annotation: Annotation, key: str) -> str:
    """Stored corrections hold only for the text and the chains that they were made on."""
    chains = [[c.id, [(m.start, m.end) for m in c.mentions]] for c in annotation.chains]
    return hashlib.sha256(json.dumps([key, annotation.text, chains]).encode()).hexdigest()[:24]


def _chain(annotation: Annotation, chain: Chain, features: dict[str, int]) -> Json:
    aliases = sorted((alias.text for alias in chain.aliases), key=len, reverse=True)
    names: dict[str, int] = {}
    mentions = []
    for mention in chain.mentions:
        kind = mention.kind or guess_kind(mention.text)
        name = _name_in(mention, aliases) if kind == NAME else None
        mentions.append(
            [
                *(mention.start, mention.end, round(mention.confidence, 3), KINDS.index(kind)),
                names.setdefault(name, len(names)) if name else -1,
                _join(annotation, mention, features),
            ]
        )
    return {
        "id": chain.id,
        "name": chain.name,
        "type": chain.type,
        "members": chain.members,
        "names": list(names),
        "mentions": mentions,
    }


def _name_in(mention: Mention, aliases: Sequence[str]) -> str:
    """The page counts aliases by mention, so that the counts follow corrections."""
    words = " ".join(mention.text.split())
    return next((each for each in aliases if each in words), _POSSESSIVE.sub("", words).strip())


def _join(annotation: Annotation, mention: Mention, features: dict[str, int]) -> list[Any] | None:
    """The other end, the step and the score; then each reason's number and share."""
    explanation = annotation.explanations.get((mention.token_start, mention.token_end))
    if explanation is None:
        return None
    offsets, (first, past) = annotation.analysis.offsets, explanation.other
    join = [int(offsets[first, 0]), int(offsets[past - 1, 1]), explanation.step]
    scores = [_rounded(explanation.score)]
    for name, share in explanation.reasons:
        scores += [features.setdefault(name, len(features)), _rounded(share)]
    return [*join, *scores]


def _rounded(score: float) -> float | None:
    """A rule's score is infinite, which JSON cannot say."""
    return round(float(score), 2) if math.isfinite(score) else None


def _edits(annotation: Annotation, chunk: Chunk) -> list[list[Any]]:
    edits = chunk.edits
    if apply_edits(annotation.text, edits, chunk.start, chunk.end) != chunk.text:
        edits = [Edit(chunk.start, chunk.end, chunk.text, -1)]  # a record that was edited by hand
    return [[e.start, e.end, e.replacement, e.chain, e.confidence] for e in edits]


def _entities(
    annotations: Sequence[Annotation],
    entities: Sequence[LinkedEntity],
    linked: Sequence[LinkedMention],
) -> list[Json]:
    places = {annotation.id: place for place, annotation in enumerate(annotations)}
    passages: dict[str, list[tuple[int, int, int]]] = {}
    for mention in linked:
        place = places.get(mention.document)
        # An archive may have been written again since it was linked.
        if place is not None and annotations[place].text.startswith(mention.text, mention.start):
            passages.setdefault(mention.entity, []).append((place, mention.start, mention.end))
    return [
        {
            **vars(entity),
            "aliases": [[alias.text, alias.count] for alias in entity.aliases],
            "passages": sorted(passages[entity.id], key=lambda at: (at[0], at[1], -at[2])),
        }
        for entity in entities
        if entity.id in passages
    ]
