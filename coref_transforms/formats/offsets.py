"""Gold chains by character offsets, laid over the words that raw text would get."""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from coref_transforms.formats.records import BadInput, excerpt
from schemas.document import Document, Gold, Tokens

if TYPE_CHECKING:
    from coref_transforms.analysis.tokenizing import WordSplitter

UNFITTED, TEXT_DIFFERS = "mention_splits_a_word", "mention_text_differs"
OTHER_RELATION = "other_relation_ignored"
IDENTITY = re.compile(
    r"(?!.*(bridg|split|part|non|near))"
    r".*(co-?ref|cataphor|anaphor|antecedent|ident|same|equiv|alias|refers|^ref$)",
    re.IGNORECASE,
)
"""The names that people give to a relation between two mentions of one thing."""


class Marked(NamedTuple):
    """A mention as an annotation tool gives it. Numbers count code points."""

    start: int
    end: int
    type: str | None = None
    text: str | None = None  # what the tool says stands there
    head: int | None = None  # where the head word starts


def has_offset_chains(record: dict[str, Any]) -> bool:
    """Whether `chains` holds ours, and not, say, the names of supermarkets."""
    chains = record.get("chains")
    return isinstance(chains, list) and all(
        isinstance(chain, dict) and "mentions" in chain for chain in chains
    )


def parse_offset_chains(record: dict[str, Any]) -> list[list[Marked]]:
    """Our own output has this form too. Its token fields go stale when a user corrects it."""
    chains = []
    for chain in record["chains"]:
        if not isinstance(chain["mentions"], list):
            raise BadInput(f"a chain's mentions are {excerpt(chain['mentions'])}: give a list")
        chains.append([_marked(mention, chain, record) for mention in chain["mentions"]])
    return chains


def _marked(mention: Any, chain: dict[str, Any], record: dict[str, Any]) -> Marked:
    fields = mention if isinstance(mention, dict) else {}
    start, end = whole_number(fields.get("start")), whole_number(fields.get("end"))
    if start is None or end is None:
        raise BadInput(
            f'the mention {excerpt(mention)} has no offsets: write it as {{"start": 0, "end": 4}}'
        )
    kind, text = fields.get("type") or chain.get("type"), fields.get("text")
    return Marked(
        start,
        end,
        kind if isinstance(kind, str) else None,
        text if isinstance(text, str) else None,
        _head(fields, record),
    )


def join_marked(
    mentions: Mapping[str, Marked], links: Iterable[tuple[str, str]]
) -> list[list[Marked]]:
    """The chains that links between mentions' ids make. A mention without one stands alone."""
    chain_of = {name: [name] for name in mentions}
    for link in links:
        if missing := [name for name in link if name not in mentions]:
            raise BadInput(f"a link names {excerpt(missing[0])}, which is no mention: remove it")
        smaller, larger = sorted((chain_of[name] for name in link), key=len)
        if smaller is not larger:
            larger += smaller
            chain_of.update(dict.fromkeys(smaller, larger))
    chains = {id(chain): chain for chain in chain_of.values()}
    return [[mentions[name] for name in chain] for chain in chains.values()]


def whole_number(value: Any) -> int | None:
    """Tables turn 7 into 7.0."""
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    return int(value) if is_whole else None


def _head(mention: dict[str, Any], record: dict[str, Any]) -> int | None:
    """The head that our output names, as long as the mention is still the one that we wrote."""
    try:
        starts, ends = record["token_starts"], record["token_ends"]
        written = starts[mention["token_start"]], ends[mention["token_end"] - 1]
        head = starts[mention["head"]]
        is_current = written == (mention["start"], mention["end"])
        return int(head) if is_current and written[0] <= head < written[1] else None
    except (KeyError, IndexError, TypeError):
        return None


def add_gold(document: Document, chains: Iterable[Iterable[Marked]]) -> None:
    """Give the document our words as its tokens, and these chains.

    Words are never cut to fit a mention, nor a mention stretched to fit them: either would
    give a better score than raw text earns. White space at a mention's edges does not count.
    """
    words, offsets = _splitter().split(document.text)
    starts, ends = offsets[:, 0].tolist(), offsets[:, 1].tolist()
    gold, leftovers = Gold([]), []
    for chain in chains:
        fitted, unfitted = set(), set()
        for mention in chain:
            first, past = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
            _check(mention, document, has_words=first < past)
            start, end = max(mention.start, starts[first]), min(mention.end, ends[past - 1])
            if (start, end) != (starts[first], ends[past - 1]):
                unfitted.add((start, end))
                continue
            fitted.add((first, past))
            if mention.type:
                gold.types[first, past] = mention.type
            if mention.head is not None:
                gold.heads[first, past] = min(bisect_right(ends, mention.head), past - 1)
        if fitted:
            gold.unfitted += [(len(gold.chains), *each) for each in sorted(unfitted)]
            gold.chains.append(sorted(fitted))
        elif unfitted:
            leftovers.append(sorted(unfitted))
    for number, ranges in enumerate(leftovers, len(gold.chains)):
        gold.unfitted += [(number, *each) for each in ranges]
    document.tokens = Tokens(words, list(zip(starts, ends, strict=True)), [])
    document.gold = gold
    document.warnings += [UNFITTED] * len(gold.unfitted)


def _check(mention: Marked, document: Document, has_words: bool) -> None:
    name, length = f"the mention from {mention.start} to {mention.end}", len(document.text)
    if not 0 <= mention.start < mention.end <= length:
        raise BadInput(
            f"{name} is no range of the text's {length:,} characters: count code points from 0, "
            "and end after the last"
        )
    if not has_words:
        raise BadInput(f"{name} holds only white space: correct its offsets")
    found = document.text[mention.start : mention.end]
    if mention.text is not None and mention.text.split() != found.split():
        document.warnings.append(TEXT_DIFFERS)


@cache
def _splitter() -> WordSplitter:
    """The bundled model's rules, so that reading depends on neither spaCy nor --model."""
    from coref_transforms.analysis.encoder import WORD_RULES_FILE
    from coref_transforms.analysis.tokenizing import WordSplitter
    from coref_transforms.models.description import BUNDLED_MODEL, ENCODER

    return WordSplitter(json.loads((BUNDLED_MODEL / ENCODER / WORD_RULES_FILE).read_bytes()))
