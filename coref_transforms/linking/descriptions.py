"""What the words around a name say of it: "the chief executive of Acme", or a year of birth."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coref_transforms.linking.spotting import Run, one_of
from coref_transforms.linking.tokens import Tokens
from coref_transforms.linking.vocabulary import OFFICES, OFFICES_AS_SURNAMES
from schemas.analysis import RELATION, RELATIONS, TAG, TAGS


def _tags(names: str) -> frozenset[int]:
    return frozenset(TAG[name] for name in names.split())


_NOUNS = _tags("NN NNS NNP NNPS")
_MODIFIERS = _NOUNS | _tags("JJ JJS JJR CD HYPH POS")
_DETERMINERS = _tags("DT PRP$")
_CLINGING = _tags("HYPH POS")
_WITHIN_A_PHRASE = _MODIFIERS | _DETERMINERS | _tags("IN CC")
_OFFICES = {word.title() for word in OFFICES - OFFICES_AS_SURNAMES} | {"CEO", "CFO", "MP"}
_LONGEST = 8  # tokens on each side of the noun
_LONGEST_LIFE = 14  # tokens from a name to the year of birth
_DASHES = frozenset("- – — --".split())


class Phrase(NamedTuple):
    start: int
    end: int
    noun: int


class Describer:
    def __init__(self, tokens: Tokens, runs: list[Run]) -> None:
        self._tokens, self._words, self._tags = tokens, tokens.words, tokens.lists.tags
        self._sentences = tokens.sentences
        heads, relations = tokens.heads, tokens.relations
        # A capital makes a proper noun of "the Police Chief".
        is_noun = one_of(tokens.tags, TAGS, "NN") | np.isin(tokens.codes, _codes(tokens, _OFFICES))
        self._apposed = _by_head(heads, is_noun & (relations == RELATION["appos"]))
        with_copula = np.zeros(len(heads) + 1, bool)
        with_copula[heads[relations == RELATION["cop"]]] = True
        # "Ann is no liar" and "Ann was in the city" describe nobody.
        is_denial = np.isin(tokens.codes, _codes(tokens, {"not", "no", "n't", "n’t", "never"}))
        with_copula[heads[is_denial | one_of(relations, RELATIONS, "case mark aux")]] = False

        names = np.array([run.head for run in runs], np.intp)
        above = heads[names]
        is_predicate = (
            (relations[names] == RELATION["nsubj"]) & with_copula[above] & (above > names)
        )
        is_label = (relations[names] == RELATION["appos"]) & (above < names) & (above >= 0)
        self._predicates = _pairs(names, above, is_predicate & is_noun[above])
        self.labels = _pairs(names, above, is_label & (names - above <= 2 * _LONGEST))
        """The noun that comes before a name and heads its mention: "the airline, Ryanair"."""

    def phrase(self, run: Run, name_start: int, is_person: bool) -> Phrase | None:
        """The nearest description. A person's titles count as one."""
        tags, start = self._tags, run.start
        noun = self._apposed.get(run.head, -1)
        if run.end < noun <= run.end + _LONGEST and self._words[run.end] == ",":
            return self._around(noun, run.end + 1, len(tags))
        noun = self.labels.get(run.head, start)
        is_office = is_person and self._words[noun] in _OFFICES
        if noun < start and (tags[noun] == TAG["NN"] or is_office):
            span = self._around(noun, 0, start)
            if start - span.end <= 1:
                return span
        is_titled = is_person and (name_start > start or (start and tags[start - 1] == TAG["NN"]))
        if is_titled and self._sentences[name_start - 1] == self._sentences[name_start]:
            return self._around(name_start - 1, 0, name_start)
        if noun := self._predicates.get(run.head, 0):
            return self._around(noun, run.end, len(tags))
        return None

    def birth_year(self, run: Run) -> str:
        """As in "Ann Lee (born 1 May 1970)" and "Ann Lee (1912-1996)"."""
        words = self._words[run.end : run.end + _LONGEST_LIFE]
        if words[:1] == ["("]:
            for place, word in enumerate(words[:-1]):
                if word == ")":
                    break
                if len(word) == 4 and word.isdigit():
                    return word * ("born" in words[:place] or words[place + 1] in _DASHES)
        return ""

    def _around(self, noun: int, least: int, most: int) -> Phrase:
        tags, tokens = self._tags, self._tokens
        start, end = noun, noun + 1
        least = max(least, noun - _LONGEST, int(tokens.bounds[tokens.documents[noun]]))
        most = min(most, noun + _LONGEST, int(tokens.bounds[tokens.documents[noun] + 1]))
        while start > least and tags[start - 1] in _MODIFIERS:
            start -= 1
        start -= start > least and tags[start - 1] in _DETERMINERS
        while self._sentences[start] != self._sentences[noun] or tags[start] in _CLINGING:
            if start == noun:
                break
            start += 1
        while end < most and tags[end] in _WITHIN_A_PHRASE:
            end += 1
        while end > noun + 1 and (
            tags[end - 1] not in _NOUNS or self._sentences[end - 1] != self._sentences[noun]
        ):
            end -= 1
        return Phrase(start, end, noun)


def _codes(tokens: Tokens, words: set[str]) -> list[int]:
    return [code for code, word in enumerate(tokens.vocabulary) if word in words]


def _by_head(heads: np.ndarray, chosen: np.ndarray) -> dict[int, int]:
    """Each head's first such dependent."""
    dependents = np.flatnonzero(chosen)[::-1]
    return dict(zip(heads[dependents].tolist(), dependents.tolist(), strict=True))


def _pairs(keys: np.ndarray, values: np.ndarray, chosen: np.ndarray) -> dict[int, int]:
    return dict(zip(keys[chosen].tolist(), values[chosen].tolist(), strict=True))
