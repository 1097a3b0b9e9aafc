"""A name as it is said again: "the heron" for "A heron", "Nora's brother" for "her brother"."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from coref_transforms.features import MentionTable
from coref_transforms.features.categories import Animacy, Determiner, Pronoun
from coref_transforms.features.pronouns import DETERMINERS, POSSESSIVE_ENDINGS, PRONOUNS
from coref_transforms.names.spelling import STYLES
from coref_transforms.resolution.naming import Name
from coref_transforms.resolution.words import PLURAL_TAGS, PROPER_TAGS, words_of
from schemas.analysis import ENTITY_TYPE

_INDEFINITE = frozenset("a an one some several many most both few such".split())
_ALWAYS_PLURAL = frozenset("people police cattle staff clergy personnel".split())
_SHARES = frozenset("% percent cent half third quarter majority minority rest".split())
_KINDS_OF_PEOPLE = frozenset("man mankind humanity management".split())
_VOICES = (Pronoun.ME, Pronoun.WE, Pronoun.YOU)


class Phrase(NamedTuple):
    text: str  # as in the middle of a sentence
    is_plural: bool = False
    ends_in_plural: bool = False  # as "Mr. Jones" does not, and "the team of nurses" does
    is_person: bool = False
    confidence: float = 1.0  # that the names put in for its own pronouns are right


class Phraser:
    def __init__(self, table: MentionTable, text: str) -> None:
        self._table, self._words, self._text = table, words_of(table), text
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"

    def phrase(
        self, name: Name, place: int, resolve: Callable[[int], Phrase | None]
    ) -> Phrase | None:
        """The name as it reads at a token. `resolve` gives the phrase of a pronoun inside it."""
        words, is_plural = self._words, self._is_plural(name)
        is_whole_plural = is_plural and not self._table.is_coordination[name.row]
        facts = (
            is_plural,
            words.tags[name.end - 1] in PLURAL_TAGS or (is_whole_plural and name.is_proper),
            bool(self._table.animacy[name.row] == Animacy.ANIMATE),
        )
        pieces = words.spell(self._text, name.start, name.end)
        if name.is_proper or name.text != " ".join("".join(pieces).split()):  # or the user's own
            has_article = name.text.startswith("The ") and words.opens(name.start)
            return Phrase("t" + name.text[1:] if has_article else name.text, *facts)

        confidence = 1.0
        pieces[0] = self._uncapitalised(pieces[0], name.start)
        for index, token in enumerate(range(name.start, name.end)):
            word, space = words.lower[token], " " * pieces[index].startswith(" ")
            begins = index == 0 or words.lower[token - 1] in ("and", "or", ",", "all", "both")
            if words.text[token + 1] in STYLES:
                pieces[index] = space + words.text[token]
            elif words.tags[token] in ("PRP", "PRP$") and word in PRONOUNS:
                if PRONOUNS[word].family in _VOICES and self._is_one_voice(token, place):
                    continue
                if inner := resolve(token):
                    is_owner = words.tags[token] == "PRP$"
                    pieces[index] = space + (self.possessive(inner) if is_owner else inner.text)
                    confidence *= inner.confidence
                elif words.tags[token] == "PRP$" and words.lower[token + 1] != "own":
                    pieces[index] = space + "the"
                else:
                    return None
            elif not index and word == "both" and self._table.is_coordination[name.row]:
                pieces[index] = ""
            elif begins and word == "another":
                pieces[index] = space + "the other"
            elif word in _INDEFINITE and not words.is_glued(token + 1) and token + 1 < name.end:
                if words.lower[token + 1] in DETERMINERS or words.lower[token + 1] == "few":
                    pieces[index] = ""  # as in "such a" and "a few"
                elif begins or not pieces[index - 1]:
                    pieces[index] = space + "the"
        text = " ".join("".join(pieces).split())
        return Phrase(
            f"the {text}" if self._lacks_article(name, place) else text, *facts, confidence
        )

    def possessive(self, phrase: Phrase) -> str:
        if phrase.text.endswith(("'s", "’s")):
            return phrase.text  # as in "McDonald's"
        is_bare = phrase.ends_in_plural and phrase.text.endswith("s")
        return phrase.text + self._apostrophe + "s" * (not is_bare)

    def _is_plural(self, name: Name) -> bool:
        words, head = self._words, int(self._table.head[name.row])
        if self._table.is_coordination[name.row]:
            return True
        if words.lower[head] in _SHARES and words.lower[head + 1] == "of":
            head = words.heads[head + 1]  # "half of the staff are"
        if not name.start <= head < name.end or name.is_proper and "of" not in name.text.split():
            head = name.end - 1
        is_team = name.is_proper and words.lower[name.start] == "the" and name.text.endswith("s")
        return (
            words.tags[head] in PLURAL_TAGS
            or words.lower[head] in _ALWAYS_PLURAL
            or (is_team and head == name.end - 1 and not name.text.endswith(("ss", "us")))
        )

    def _uncapitalised(self, piece: str, token: int) -> str:
        """A capital is the word's own in "French", "NASA" and names, or away from an opening."""
        words = self._words
        word = words.lower[token]
        if word in DETERMINERS:
            return piece.lower()
        is_own = (
            words.tags[token] in PROPER_TAGS
            or not piece[1:].islower()
            or word in self._table.lexicons.demonyms
            or not words.opens(token)
            or piece in words.capitalised
        )
        return piece if is_own else piece.lower()

    def _is_one_voice(self, token: int, other: int) -> bool:
        analysis = self._table.analysis
        return all(each[token] == each[other] for each in (analysis.quotes, analysis.speakers))

    def _lacks_article(self, name: Name, place: int) -> bool:
        """ "Two men" and "Chop onions" speak of certain ones; "Herons eat fish" speaks of all."""
        table, words = self._table, self._words
        start, head = name.start, int(table.head[name.row])
        is_determined = words.lower[start] in DETERMINERS or words.lower[start] in _INDEFINITE
        if is_determined or not POSSESSIVE_ENDINGS.isdisjoint(words.lower[start : name.end]):
            return False
        said_before = bisect_left(name.bearers, place, key=table.head.__getitem__)
        if said_before and table.determiner[name.bearers[said_before - 1]] == Determiner.THE:
            return True
        # What was cut off said which ones: "pupils who cheat" are not all pupils.
        is_narrowed = name.end < table.end[name.row] and words.text[name.end][0].isalpha()
        is_cut = start > table.start[name.row] and words.tags[start] not in PROPER_TAGS
        if words.tags[start] == "CD" or is_cut:
            return True
        if is_narrowed and not table.is_coordination[name.row]:
            return True
        if table.animacy[name.row] == Animacy.ANIMATE and words.tags[head] == "NN":
            return not (self._is_plural(name) or words.lower[head] in _KINDS_OF_PEOPLE)
        is_stuff = table.semantic_type[name.row] == ENTITY_TYPE["substance"]
        if table.is_coordination[name.row] or not (words.tags[head] == "NNS" or is_stuff):
            return False
        verb = words.heads[head]
        tense = words.tags[min(words.dependents(verb, "aux", "cop"), default=verb)]
        is_order = tense == "VB" and words.heads[verb] < 0
        return tense == "VBD" or is_order
