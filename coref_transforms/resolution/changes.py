"""How one mention changes when it gets a name: a replacement or a gloss, in good English."""

from __future__ import annotations

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Determiner, Kind
from coref_transforms.features.pronouns import POSSESSIVE_ENDINGS
from coref_transforms.resolution.extents import name_extent
from coref_transforms.resolution.idioms import must_stay
from coref_transforms.resolution.naming import Name, is_place_of_its_own, name_form
from coref_transforms.resolution.phrasing import Phrase, Phraser
from coref_transforms.resolution.verbs import clitic, reflexives, verb_changes
from coref_transforms.resolution.words import PROPER_TAGS, VOICES, words_of

_PLAIN = frozenset("he him she her it they them i me you".split())
_POSSESSIVE = frozenset("his hers its their theirs my mine your yours".split())
_PARTICLES = frozenset("da de del della der di do dos du la van von upon".split())
_WORDS_FOR_WORDS = ("name", "term", "word", "title", "phrase")
POINTS_BACK = (Determiner.THE, Determiner.DEMONSTRATIVE)

Change = tuple[int, int, str]
"""A range of the text and its replacement."""


class Changer:
    """Each method gives no change where the name would not read well."""

    def __init__(self, table: MentionTable, phraser: Phraser, glosses: bool) -> None:
        self._table, self._words = table, words_of(table)
        self._phraser, self._glosses = phraser, glosses

    def for_pronoun(self, row: int, phrase: Phrase) -> list[Change]:
        words, head = self._words, int(self._table.head[row])
        word = words.lower[head]
        if word not in _PLAIN and word not in _POSSESSIVE or must_stay(words, head):
            return []
        if words.text[head] == "IT" and not self._is_shouted(head):
            return []
        is_owner = word in _POSSESSIVE or (word == "her" and words.tags[head] == "PRP$")
        text = self._phraser.possessive(phrase) if is_owner else phrase.text
        if self._glosses or self._table.pronoun[row] in VOICES:
            last = head
            while clitic(words, last + 1):
                last += 1
            return self._gloss(last + 1, text)
        if word == "them" and words.lower[head + 1] in ("all", "both"):
            return []
        if self._is_introduced(head, phrase):
            return []
        if is_owner and phrase.text.lower() == f"the {words.lower[words.heads[head]]}":
            return []  # "the level rose to its highest level"
        to_singular = word == "they" and not phrase.is_plural
        verbs = verb_changes(words, head, to_singular)
        if to_singular and not phrase.is_person:
            verbs |= dict.fromkeys(reflexives(words, head), "itself")
        changes = [(words.starts[token], words.ends[token], new) for token, new in verbs.items()]
        return [self._replacement(head, head + 1, text), *changes]

    def _is_introduced(self, pronoun: int, phrase: Phrase) -> bool:
        """ "She is Nora Vance" and "it is the plan of a fool" would come to say nothing."""
        words = self._words
        predicate = words.heads[pronoun]
        is_subject = words.relations[pronoun] == "nsubj" and words.dependents(predicate, "cop")
        is_noun = words.tags[predicate].startswith("NN") and not words.dependents(predicate, "case")
        return (
            bool(is_subject) and is_noun and words.lower[predicate] in phrase.text.lower().split()
        )

    def for_name(self, row: int, name: Name, phrase: Phrase) -> list[Change]:
        """A part of the name grows into the whole. Another name stays, as people search for it."""
        words = self._words
        start, end = name_extent(self._table, row)
        is_modifier = words.relations[int(self._table.head[row])] == "compound"
        if (is_modifier and words.tags[end] in PROPER_TAGS) or words.lower[end] == "-":
            return []  # "Vance Foundation" is a name of its own
        if words.text[end] in _PARTICLES and words.text[end + 1].istitle():
            return []  # and so is "Vila do Conde"
        short = name_form(words, (start, end))
        full = name_form(words, (name.start, name.end))
        if is_place_of_its_own(self._table, row, full):
            return []
        if self._glosses or not set(short) < set(full):
            return self._gloss(end, phrase.text.removeprefix("the "))
        text = phrase.text
        is_modified = start > self._table.start[row] or (
            is_modifier and words.lower[start] != "the"
        )
        if words.lower[start] != "the" and end - start > len(short):
            # It has a title, which stays: "Dr. Vance" becomes "Dr. Nora Vance".
            if name.end - name.start == len(full):
                start = end - len(short)
            is_modified = True
        if is_modified or words.lower[start] == "the":
            start += words.lower[start] == "the"
            text = text.removeprefix("the ").removeprefix("The ")
        return [self._replacement(start, end, text)]

    def for_description(self, row: int, phrase: Phrase, keeps_words: bool) -> list[Change]:
        table, words = self._table, self._words
        start, head, end = (
            int(table.start[row]),
            int(self._table.head[row]),
            int(table.core_end[row]),
        )
        if table.kind[row] != Kind.DEFINITE or not words.tags[head].startswith("NN"):
            return []
        if words.lower[head] in (phrase.text.lower().removeprefix("the "), *_WORDS_FOR_WORDS):
            return []
        is_plain = table.determiner[row] in POINTS_BACK and end - start == 2
        is_restricted = words.lower[end] in ("who", "which") or words.dependents(head, "acl:relcl")
        if self._glosses or is_restricted or (keeps_words and not is_plain):
            is_owner = words.lower[head + 1] in POSSESSIVE_ENDINGS and words.tags[head + 1] == "POS"
            if is_owner:
                return self._gloss(head + 2, self._phraser.possessive(phrase))
            return self._gloss(head + 1 if is_restricted else end, phrase.text)
        if words.tags[end] == "POS":
            return [self._replacement(start, end + 1, self._phraser.possessive(phrase))]
        return [self._replacement(start, end, phrase.text)]

    def _gloss(self, past: int, text: str) -> list[Change]:
        """After the tokens before `past`, unless that is the middle of a word."""
        words = self._words
        if words.tags[past] == "POS":
            past += 1
        if words.is_glued(past) and (words.text[past][0].isalnum() or words.text[past] == "-"):
            return []
        return [(words.ends[past - 1], words.ends[past - 1], f" [{text}]")]

    def _replacement(self, start: int, end: int, text: str) -> Change:
        words = self._words
        first = text.split()[0]
        if self._is_shouted(start):
            text = text.upper()
        elif (
            words.text[start][0].isupper() and words.opens(start) and first[1:] == first[1:].lower()
        ):
            text = text[0].upper() + text[1:]  # but not in "eBay"
        if words.text[end] == ".":
            text = text.removesuffix(".")  # one stop after "Acme Inc."
        return words.starts[start], words.ends[end - 1], text

    def _is_shouted(self, token: int) -> bool:
        text = self._words.text
        neighbours = text[token - 1] + text[token + 1]
        return len(text[token]) > 1 and text[token].isupper() and neighbours.isupper()
