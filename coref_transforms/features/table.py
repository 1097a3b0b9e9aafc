"""The mention table: what is known of each mention, a column at a time.

Every column is computed on first use, so a model pays only for the features that it names.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np

from coref_transforms.features.categories import Flags, Indices, Kind
from coref_transforms.features.lexicons import Lexicons
from coref_transforms.features.links import EncoderLinks
from coref_transforms.features.person_names import PersonName
from coref_transforms.features.profiles import Profiles, profile_mentions
from coref_transforms.features.quotations import Quote, find_quoted_speakers, find_quotes
from coref_transforms.features.voices import find_participants
from coref_transforms.names import Aliases
from schemas.analysis import RELATION, RELATIONS, Analysis
from schemas.clustering import Mentions

T = TypeVar("T")

_TIER_OF_KIND = np.array([2, 3, 1, 1])
_IS_SUBJECT = np.zeros(len(RELATIONS), dtype=bool)
_IS_SUBJECT[[RELATION["nsubj"], RELATION["nsubj:pass"]]] = True


@dataclass(eq=False)
class MentionTable:
    """One row a mention, in the order of `mentions`. Values are those of `categories`.

    Columns named `*_id` number the distinct values of this document; -1 means none.
    """

    analysis: Analysis
    mentions: Mentions
    lexicons: Lexicons
    derived: dict[Callable[..., Any], Any] = field(default_factory=dict, repr=False)
    aliases: Aliases | None = None  # the user's

    def __len__(self) -> int:
        return len(self.mentions.heads)

    # Where the mention is.

    @cached_property
    def start(self) -> Indices:
        return self.mentions.spans[:, 0].astype(np.intp)

    @cached_property
    def end(self) -> Indices:
        return self.mentions.spans[:, 1].astype(np.intp)

    @cached_property
    def head(self) -> Indices:
        """The syntactic head token."""
        return self.mentions.heads.astype(np.intp)

    @cached_property
    def sentence(self) -> Indices:
        return self.analysis.sentences[self.start].astype(np.intp)

    @cached_property
    def paragraph(self) -> Indices:
        return self.analysis.paragraphs[self.start].astype(np.intp)

    @cached_property
    def quote(self) -> Indices:
        """The quotation that holds the mention, or -1."""
        return self.analysis.quotes[self.head].astype(np.intp)

    @cached_property
    def speaker(self) -> Indices:
        """Who speaks the turn that holds the mention, or -1."""
        return self.analysis.speakers[self.head].astype(np.intp)

    @cached_property
    def governor(self) -> Indices:
        """The token that the head depends on, or -1."""
        return self.analysis.heads[self.head].astype(np.intp)

    @property
    def core_end(self) -> Indices:
        """Where the mention ends without any apposition, bracket or relative clause."""
        return self.profiles.core_end

    @cached_property
    def relation(self) -> Indices:
        return self.analysis.relations[self.head].astype(np.intp)

    @cached_property
    def is_subject(self) -> Flags:
        return _IS_SUBJECT[self.relation]

    # What it refers to.

    @cached_property
    def profiles(self) -> Profiles:
        return profile_mentions(self.analysis, self.mentions, self.lexicons)

    @property
    def kind(self) -> Indices:
        return self.profiles.kind

    @property
    def gender(self) -> Indices:
        return self.profiles.gender

    @property
    def number(self) -> Indices:
        return self.profiles.number

    @property
    def animacy(self) -> Indices:
        return self.profiles.animacy

    @property
    def person(self) -> Indices:
        return self.profiles.person

    @property
    def semantic_type(self) -> Indices:
        """An index into ENTITY_TYPES. It is unknown for "it" and "they"."""
        return self.profiles.semantic_type

    @property
    def pronoun(self) -> Indices:
        """The pronoun's family."""
        return self.profiles.pronoun

    @property
    def determiner(self) -> Indices:
        return self.profiles.determiner

    @property
    def is_coordination(self) -> Flags:
        return self.profiles.is_coordination

    @cached_property
    def is_pronoun(self) -> Flags:
        return self.kind == Kind.PRONOUN

    @cached_property
    def is_name(self) -> Flags:
        return self.kind == Kind.NAME

    @cached_property
    def confidence(self) -> Indices:
        """The paper's tier of trust in the properties: pronouns 3, names 2, the others 1."""
        return _TIER_OF_KIND[self.kind]

    @cached_property
    def participant(self) -> Indices:
        """The speaker who is meant: by "I", by "you" between two people, or by name. Else -1."""
        return find_participants(self)

    @cached_property
    def quotes(self) -> list[Quote]:
        return find_quotes(self)

    @cached_property
    def quoted_speaker(self) -> Indices:
        """The mention that is said to speak the quotation that holds this one, or -1."""
        return find_quoted_speakers(self)

    # Its words.

    @cached_property
    def words(self) -> list[tuple[str, ...]]:
        """Each mention's words in lower case, without a closing "'s"."""
        return self.profiles.words

    @cached_property
    def text_id(self) -> Indices:
        """Equal for equal cores, apart from case and a leading article or demonstrative."""
        return number_values(self.profiles.texts)

    @cached_property
    def head_id(self) -> Indices:
        """The head noun, which for a name is its last word before any "of". Pronouns have none."""
        return number_values(self.profiles.head_words)

    @property
    def names(self) -> list[tuple[str, ...]]:
        """The words of each proper name in lower case, without titles; empty for other mentions."""
        return self.profiles.names

    @cached_property
    def name_id(self) -> Indices:
        return number_values(self.names)

    @property
    def person_names(self) -> list[PersonName | None]:
        """The parts of each name of a person."""
        return self.profiles.person_names

    # What the encoder makes of it.

    @cached_property
    def links(self) -> EncoderLinks:
        return EncoderLinks(self.analysis.candidates, self.mentions.candidates)


def per_table(compute: Callable[[MentionTable], T]) -> Callable[[MentionTable], T]:
    """Make a function one more lazy column, kept beside the features that need it."""

    @wraps(compute)
    def cached(table: MentionTable) -> T:
        if compute not in table.derived:
            table.derived[compute] = compute(table)
        return table.derived[compute]

    return cached


def number_values(values: Iterable[Hashable]) -> Indices:
    """Number distinct values in order of appearance. An empty value or None gets -1."""
    ids: dict[Hashable, int] = {}
    numbers = [ids.setdefault(value, len(ids)) if value else -1 for value in values]
    return np.array(numbers, dtype=np.intp)
