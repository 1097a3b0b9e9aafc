"""Dialogues as people transcribe them, "Dana: ...". Corpora keep their speakers out of the text."""

from __future__ import annotations

import numpy as np

from coref_transforms.analysis.layout import Layout, changes
from coref_transforms.training.encoder.passage import Passage
from schemas.analysis import RELATION, TAG, Parse
from schemas.document import Span

_FIRST_PERSON = ("i", "me", "my")
_LONGEST_LABEL = 12


def as_transcript(passage: Passage) -> Passage | None:
    """Put a label before each turn, in the chain of that speaker's "I". None for a monologue."""
    old, parse = passage.layout, passage.parse
    turns = np.flatnonzero(changes(old.speakers) & (old.speakers >= 0))
    if parse is None or old.sentences is None or len(set(old.speakers[turns].tolist())) < 2:
        return None
    count = len(old)
    moved = np.arange(count) + 2 * np.searchsorted(turns, np.arange(count), side="right")
    labels = moved[turns] - 2
    source = np.repeat(np.arange(count), 1 + 2 * np.isin(np.arange(count), turns))
    words = [old.words[word] for word in source]
    for label, speaker in zip(labels.tolist(), old.speakers[turns].tolist(), strict=True):
        words[label : label + 2] = _first_name(old.speaker_names[speaker]), ":"

    spaced, quotes = old.spaced[source], old.quotes[source]
    spaced[labels], spaced[labels + 1], spaced[labels + 2] = True, False, True
    quotes[labels] = quotes[labels + 1] = -1
    # A label is a sentence of its own, and a turn is a paragraph.
    sentences = (2 * old.sentences + 1)[source]
    sentences[labels] = sentences[labels + 1] = sentences[labels] - 1
    paragraphs = np.cumsum(changes(old.speakers), dtype=np.int32)[source]
    tags, relations = parse.tags[source], parse.relations[source]
    heads = np.where(parse.heads < 0, -1, moved[parse.heads])[source].astype(np.int32)
    tags[labels], relations[labels], heads[labels] = TAG["NNP"], RELATION["root"], -1
    tags[labels + 1], relations[labels + 1], heads[labels + 1] = TAG[":"], RELATION["punct"], labels

    def move(span: Span) -> Span:
        return int(moved[span[0]]), int(moved[span[1] - 1]) + 1

    speakers = old.speakers[source]
    layout = Layout(
        words,
        old.offsets[source],
        spaced,
        sentences,
        paragraphs,
        speakers,
        old.speaker_names,
        quotes,
    )
    result = Passage(layout, sentences, Parse(tags, heads, relations))
    result.types = {move(span): kind for span, kind in passage.types.items()}
    result.types |= {(label, label + 1): "person" for label in labels.tolist()}
    for scheme, chains in passage.chains.items():
        result.chains[scheme] = _with_labels([list(map(move, c)) for c in chains], layout, labels)
    return result


def _first_name(name: str) -> str:
    """Corpora write "AdaLovelace"."""
    capitals = [index for index, letter in enumerate(name) if index and letter.isupper()]
    return name[: min([*capitals, _LONGEST_LABEL])].capitalize()


def _with_labels(chains: list[list[Span]], layout: Layout, labels: np.ndarray) -> list[list[Span]]:
    for speaker in set(layout.speakers[labels].tolist()):
        uses = [
            sum(
                layout.words[start].lower() in _FIRST_PERSON and layout.speakers[start] == speaker
                for start, end in chain
                if end - start == 1
            )
            for chain in chains
        ]
        own = [(label, label + 1) for label in labels[layout.speakers[labels] == speaker].tolist()]
        if any(uses):
            chains[uses.index(max(uses))] += own
        else:
            chains.append(own)
    return chains
