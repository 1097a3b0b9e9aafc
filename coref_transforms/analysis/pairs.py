"""Which earlier anchors the encoder scores as antecedents, and what it is told of each pair."""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from coref_transforms.analysis.layout import Layout
from coref_transforms.analysis.windows import Longs
from schemas.analysis import NAME_TAGS, TAG
from schemas.document import Floats, Ints

REACH = 512  # anchors; beyond it, only a repeat of the words is considered
ROUGH_WIDTH = 64  # a link vector starts with a query and a key of this size
ROUGH_SCALE = 0.25
DISTANCE_PENALTY = 0.7  # taken from a rough score for each factor of e in distance

_PHRASE_WORDS = 4
_PADDING = (-1,) * _PHRASE_WORDS
_MODIFIER_TAGS = NAME_TAGS | {TAG[tag] for tag in ("NN", "NNS", "JJ", "CD", "HYPH")}
_FAMILIES = {
    form: family.split()[0]
    for family in (
        "i me my mine myself",
        "we us our ours ourselves",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their theirs themselves",
    )
    for form in family.split()
}
_WORD_DISTANCES = np.array([2, 3, 4, 6, 9, 13, 19, 28, 42, 64, 100, 160, 256, 450])
_SENTENCE_DISTANCES = np.array([1, 2, 3, 4, 6, 10, 20])
_FEATURE_SIZES = (15, 8, 3 * 5, 4 * 3, 3 * 8, 4 * 5 * 2, 4 * 4, 4, 3)
_FEATURE_OFFSETS = np.cumsum([0, *_FEATURE_SIZES[:-1]])
PAIR_FEATURES = len(_FEATURE_SIZES)
PAIR_FEATURE_VALUES = sum(_FEATURE_SIZES)


@dataclass
class AnchorTable:
    """One row an anchor. Words are numbered within the document; -1 means none."""

    position: Ints
    sentence: Ints
    paragraph: Ints
    speaker: Ints
    quote: Ints
    governor: Ints  # the word that it depends on
    is_name: NDArray[np.bool_]
    word: Longs
    stem: Longs  # equal for "he" and "his", and for "Japan" and "Japanese"
    before: Longs
    after: Longs
    initials: Longs
    phrase: Longs  # (m, 4) the words of its name, or its modifiers and itself, last word first
    occurrence: Longs  # how many earlier anchors have its stem
    repeats: Longs  # (m, 5) the latest earlier anchors with some of its words


def describe_anchors(
    anchors: Ints, layout: Layout, sentences: Ints, tags: Ints, heads: Ints
) -> AnchorTable:
    lower = [*map(str.lower, layout.words), ""]
    tag_list, sentence_list = [*tags.tolist(), 0], [*sentences.tolist(), -1]
    speakers = layout.speakers[anchors]
    ids: dict[str, int] = defaultdict(itertools.count().__next__)
    # The latest row with each phrase or word of a name; stem; and initials.
    latest: dict[object, int] = {}
    by_stem: dict[int, tuple[int, int, int]] = {}  # also the row before that, and their number
    by_initials: dict[int, int] = {}
    cells: list[int] = []
    for row, (anchor, speaker) in enumerate(zip(anchors.tolist(), speakers.tolist(), strict=True)):
        word, is_name = lower[anchor], tag_list[anchor] in NAME_TAGS
        family, initials = _FAMILIES.get(word), -1
        words = [word] if family else lower[_phrase(anchor, tag_list, sentence_list)]
        phrase = [*map(ids.__getitem__, words[: -_PHRASE_WORDS - 1 : -1])]
        if is_name and len(words) > 1:
            initials = ids["".join([each[:1] for each in words])]
        word_id = ids[word.replace(".", "") if is_name else word]
        stem = ids[family or word.rstrip("s")[:5] + " "]
        whole = (family, speaker) if family else tuple(phrase)
        last, second_last, seen = by_stem.get(stem, (-1, -1, 0))
        cells += is_name, word_id, stem, ids[lower[anchor - 1]], ids[lower[anchor + 1]], initials
        cells += seen, last, second_last, latest.get(whole, -1), latest.get(phrase[0], -1)
        cells += by_initials.get(word_id, -1), *phrase, *_PADDING[len(phrase) :]
        by_stem[stem] = row, last, seen + 1
        latest[whole] = latest[phrase[0]] = row
        if is_name:
            by_initials[initials] = latest[phrase[-1]] = row
    columns = np.fromiter(cells, np.int64, len(cells)).reshape(-1, 12 + _PHRASE_WORDS)
    return AnchorTable(
        position=anchors,
        sentence=sentences[anchors],
        paragraph=layout.paragraphs[anchors],
        speaker=speakers,
        quote=layout.quotes[anchors],
        governor=heads[anchors],
        is_name=columns[:, 0] > 0,
        word=columns[:, 1],
        stem=columns[:, 2],
        before=columns[:, 3],
        after=columns[:, 4],
        initials=columns[:, 5],
        occurrence=columns[:, 6],
        repeats=columns[:, 7:12],
        phrase=columns[:, 12:],
    )


