"""Positions that mean the same in two labellings of one text, however each is tokenised."""

from __future__ import annotations

from os.path import commonprefix

import numpy as np

from coref_transforms.metrics.labelling import Labelling
from schemas.document import Ints
from schemas.errors import CorefbeamError

_EXCERPT = 30


def characters(labelling: Labelling) -> str:
    """The words run together: equal for any two tokenisations of one text."""
    return "".join("".join(labelling.words).split())


def shared_positions(key: Labelling, response: Labelling) -> tuple[Ints, Ints]:
    """Give each side's tokens half-open ranges on one scale, or raise if the texts differ.

    The scale is tokens where the words are the same, and otherwise characters.
    """
    if list(key.words) == list(response.words):
        starts = np.arange(len(key.words), dtype=np.int32)
        ranges = np.stack([starts, starts + 1], axis=1)
        return ranges, ranges
    if key.text == response.text:
        return key.offsets, response.offsets
    if characters(key) == characters(response):
        return _word_ranges(key), _word_ranges(response)
    # Words need not spell the text: "du" may be given as "de" and "le".
    if "".join(key.text.split()) == "".join(response.text.split()):
        return _offsets_without_spaces(key), _offsets_without_spaces(response)
    raise CorefbeamError(describe_difference(key, response))


def _word_ranges(labelling: Labelling) -> Ints:
    lengths = np.array([len("".join(word.split())) for word in labelling.words], np.int32)
    ends = np.cumsum(lengths, dtype=np.int32)
    return np.stack([ends - lengths, ends], axis=1)


def _offsets_without_spaces(labelling: Labelling) -> Ints:
    visible = [0, *(not character.isspace() for character in labelling.text)]
    return np.cumsum(visible, dtype=np.int32)[labelling.offsets]


def describe_difference(key: Labelling, response: Labelling) -> str:
    agreed = len(commonprefix([characters(key), characters(response)]))
    readings = []
    for name, side in (("key", key), ("response", response)):
        word = int(np.searchsorted(_word_ranges(side)[:, 1], agreed, side="right"))
        if word < len(side.words):
            excerpt = " ".join(side.words[word : word + 5])[:_EXCERPT]
            readings.append(f"the {name} ({side.where}) has {excerpt!r} at word {word + 1}")
        else:
            readings.append(f"the {name} ({side.where}) ends after {len(side.words)} words")
    return (
        f"document {key.id!r}: the words differ: {readings[0]}, but {readings[1]}; "
        "make the response from the key's own text"
    )
