"""Reading the `Entity=` brackets of CorefUD and GUM."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from coref_transforms.formats.records import BadInput, excerpt
from schemas.document import Gold, Span

DEFAULT_FIELDS = "eid-etype-head-other"

_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_SPLIT = re.compile(r"(?:^|\|)Split(?:Ante)?=([^|]*)")
_CHUNK = re.compile(r"(\()?([^()]+)(\))?")
_PIECE = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")


@dataclass
class _Mention:
    entity: str
    type: str
    head: str  # position among the mention's nodes, from 1
    line: int
    pieces: list[range] = field(default_factory=list)  # of nodes


class EntityReader:
    """Takes a document's nodes in order and gives its chains.

    A mention in several pieces becomes one span from its first word to its last. A mention of
    empty nodes alone is dropped. Each adds an entry to `warnings`.
    """

    def __init__(self, fields: str, warnings: list[str]) -> None:
        self.declare(fields)
        self._warnings = warnings
        self._tokens_before: list[int] = []  # for each node
        self._is_word: list[bool] = []
        self._mentions: list[_Mention] = []
        self._open: dict[str, list[tuple[_Mention, int]]] = {}
        self._awaiting_pieces: dict[str, list[_Mention]] = {}
        self._members: dict[str, list[str]] = {}  # of each plural entity

    def declare(self, fields: str) -> None:
        """Set the names of an opening bracket's fields, as `# global.Entity` gives them."""
        self._fields = (fields or DEFAULT_FIELDS).split("-")
        self._id_field = next((f for f in ("eid", "GRP") if f in self._fields), self._fields[0])

    def add_node(self, misc: str, tokens_before: int, is_word: bool, line: int) -> bool:
        """Read one word or empty node, and say whether it had brackets."""
        node = len(self._is_word)
        self._tokens_before.append(tokens_before)
        self._is_word.append(is_word)
        if "Split" in misc and (split := _SPLIT.search(misc)):
            for member, _, group in (link.partition("<") for link in split[1].split(",")):
                self._members.setdefault(group, []).append(member)
        found = _ENTITY.search(misc) if "Entity=" in misc else None
        if found is None:
            return False
        for opens, body, closes in _CHUNK.findall(found[1]):
            if not opens and not closes:
                raise BadInput(f"Entity={excerpt(found[1])} lacks a bracket: correct it", line)
            label = self._open_bracket(body, node, line) if opens else body
            if closes:
                self._close_bracket(label, node, line)
        return True

    def _open_bracket(self, body: str, node: int, line: int) -> str:
        values = dict(zip(self._fields, body.split("-"), strict=False))
        label = values.get(self._id_field, body)
        piece = _PIECE.fullmatch(label)
        entity = piece[1] if piece else label
        awaiting = self._awaiting_pieces.get(entity)
        if piece and piece[2] != "1" and awaiting:
            mention = awaiting.pop()
        else:
            entity_type = unquote(values.get("etype", values.get("entity", "")))
            mention = _Mention(entity, entity_type, values.get("head", ""), line)
            self._mentions.append(mention)
        if piece and piece[2] != piece[3]:
            self._awaiting_pieces.setdefault(entity, []).append(mention)
        self._open.setdefault(label, []).append((mention, node))
        return label

    def _close_bracket(self, label: str, node: int, line: int) -> None:
        if label not in self._open:  # older GUM repeats all the fields when it closes
            values = dict(zip(self._fields, label.split("-"), strict=False))
            label = values.get(self._id_field, label)
        if not self._open.get(label):
            raise BadInput(
                f"entity {excerpt(label)} closes here but is not open: correct the brackets", line
            )
        mention, first_node = self._open[label].pop()
        mention.pieces.append(range(first_node, node + 1))

    def finish(self) -> Gold:
        for label, stack in self._open.items():
            if stack:
                raise BadInput(
                    f"entity {excerpt(label)} opens here and never closes: correct the brackets",
                    stack[-1][0].line,
                )
        gold = Gold([])
        chains: dict[str, set[Span]] = {}
        for mention in self._mentions:
            last_node = max(piece[-1] for piece in mention.pieces)
            start = self._tokens_before[min(piece[0] for piece in mention.pieces)]
            span = (start, self._tokens_before[last_node] + self._is_word[last_node])
            if span[0] == span[1]:
                self._warnings.append("zero_mention_dropped")
                continue
            if len(mention.pieces) > 1:
                self._warnings.append("discontinuous_mention_flattened")
            chains.setdefault(mention.entity, set()).add(span)
            if mention.type:
                gold.types[span] = mention.type
            if (head := self._head_token(mention)) is not None:
                gold.heads[span] = head
        gold.chains = [sorted(spans) for spans in chains.values()]
        numbers = {entity: number for number, entity in enumerate(chains)}
        for group, members in self._members.items():
            if group in numbers:
                gold.members[numbers[group]] = sorted({numbers[m] for m in members if m in numbers})
        return gold

    def _head_token(self, mention: _Mention) -> int | None:
        if not mention.head.isdecimal() or len(mention.head) > 9:
            return None
        position = int(mention.head) - 1
        for piece in mention.pieces:
            if 0 <= position < len(piece):
                node = piece[position]
                if self._is_word[node]:
                    return self._tokens_before[node]
                self._warnings.append("empty_node_as_head")
                return None
            position -= len(piece)
        return None
