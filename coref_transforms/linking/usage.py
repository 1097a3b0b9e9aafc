"""Whether a text uses a name as a firm's, though it looks like a person's.

The encoder types "Thomas Cook" by its words. What is said of it tells more: "the Thomas Cook",
"Thomas Cook's chairman", "shares in Thomas Cook", "Thomas Cook said it".
"""

from __future__ import annotations

from coref_transforms.linking.spellings import plain
from coref_transforms.linking.spotting import Run
from coref_transforms.linking.tokens import Tokens
from schemas.analysis import SUBJECTS

_OF_A_FIRM = frozenset(
    "board branch branches ceo chairman chairwoman chief cfo customers director directors division "
    "employee employees executive executives factory flight founder headquarters member members "
    "plant president revenue shareholders shares stock store stores subsidiary workers".split()
)
_ARTICLES = frozenset("the The a A an An".split())
_OF_PEOPLE = frozenset("he him his she her who whom".split())
_ANNOUNCING = frozenset("announced confirmed reported said says".split())
_INTENDING = frozenset("expects had has intends plans will would".split())
_PLURAL_VERBS = frozenset("are have were".split())
_LONGEST_CLAUSE = 6  # tokens from a subject to its "its"


def speaks_of_a_firm(tokens: Tokens, run: Run) -> bool:
    words, lists = tokens.words, tokens.lists
    before = _in_sentence(tokens, run.head, run.start - 3, run.start)[::-1] + [""] * 3
    after = _in_sentence(tokens, run.head, run.end, run.end + _LONGEST_CLAUSE) + [""] * 3
    if before[0] in _ARTICLES and run.start <= lists.heads[run.start - 1] < run.end:
        return True
    if plain(after[after[0] in ("'s", "’s")]) in _OF_A_FIRM:
        return True
    if before[0] in ("of", "in", "at") and plain(before[1]) in _OF_A_FIRM:
        return True
    if lists.relations[run.head] not in SUBJECTS or not _OF_PEOPLE.isdisjoint(after):
        return False
    if after[0] in _PLURAL_VERBS:
        return before[0] not in ("and", "or", "of", ",")
    verb = lists.heads[run.head]
    if not run.end <= verb < run.end + 3:
        return False
    rest = [word for word in after[verb + 1 - run.end :] if word != "that"] + [""] * 2
    if words[verb] in _ANNOUNCING and rest[0] == "it":  # but not "Ann said it was late"
        return rest[1] in _INTENDING
    return "its" in rest[:2]


def _in_sentence(tokens: Tokens, token: int, start: int, end: int) -> list[str]:
    document = tokens.documents[token]
    start, end = max(start, tokens.bounds[document]), min(end, tokens.bounds[document + 1])
    sentences, own = tokens.sentences[start:end].tolist(), int(tokens.sentences[token])
    return [w for w, n in zip(tokens.words[start:end], sentences, strict=True) if n == own]
