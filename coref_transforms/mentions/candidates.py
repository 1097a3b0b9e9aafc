"""The spans that the detector chooses from: phrases of the dependency tree, or the encoder's.

Corpora disagree on where a phrase ends (after an apposition, a relative clause or "'s", or before
it), and a parser misattaches modifiers. So a head word proposes several boundaries, and the
classifier picks one.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from schemas.analysis import RELATIONS, TAGS, Analysis
from schemas.document import Ints

# Features read a span's words, so bounds on its length and rivals keep the cost linear.
MAX_WORDS = 100
MAX_BOUNDARIES = 5

NOUN_TAGS = frozenset("NN NNS NNP NNPS".split())
PRONOUN_TAGS = frozenset(["PRP", "PRP$"])
PUNCTUATION_TAGS = frozenset(". , : `` '' -LRB- -RRB- HYPH NFP".split())

_ARGUMENTS = frozenset("nsubj nsubj:pass obj iobj obl obl:agent nmod nmod:poss appos".split())
_NUMBER_LIKE_TAGS = frozenset("CD DT $ SYM FW ADD".split())
_PART_OF_A_WORD = frozenset("flat fixed goeswith".split())
_PREMODIFIERS = frozenset("det amod compound nummod nmod:poss nmod:desc nmod acl flat".split())
_OUTSIDE_ON_THE_LEFT = frozenset("case cop aux mark cc nsubj nsubj:pass csubj expl".split())
_POSTMODIFIERS = _PART_OF_A_WORD | set("nmod acl acl:relcl amod nummod compound nmod:desc".split())
_CLOSERS = {"-LRB-": "-RRB-", "``": "''"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_EVENT_ANAPHORS = frozenset(["this", "that"])


@dataclass
class CandidateSpans:
    """Possible mentions. Those of one phrase are rivals: at most one becomes a mention."""

    spans: Ints  # (c, 2) half-open tokens
    heads: Ints
    phrases: Ints  # a number for the phrase; a coordination and its first part are two
    boundaries: list[str]  # how the span was cut, such as "usual" or "after nmod before appos"
    encoder_rows: Ints  # row of Analysis.candidates; -1 where the encoder lacks the span

    def __len__(self) -> int:
        return len(self.heads)


def find_candidates(analysis: Analysis, *, syntax: bool, encoder: bool) -> CandidateSpans:
    """Return the candidates of the tree, of the encoder, or of both."""
    found = analysis.candidates
    if not syntax:
        rows = np.arange(len(found.heads), dtype=np.int32)
        return CandidateSpans(found.spans, found.heads, rows, ["encoder"] * len(rows), rows)

    row_of = encoder_rows(analysis)
    proposals = list(_Tree(analysis).proposals())
    if encoder:
        phrase_of = {(start, end): phrase for start, end, _, phrase, _ in proposals}
        for span, row in row_of.items():
            if span not in phrase_of:
                head = int(found.heads[row])
                proposals.append((*span, head, 2 * head, "encoder"))
    numbers = np.array([proposal[:4] for proposal in proposals], dtype=np.int32).reshape(-1, 4)
    return CandidateSpans(
        spans=numbers[:, :2],
        heads=numbers[:, 2],
        phrases=numbers[:, 3],
        boundaries=[proposal[4] for proposal in proposals],
        encoder_rows=np.array([row_of.get(p[:2], -1) for p in proposals], dtype=np.int32),
    )


def encoder_rows(analysis: Analysis) -> dict[tuple[int, int], int]:
    """Map each of the encoder's spans to its row."""
    spans = analysis.candidates.spans.tolist()
    return {(start, end): row for row, (start, end) in enumerate(spans)}


