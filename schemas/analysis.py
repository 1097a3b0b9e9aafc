"""What one pass of the encoder finds in a document: all that the decoders need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from schemas.document import Floats, Ints, Span, Syntax

# Archives store indices into these three tables, so they may grow only at the end.
TAGS = tuple(
    "XX NN NNS NNP NNPS PRP PRP$ WP WP$ WDT WRB DT PDT CD JJ JJR JJS RB RBR RBS RP IN TO CC POS "
    "EX MD VB VBD VBG VBN VBP VBZ UH FW LS SYM "
    "$ . , : `` '' -LRB- -RRB- HYPH NFP ADD AFX GW".split()
)
RELATIONS = tuple(
    "dep root nsubj nsubj:pass csubj obj iobj obl obl:agent nmod nmod:poss nmod:desc appos "
    "compound compound:prt flat fixed amod nummod det case cop aux mark cc conj acl acl:relcl "
    "advcl advmod xcomp ccomp expl vocative discourse parataxis dislocated list orphan goeswith "
    "reparandum punct".split()
)
ENTITY_TYPES = tuple(
    "unknown person place organization object event time substance animal plant abstract".split()
)

TAG = {name: index for index, name in enumerate(TAGS)}
RELATION = {name: index for index, name in enumerate(RELATIONS)}
NAME_TAGS = frozenset([TAG["NNP"], TAG["NNPS"]])
SUBJECTS = (RELATION["nsubj"], RELATION["nsubj:pass"])
ENTITY_TYPE = {name: index for index, name in enumerate(ENTITY_TYPES)}


class _ComparedByValue:
    """A dataclass's own `==` cannot compare arrays."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(mine, theirs) if isinstance(mine, np.ndarray) else mine == theirs
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )


@dataclass(eq=False)
class Parse(_ComparedByValue):
    """Tags and dependency arcs, coded as in an Analysis."""

    tags: Ints
    heads: Ints
    relations: Ints

    @classmethod
    def of_syntax(cls, syntax: Syntax) -> Parse:
        """A relation that the table lacks becomes its main type, or else "dep"."""
        relations = [
            RELATION.get(name, RELATION.get(name.partition(":")[0], 0)) for name in syntax.relations
        ]
        return cls(
            np.array([TAG.get(tag, 0) for tag in syntax.tags], np.int32),
            np.array(syntax.heads, np.int32),
            np.array(relations, np.int32),
        )


@dataclass(eq=False)
class Candidates(_ComparedByValue):
    """The encoder's possible mentions, in the text's order, with their likely antecedents.

    Spans are distinct and lie within a sentence. Probabilities hold float16 values, so that an
    archive stores them without loss.
    """

    spans: Ints  # (m, 2) half-open tokens
    heads: Ints  # (m,) the syntactic head; for a coordination, that of its first part
    scores: Floats  # (m,) probability of being a mention under the scheme
    antecedents: Ints  # (m, k) earlier candidates, likeliest first; -1 pads
    link_scores: Floats  # (m, k) probability of each; what a row lacks of 1 is "no antecedent"


@dataclass(eq=False)
class Analysis(_ComparedByValue):
    """A document's tokens and what is known of them. Arrays have one entry a token."""

    words: list[str]
    offsets: Ints  # (n, 2) code points of the text
    sentences: Ints  # sentence number
    paragraphs: Ints  # paragraph number
    speakers: Ints  # index into speaker_names; -1 where unknown
    speaker_names: list[str]
    quotes: Ints  # number of the quotation that holds the token; -1 outside any
    tags: Ints  # index into TAGS
    heads: Ints  # token in the same sentence; -1 for a root. There are no cycles
    relations: Ints  # index into RELATIONS
    entity_types: Ints  # index into type_names, for the phrase that the token heads
    scheme: str
    candidates: Candidates
    type_names: tuple[str, ...] = ENTITY_TYPES  # the model's; its own come after ENTITY_TYPES


Labelled = tuple[Analysis, Sequence[Sequence[Span]]]
"""An analysis and its gold chains."""
