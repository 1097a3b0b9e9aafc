"""Who writes to whom in mail and letters: by headers, greetings, signatures and quoted replies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from coref_transforms.analysis.layout import changes
from coref_transforms.knowledge.spans import places_of
from schemas.analysis import ENTITY_TYPE, NAME_TAGS, RELATION, TAG, Analysis
from schemas.document import Span

_GREETINGS = frozenset("Hi Hello Hey Dear Dearest Morning morning afternoon evening hi hey".split())
_SIGN_OFFS = frozenset(
    form
    for word in "thanks cheers regards best sincerely faithfully truly yours wishes love warmly "
    "cordially respectfully gratefully thank".split()
    for form in (word, word.title())
)
_IN_A_SIGN_OFF = _SIGN_OFFS | set(
    "kind Kind warm Warm many Many with With all All very the you again much Much in advance and "
    "so , ! . - -- — >".split()
)
_FIELDS = frozenset("From To Cc CC Bcc Subject Date Sent".split())
_CUES = _GREETINGS | _SIGN_OFFS | {"From", "To", "wrote"}
_NO_NAMES = frozenset("All Team Sir Sirs Madam Everyone Friends Colleagues There Folks".split())
_DASHES = ("-", "--", "–", "—")
_JOINERS = frozenset([",", ";", "and", "&"])
_LONGEST_NAME = 4
_LONGEST_SIGNATURE = 25
_LONGEST_LETTER = 2000  # words, where it stands within another text
_LEAD = 60  # words of address and date that may come before a greeting


@dataclass
class Message:
    """Ranges of tokens."""

    parts: list[Span] = field(default_factory=list)
    senders: list[Span] = field(default_factory=list)  # each time that the one sender is named
    addressees: list[Span] = field(default_factory=list)
    to_several: bool = False


def find_messages(analysis: Analysis) -> list[Message]:
    words = analysis.words
    if not words or (len(analysis.speaker_names) > 1 and "wrote" not in words):
        return []
    reader = _Reader(analysis)
    cues = [cue for place in places_of(words, _CUES) for cue in reader.cues(place)]
    name = reader.name_from(0) if words[0].istitle() else None
    if name and reader.ends_line(name[1]) and "," in words[name[1] : name[1] + 1]:
        cues.insert(0, ("greeting", 0, name, name[1]))
    cues = sorted([*cues, *reader.bare_signatures(cues)], key=lambda cue: cue[1])
    messages = reader.by_speaker(cues) or reader.divide(cues)
    return [each for each in messages if each.senders or each.addressees]


def named_spans(analysis: Analysis) -> Iterator[Span]:
    for message in find_messages(analysis):
        yield from message.senders + message.addressees
    if "I" in analysis.words and (author := find_byline(analysis)):
        yield author


def find_byline(analysis: Analysis) -> Span | None:
    """The one author in a line such as "By Ann Lee", near the top."""
    reader = _Reader(analysis)
    for place in places_of(analysis.words[:_LEAD], frozenset(["By", "by"])):
        name = reader.name_from(place + 1)
        if name and name[1] - name[0] > 1 and reader.starts_line(place):
            is_person = analysis.entity_types[name[0]] == ENTITY_TYPE["person"]
            if is_person and reader.ends_line(name[1]):
                return name
    return None


Cue = tuple[str, int, Span, int]
"""Its kind, where it starts, the name in it, and where it ends."""


class _Reader:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.words = analysis, analysis.words

    def cues(self, place: int) -> Iterator[Cue]:
        words, word = self.words, self.words[place]
        has_colon = words[place + 1 : place + 2] == [":"]
        if word in ("From", "To"):
            if has_colon and (name := self.name_from(place + 2)):
                yield word, place, name, name[1]
        elif word == "wrote":
            if has_colon and (name := self._name_before(place)):
                start = self._paragraph(place)[0]
                if (
                    "On" in words[max(start, place - _LONGEST_SIGNATURE) : place]
                    or name[0] == start
                ):
                    yield "wrote", name[0], name, place + 2
        elif self.analysis.quotes[place] >= 0:
            return
        elif word in _GREETINGS:
            start = place - (place > 0 and words[place - 1] in ("Good", "My"))
            name = self.name_from(place + 1 + (words[place + 1 : place + 2] == [","]))
            if name and self.starts_line(start):
                yield "greeting", start, name, name[1]
        else:
            yield from self._signature(place)

    def bare_signatures(self, cues: list[Cue]) -> Iterator[Cue]:
        """A name alone on the last line of a message that has a greeting and no sign-off."""
        closers = [*cues[1:], ("From", len(self.words), (0, 0), 0)]
        for (opener, _, _, opened), (closer, place, _, _) in zip(cues, closers, strict=False):
            if opener != "greeting" or closer not in ("From", "wrote"):
                continue
            end = place if place == len(self.words) else self._paragraph(place)[0]
            start = self._paragraph(end - 1)[0]
            name = self.name_from(start + (self.words[start] in _DASHES))
            if name and opened < start and name[1] == end:
                yield "signature", start, name, end

    def by_speaker(self, cues: list[Cue]) -> list[Message]:
        """A mail's reader takes the quoting marks off, and says who wrote each line instead."""
        speakers = [*self.analysis.speakers.tolist(), -1]
        if all(kind != "wrote" or speakers[at] == speakers[end] for kind, at, _, end in cues):
            return []
        messages = [Message() for _ in range(len(self.analysis.speaker_names) + 1)]
        starts = np.flatnonzero(changes(self.analysis.speakers)).tolist()
        for start, end in pairwise([*starts, len(self.words)]):
            messages[speakers[start]].parts.append((start, end))
        for kind, place, name, end in cues:
            own = messages[speakers[end if kind == "wrote" else place]]
            if kind in ("greeting", "To"):
                # In a thread, one writer may have written to several people in turn.
                own.to_several |= self._is_list(name, kind) or any(
                    self.words[first] != self.words[name[0]] for first, _ in own.addressees
                )
                own.addressees.append(name)
            elif kind != "wrote" or speakers[place] != speakers[end]:
                own.senders.append(name)
        return messages[:-1]  # the last has the lines of unknown writers

    def divide(self, cues: list[Cue]) -> list[Message]:
        """A header or a greeting opens a message, and a signature closes it."""
        count = len(self.words)
        messages, start, opened_by, last_end = [Message()], 0, "", 0

        def begin(place: int, kind: str) -> None:
            nonlocal start, opened_by
            messages[-1].parts.append((start, place))
            messages.append(Message())
            start, opened_by = place, kind

        for kind, place, name, end in cues:
            if kind == "wrote":
                outer = messages[-1] if opened_by != "signature" else messages[-2]
                begin(end, kind)
                messages[-1].senders.append(name)
                outer.addressees += [] if outer.addressees else [name]
                messages[-1].addressees += outer.senders[:1]
                quoted, own = self._split_reply(end)
                if quoted:
                    messages[-1].parts += quoted
                    outer.parts += own
                    start = max(end for _, end in quoted + own)
                    messages.append(Message(senders=outer.senders, addressees=outer.addressees))
            elif kind == "From":
                if opened_by != "To" or messages[-1].senders or place - last_end > _LEAD:
                    begin(place, kind)
                messages[-1].senders.append(name)
            elif place < start:  # within a quoted reply
                owner = next((m for m in messages if any(s <= place < e for s, e in m.parts)), None)
                if owner and kind != "To":
                    (owner.senders if kind == "signature" else owner.addressees).append(name)
            elif kind == "signature":
                if place - start <= _LONGEST_LETTER or end == count:
                    messages[-1].senders.append(name)
                    begin(end, kind)
            else:
                if opened_by not in ("From", "To", "wrote") or place - last_end > _LEAD:
                    begin(place, kind)
                messages[-1].addressees.append(name)
                messages[-1].to_several |= self._is_list(name, kind)
            last_end = end
        # A letter that is never signed, in the midst of a book, must not take in the rest.
        is_endless = opened_by == "greeting" and start > _LEAD and count - start > _LONGEST_LETTER
        messages[-1].parts.append((start, self._paragraph(start)[1] if is_endless else count))
        for message in messages:
            if not message.senders:
                message.parts = [(s, min(e, s + _LONGEST_LETTER)) for s, e in message.parts]
        return messages

    def name_from(self, start: int) -> Span | None:
        words, analysis = self.words, self.analysis
        start += words[start : start + 1] in (['"'], ["“"], [">"])
        end = start
        while end < min(len(words), start + _LONGEST_NAME) and words[end][0].isupper():
            is_next_line = end > start and (
                analysis.paragraphs[end] != analysis.paragraphs[start]
                or analysis.tags[end] not in NAME_TAGS
                or (analysis.relations[end] != RELATION["flat"] and end - start > 1)
            )
            is_field = words[end] in _FIELDS and words[end + 1 : end + 2] == [":"]
            if is_next_line or is_field or analysis.tags[end] == TAG["PRP"] or "@" in words[end]:
                break
            end += 1
        is_name = end > start and words[start] not in _NO_NAMES | _IN_A_SIGN_OFF | _GREETINGS
        return (start, end) if is_name and analysis.tags[end - 1] in NAME_TAGS else None

    def ends_line(self, place: int) -> bool:
        return self._paragraph(place - 1)[1] <= place + 1

    def _signature(self, place: int) -> Iterator[Cue]:
        words = self.words
        start, end = place, place + 1
        while start and words[start - 1] in _IN_A_SIGN_OFF and words[start - 1] not in ".!":
            if self.analysis.paragraphs[start - 1] != self.analysis.paragraphs[place]:
                break
            start -= 1
        while end < len(words) and words[end] in _IN_A_SIGN_OFF:
            if words[end] in _SIGN_OFFS:
                return  # the last such word speaks for the phrase
            end += 1
        name = self.name_from(end)
        if not name or not self.starts_line(start):
            return
        last = self._paragraph(name[0])[1]
        rest = words[name[1] : last]
        # In "Thanks, Tom." Tom is thanked. A signature is no sentence.
        if rest[:1] in ([], ["--"], ["-"], [">"]) or rest[0] in _FIELDS or rest[0] == "On":
            yield "signature", start, name, name[1]
        elif len(rest) <= _LONGEST_SIGNATURE and rest[0] not in ".!?":
            is_prose = any(word.islower() and word.isalpha() and len(word) > 3 for word in rest)
            if not is_prose:
                yield "signature", start, name, last

    def _name_before(self, place: int) -> Span | None:
        """In "On Monday, Ann Lee <ann@example.com> wrote:"."""
        words, end = self.words, place
        while end and (words[end - 1] in "<>()" or "@" in words[end - 1]):
            end -= 1
        start = end
        while start and end - start < _LONGEST_NAME and words[start - 1].istitle():
            start -= 1
        start += words[start] == "On"
        return (start, end) if start < end else None

    def _split_reply(self, start: int) -> tuple[list[Span], list[Span]]:
        """The paragraphs from here that begin with ">", and the answers between them."""
        quoted: list[Span] = []
        own: list[Span] = []
        while start < len(self.words) and (quoted or self.words[start] == ">"):
            end = self._paragraph(start)[1]
            is_quoted = self.words[start] == ">"
            if not is_quoted and ">" not in self.words[end : end + 1]:
                break
            (quoted if is_quoted else own).append((start, end))
            start = end
        return quoted, own

    def _is_list(self, name: Span, kind: str) -> bool:
        following = self.words[name[1] : self._paragraph(name[0])[1]][:_LONGEST_SIGNATURE]
        while following and (following[0] in "<>" or "@" in following[0]):
            following.pop(0)
        joiners = _JOINERS if kind == "To" else ("and", "&")
        return len(following) > 1 and following[0] in joiners and following[1].istitle()

    def starts_line(self, place: int) -> bool:
        return place == self._paragraph(place)[0] or self.words[place - 1] in ".!?>"

    def _paragraph(self, place: int) -> Span:
        numbers = self.analysis.paragraphs
        start, end = np.searchsorted(numbers, [numbers[place], numbers[place] + 1]).tolist()
        return start, end
