"""Pronouns for which no name can stand, whatever chain they are in."""

from __future__ import annotations

import re

from coref_transforms.names.spelling import STYLES
from coref_transforms.resolution.verbs import SUBJECTS, clitic
from coref_transforms.resolution.words import Words

_WEATHER = re.compile(r"(?:rain|snow|drizzl|hail|sleet|thunder)(?:e|e?s|ed|ing)?")
_AROUND = 10  # tokens after "it" that the patterns read

# The parser misses many an empty "it", so these read the words that follow, each with its tag.
_WORD = r"\S+/[A-Z]\S* "
_ADVERBS = r"(?:(?!so/)\S+/RB\S* )*"
_HELPERS = rf"(?:\S+/(?:MD|RB) |(?:does|did|has|had|have|'ve)/\S+ |'s/\S+ (?={_ADVERBS}\S+/VBN))*"
_BE = rf"{_HELPERS}(?:is|was|'s|be|been|became|becomes|remains)/\S+ {_ADVERBS}"
_CLAUSE = r"(?:that|whether|why|how|what|who)/"
_TENDING = (
    r"(?:(?:un)?(?:able|likely|willing|fit)|ready|sure|certain|bound|due|set|apt|liable|prone|free"
    r"|quick|slow|eager|keen|reluctant|first|last|happy|proud|pleased|enough|sufficient)/"
)
_EMPTY_SUBJECT = re.compile(
    "|".join(
        (
            rf"{_HELPERS}(?:takes?|took|taken|costs?)/\S+ (?:{_WORD})+to/\S+ \S+/VB ",
            rf"{_HELPERS}(?:seem|appear|happen|follow|look)\w*/\S+ (?:that|as)/",
            rf"{_HELPERS}(?:turn\w*/\S+ out/\S+ (?!to/)|matter\w*/|occur\w*/\S+ to/\S+ \S+/PRP )",
            rf"{_BE}\S+/(?:JJ|VBN) {_CLAUSE}",  # it is said that
            rf"{_BE}(?!{_TENDING})\S+/JJ\S* to/\S+ \S+/VB \S+/(?:DT|NN|JJ|PRP)",  # wise to ask him
            rf"{_BE}(?!(?:an?|so|such|one)/)(?:\S+/(?!V)[A-Z]\S* ){{1,5}}(?:who|that)/",  # a cleft
            rf"{_BE}(?:high/\S+ )?(?:time|midnight|noon|dawn|dusk|\S+/CD (?:o'clock|[ap]\.?m\.?))/",
            rf"{_BE}an?/\S+ (?:pity|shame|wonder)/",
            rf"{_BE}\S+/JJ\S* (?:outside|out|in/\S+ here)/\S+ (?!\S+/[DNJ])",
        )
    )
)
_EMPTY_OBJECT = re.compile(rf"{_ADVERBS}\S+/JJ\S* (?:{_CLAUSE}|for/\S+ (?:{_WORD}){{1,3}}to/)")
_JUDGING = re.compile(r"mak(?:es?|ing)|made|f(?:inds?|ound)|th(?:inks?|ought)|(?:consider|deem)\w*")
_SAYINGS = frozenset(
    "when it comes|when it came|as it were|take it easy|took it easy|be it so|let it slip".split(
        "|"
    )
)


def must_stay(words: Words, token: int) -> bool:
    """As in "it rains", "he or she", "they who", "on her own", "His Grace" and "isn't it?"."""
    before, after = words.lower[token - 1], words.lower[token + 1]
    is_compounded = (words.is_glued(token) and before in ("-", "/")) or (
        words.is_glued(token + 1)
        and (after in ("-", "/") or after[0].isalnum())
        and not clitic(words, token + 1)
    )
    is_alternative = (after == "or" and words.tags[token + 2].startswith("PRP")) or (
        before == "or" and words.tags[token - 2].startswith("PRP")
    )
    is_saying = (
        before == "on" and after in ("own", "way") and words.tags[token + 2][:1] not in ("N", "J")
    )
    is_in_a_title = words.text[token].istitle() and words.text[token - 1].istitle()
    return (
        is_compounded
        or (is_in_a_title and not words.opens(token) and words.lower[token] != "i")
        or is_alternative
        or is_saying
        or after == "who"
        or (words.lower[token] == "it" and after == "all")
        or _takes_up_a_topic(words, token)
        or words.text[token + 1] in STYLES
        or _ends_a_tag_question(words, token)
        or (words.lower[token] == "it" and _refers_to_nothing(words, token))
    )


def _takes_up_a_topic(words: Words, token: int) -> bool:
    """As in "my uncle, he never writes"."""
    is_subject = words.relations[token] in SUBJECTS and words.lower[token - 1] == ","
    return is_subject and bool(words.dependents(words.heads[token], "dislocated"))


def _ends_a_tag_question(words: Words, token: int) -> bool:
    verb = token - 1 - (words.lower[token - 1] in ("n't", "n’t"))
    return (
        words.lower[token + 1] == "?"
        and verb > 0
        and words.tags[verb] in ("VBZ", "VBP", "VBD", "MD")
        and words.lower[verb - 1] == ","
        and words.relations[token] != "obj"
    )


def _refers_to_nothing(words: Words, token: int) -> bool:
    before, verb = words.lower[token - 1], words.heads[token]
    if words.relations[token] == "expl" or f"{before} it {words.lower[token + 1]}" in _SAYINGS:
        return True
    following = "".join(
        f"{words.lower[each]}/{words.tags[each]} "
        for each in range(token + 1, min(token + _AROUND, len(words.starts)))
        if words.sentences[each] == words.sentences[token]
    ).replace("’", "'")
    if _JUDGING.fullmatch(before) and _EMPTY_OBJECT.match(following):
        return True
    if words.relations[token] not in SUBJECTS:
        return before in ("damn", "darn")
    return bool(
        (_WEATHER.fullmatch(words.lower[verb]) and words.tags[verb].startswith("VB"))
        or (before in ("all", "what", "whatever") and words.lower[verb] in ("takes", "took"))
        or words.dependents(verb, "csubj")
        or _EMPTY_SUBJECT.match(following)
    )