def _phrase(anchor: int, tags: list[int], sentences: list[int]) -> slice:
    """The words of an anchor's name, or its modifiers and itself."""
    start, end, sentence = anchor, anchor + 1, sentences[anchor]
    is_name = tags[anchor] in NAME_TAGS
    before = NAME_TAGS if is_name else _MODIFIER_TAGS
    while tags[start - 1] in before and sentences[start - 1] == sentence:
        if anchor - start > _PHRASE_WORDS:
            break
        start -= 1
    while is_name and tags[end] in NAME_TAGS and sentences[end] == sentence:
        if end - anchor > _PHRASE_WORDS:
            break
        end += 1
    return slice(start, end)


def distance_penalties(rows: range, first: int) -> Floats:
    """For each row and each anchor from `first` to the last row. Infinite out of reach."""
    count = rows.stop - first
    return _all_penalties(1 << count.bit_length())[rows.start - first : count, :count]


@cache
def _all_penalties(count: int) -> Floats:
    """The rows are shifted views of one array, so the matrix takes no room."""
    gaps = np.arange(count - 1, -count, -1, dtype=np.float32)
    by_gap = np.where((gaps > 0) & (gaps <= REACH), np.log(np.maximum(gaps, 1)), np.inf)
    penalties = (DISTANCE_PENALTY * by_gap).astype(np.float32)
    return np.lib.stride_tricks.sliding_window_view(penalties, count)[::-1]


def choose_antecedents(table: AnchorTable, rows: range, vectors: Floats, count: int) -> Longs:
    """For each row, the `count` earlier anchors with the best rough score, and its repeats.

    Each row's choices are distinct, and -1 pads.
    """
    first = max(0, rows.start - REACH)
    queries = vectors[rows.start : rows.stop, :ROUGH_WIDTH] * ROUGH_SCALE
    rough = queries @ vectors[first : rows.stop, ROUGH_WIDTH : 2 * ROUGH_WIDTH].T
    costs = distance_penalties(rows, first) - rough
    count = min(count, costs.shape[1])
    best = np.argpartition(costs, count - 1, axis=1)[:, :count]
    best = np.where(np.isfinite(costs[np.arange(len(rows))[:, None], best]), best + first, -1)
    chosen = np.sort(np.concatenate([best, table.repeats[rows.start : rows.stop]], 1), axis=1)
    chosen[:, 1:][chosen[:, 1:] == chosen[:, :-1]] = -1
    return chosen


def pair_features(table: AnchorTable, later: Longs, earlier: Longs) -> Longs:
    """For each pair, the rows of an embedding table that describe it."""

    def same(column: np.ndarray) -> NDArray[np.bool_]:
        return column[later] == column[earlier]

    def gap(column: np.ndarray) -> np.ndarray:
        return column[later] - column[earlier]

    known = (table.speaker[later] >= 0) & (table.speaker[earlier] >= 0)
    speakers = known * (2 - same(table.speaker))
    quoting = (table.quote[later] >= 0) + 2 * (table.quote[earlier] >= 0)
    quoting += (quoting == 3) & same(table.quote)
    same_stem = same(table.stem)
    likeness = np.where(same(table.word), 2, same_stem)
    names = table.is_name[later] + 2 * table.is_name[earlier]

    mine, theirs = table.phrase.T.take(later, 1), table.phrase.T.take(earlier, 1)
    shared = ((mine[:, None] == theirs).any(axis=1) & (mine >= 0)).sum(axis=0)
    lengths = (table.phrase >= 0).sum(axis=1)
    overlap = (shared > 0) * (1 + (shared >= lengths[later]) + 2 * (shared >= lengths[earlier]))
    same_last = mine[0] == theirs[0]

    governs = table.governor[later] == table.position[earlier]
    depends = table.governor[earlier] == table.position[later]
    siblings = same(table.governor) & (table.governor[later] >= 0)
    columns = [
        np.searchsorted(_WORD_DISTANCES, gap(table.position), side="right"),
        np.searchsorted(_SENTENCE_DISTANCES, gap(table.sentence), side="right"),
        speakers * 5 + quoting,
        np.minimum(gap(table.paragraph), 3) * 3 + speakers,
        likeness * 8 + same(table.before) * 4 + same(table.after) * 2 + (names == 3),
        (names * 5 + overlap) * 2 + same_last,
        same_stem * np.minimum(np.maximum(gap(table.occurrence), 1), 3) * 4 + names,
        np.where(governs, 1, np.where(depends, 2, 3 * siblings)),
        np.where(
            table.word[later] == table.initials[earlier],
            1,
            2 * (table.word[earlier] == table.initials[later]),
        ),
    ]
    return np.add(np.array(columns).T, _FEATURE_OFFSETS, order="C")
