"""Reading brat's standoff: a .ann file of mentions and relations, beside the .txt that it marks."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from coref_transforms.formats.offsets import IDENTITY, OTHER_RELATION, Marked, add_gold, join_marked
from coref_transforms.formats.records import BadInput, excerpt
from coref_transforms.formats.sources import Item
from coref_transforms.formats.strays import text_of_standoff
from schemas.document import Document, Rejection

_MENTION = re.compile(r"(T\S+)\s+(\S+) ([0-9]{1,9})( [0-9; ]+;[0-9]+)? ([0-9]{1,9})(?:\s(.*))?")
_RELATION = re.compile(r"(?:R\S+|\*)\s+(\S+)((?: \S+){2,})\s*")
_IGNORED = re.compile(r"[EAMN#][0-9]*\s.*|\s*")  # events, attributes, normalisations and notes
_WAITING_CHARACTERS, _WAITING_ITEMS = 2_000_000, 2_000


@dataclass
class Standoff:
    """A .ann file that has yet to meet its text."""

    source: str
    content: str

    def lacks_text(self) -> Rejection:
        reason = (
            "this is a brat annotation file, and its .txt file was not found beside it: put the "
            "two in one folder, and unpack them if they are in an archive"
        )
        return Rejection(self.source, "", reason)


def with_standoff(document: Document, standoff: Standoff) -> Document | Rejection:
    try:
        mentions, links = _parse(standoff.content, document.warnings)
        # Brat counts a Windows line end as one character or two, by its version.
        if "\r" in document.text and not all(
            _stands_in(document.text, m) for m in mentions.values()
        ):
            document.text = document.text.replace("\r\n", "\n")
        add_gold(document, join_marked(mentions, links))
    except BadInput as error:
        place = f"line {error.line}" if error.line else ""
        return Rejection(standoff.source, place, error.reason, document.id)
    document.origin["standoff"] = standoff.source
    return document


def _stands_in(text: str, mention: Marked) -> bool:
    return not mention.text or text[mention.start : mention.end].split() == mention.text.split()


def _parse(content: str, warnings: list[str]) -> tuple[dict[str, Marked], list[tuple[str, str]]]:
    mentions: dict[str, Marked] = {}
    links: list[tuple[str, str]] = []
    triggers: dict[str, str] = {}  # an event stands for the mention that triggers it
    for number, line in enumerate(content.replace("\r", "").split("\n"), 1):
        if found := _MENTION.fullmatch(line):
            name, kind, start, gaps, end, text = found.groups()
            mentions[name] = Marked(int(start), int(end), kind, None if gaps else text)
            warnings += ["discontinuous_mention_flattened"] * bool(gaps)
        elif (found := _RELATION.fullmatch(line)) and IDENTITY.match(found[1]):
            links += pairwise(each.rpartition(":")[2] for each in found[2].split())
        elif found:
            warnings.append(OTHER_RELATION)
        elif found := re.match(r"(E\S+)\s+\S+:(T\S+)", line):
            triggers[found[1]] = found[2]
        elif not _IGNORED.fullmatch(line):
            raise BadInput(f"{excerpt(line)} is no line of brat's standoff: correct it", number)
    return mentions, [(triggers.get(a, a), triggers.get(b, b)) for a, b in links]


def pair_members(items: Iterable[Item | Standoff]) -> Iterator[Item]:
    """Join each .ann of an archive with its .txt, which may come a while before or after it."""
    waiting: deque[Item | Standoff] = deque()
    texts: set[str] = set()
    standoffs: dict[str, Standoff] = {}  # by their texts' sources
    characters = 0

    def release() -> Iterator[Item]:
        nonlocal characters
        item = waiting.popleft()
        characters -= _length(item)
        if isinstance(item, Standoff):
            text = text_of_standoff(item.source)
            if text not in texts and standoffs.pop(text, None) is not None:
                yield item.lacks_text()
        elif isinstance(item, Document) and (standoff := standoffs.pop(item.source, None)):
            yield with_standoff(item, standoff)
        else:
            yield item
        texts.discard(item.source)

    failure = None
    try:
        for item in items:
            waiting.append(item)
            characters += _length(item)
            if isinstance(item, Standoff):
                standoffs[text_of_standoff(item.source)] = item
            elif isinstance(item, Document):
                texts.add(item.source)
            while len(waiting) > _WAITING_ITEMS or (
                characters > _WAITING_CHARACTERS and len(waiting) > 1
            ):
                yield from release()
    except Exception as error:  # A damaged archive must not lose what came before the damage.
        failure = error
    while waiting:
        yield from release()
    if failure:
        raise failure


def _length(item: Item | Standoff) -> int:
    return len(getattr(item, "text", None) or getattr(item, "content", None) or "")