class _Tree:
    """A document's dependency arcs, with each token's dependents and the extent of its subtree."""

    def __init__(self, analysis: Analysis) -> None:
        self.words = analysis.words
        self.sentences: list[int] = analysis.sentences.tolist()
        self.tags = [TAGS[tag] for tag in analysis.tags.tolist()]
        self.relations = [RELATIONS[relation] for relation in analysis.relations.tolist()]
        self.parents: list[int] = analysis.heads.tolist()
        count = len(self.words)
        self.dependents: list[list[int]] = [[] for _ in range(count)]
        top_down = []
        for token, parent in enumerate(self.parents):
            if parent < 0:
                top_down.append(token)
            elif self.relations[token] != "punct":
                # Punctuation is attached too unreliably to set a boundary.
                self.dependents[parent].append(token)
        for token in top_down:
            top_down.extend(self.dependents[token])
        self.starts = list(range(count))
        self.ends = list(range(1, count + 1))
        for token in reversed(top_down):
            parent = self.parents[token]
            if parent >= 0:
                self.starts[parent] = min(self.starts[parent], self.starts[token])
                self.ends[parent] = max(self.ends[parent], self.ends[token])

    def proposals(self) -> Iterator[tuple[int, int, int, int, str]]:
        """Yield the start, end, head, phrase number and boundary of each candidate."""
        before_event_anaphor = self._sentences_before_event_anaphors()
        for head, tag in enumerate(self.tags):
            if self._heads_noun_phrase(head):
                cuts = self._noun_phrase_cuts(head)
            elif tag.startswith("VB") and self.parents[head] < 0:
                if self.sentences[head] not in before_event_anaphor:
                    continue
                cuts = self._event_cuts(head)
            else:
                continue
            seen = set()
            for start, end, coordinated, boundary in cuts:
                if end - start <= MAX_WORDS:
                    span = self._close_brackets(start, end)
                    if span not in seen:
                        seen.add(span)
                        yield *span, head, 2 * head + coordinated, boundary

    def _sentences_before_event_anaphors(self) -> set[int]:
        return {
            self.sentences[token] - 1
            for token, word in enumerate(self.words)
            if self.relations[token] in _ARGUMENTS and word.lower() in _EVENT_ANAPHORS
        }

    def _heads_noun_phrase(self, token: int) -> bool:
        tag, relation = self.tags[token], self.relations[token]
        if tag in PRONOUN_TAGS:
            return True
        if relation in _PART_OF_A_WORD or tag in PUNCTUATION_TAGS:
            return False
        if tag in NOUN_TAGS:
            return True
        if tag in _NUMBER_LIKE_TAGS:
            return relation not in ("det", "nummod", "cc", "advmod", "case")
        if tag == "RB" and self.words[token].lower() in ("here", "there"):
            return True
        if tag in ("WP", "WP$", "WDT"):
            return False
        has_determiner = any(self.relations[other] == "det" for other in self.dependents[token])
        return relation in _ARGUMENTS or has_determiner

    def _event_cuts(self, verb: int) -> Iterator[tuple[int, int, bool, str]]:
        yield verb, verb + 1, False, "verb"
        yield self.starts[verb], self.ends[verb], False, "clause"

    def _noun_phrase_cuts(self, head: int) -> Iterator[tuple[int, int, bool, str]]:
        start, other_starts = self._starts(head)
        end, other_ends = self._ends(head)
        yield start, end, False, "usual"
        for other_start, boundary in other_starts[:MAX_BOUNDARIES]:
            yield other_start, end, False, boundary
        for other_end, coordinated, boundary in other_ends[: 2 * MAX_BOUNDARIES]:
            yield start, other_end, coordinated, boundary

    def _starts(self, head: int) -> tuple[int, list[tuple[int, str]]]:
        """Return where the phrase usually starts, and where else it may."""
        starts = [(head, "head")]
        usual = 0
        for token in reversed(self.dependents[head]):
            if token > head:
                continue
            relation = self.relations[token]
            if relation in _OUTSIDE_ON_THE_LEFT:
                break
            starts.append((self.starts[token], relation))
            if relation in _PREMODIFIERS:
                usual = len(starts) - 1
        others = [(start, f"from {relation}") for start, relation in starts[usual + 1 :]]
        if usual > 0:
            others.append((starts[usual - 1][0], f"without {starts[usual][1]}"))
        return starts[usual][0], others

    def _ends(self, head: int) -> tuple[int, list[tuple[int, bool, str]]]:
        """Return where the phrase usually ends, and where else it or its coordination may."""
        following = [token for token in self.dependents[head] if token > head]
        kinds = ["head", *map(self._kind_of_postmodifier, following), "nothing"]
        ends = [head + 1, *(self.ends[token] for token in following)]
        usual = 0
        while kinds[usual + 1] in _POSTMODIFIERS or kinds[usual + 1] == "possessive":
            usual += 1
        others = []
        coordinated = False
        for index, end in enumerate(ends):
            kind, next_kind = kinds[index], kinds[index + 1]
            coordinated = coordinated or kind == "conj"
            if kind in ("cop", "nsubj", "clause"):
                break
            if index == usual or kind == next_kind == "conj" or next_kind in _PART_OF_A_WORD:
                continue
            side = "short" if index < usual else "long"
            others.append((end, coordinated, f"{side} after {kind} before {next_kind}"))
        return ends[usual], others

    def _kind_of_postmodifier(self, token: int) -> str:
        if self.tags[token] == "POS":
            return "possessive"
        relation = self.relations[token]
        if relation == "conj":
            has_subject = any(
                self.relations[other] in ("nsubj", "nsubj:pass", "cop")
                for other in self.dependents[token]
            )
            if has_subject or self.tags[token].startswith("VB"):
                return "clause"
        return relation

    def _close_brackets(self, start: int, end: int) -> tuple[int, int]:
        """Take in the brackets and quotation marks whose partners lie inside the span."""
        if end - start < 3:
            return start, end
        tags, sentence = self.tags, self.sentences[start]
        while end < len(tags) and tags[end] in _OPENERS and self.sentences[end] == sentence:
            inside = tags[start:end]
            if inside.count(_OPENERS[tags[end]]) <= inside.count(tags[end]):
                break
            end += 1
        while start > 0 and tags[start - 1] in _CLOSERS and self.sentences[start - 1] == sentence:
            inside = tags[start:end]
            if inside.count(_CLOSERS[tags[start - 1]]) <= inside.count(tags[start - 1]):
                break
            start -= 1
        return start, end
