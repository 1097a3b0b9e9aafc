"""What must change beside a pronoun when a name takes its place: contractions and agreement."""

from __future__ import annotations

from coref_transforms.resolution.words import Words

_CLITICS = frozenset("s re ve ll d m".split())
_IN_FULL = {"re": "are", "ve": "have", "ll": "will"}
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_SINGULAR_CLITICS = {"re": "s", "ve": "s"}
_ADVERBS = ("RB", "RBR")
_FINITE = ("VBP", "VBZ", "VBD", "MD")
_SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")
_WEATHER = frozenset("rain snow drizzle hail sleet thunder".split())
_TAKING = ("takes", "took", "take")
_RAISING = frozenset("seems seemed appears appeared happens happened".split())


def clitic(words: Words, token: int) -> str:
    """The token without its apostrophe, if it is the "'re" of "they're" or the like."""
    bare = words.lower[token].lstrip("'’ʼ`´")
    return bare if bare in _CLITICS and words.is_glued(token) else ""


def refers_to_nothing(words: Words, token: int) -> bool:
    """The "it" of "it is raining", "it is easy to see" and "it seems that"."""
    if words.lower[token] != "it":
        return False
    if words.relations[token] == "expl":
        return True
    verb = words.heads[token]
    if words.relations[token] not in _SUBJECTS:
        return False
    word = words.lower[verb]
    stem = word.removesuffix("ing").removesuffix("ed").removesuffix("s")
    return (
        (stem in _WEATHER or f"{stem}e" in _WEATHER)
        and words.tags[verb].startswith("VB")
        or (word in _RAISING and words.lower[verb + 1] in ("that", "as"))
        or (word in _TAKING and words.lower[token - 1] in ("all", "what", "whatever"))
        or bool(words.dependents(verb, "csubj"))
    )


def verb_changes(words: Words, pronoun: int, to_singular: bool) -> dict[int, str]:
    """The new text of each token that changes. A contraction written out starts with a space."""
    changes = {}
    token = pronoun + 1
    if clitic(words, token):
        verb = _written_out(words, token)
        if verb:
            changes[token] = " " + (_SINGULAR.get(verb, verb) if to_singular else verb)
            if clitic(words, token + 1) == "ve":
                changes[token + 1] = " have"
    if to_singular:
        for verb_token in _finite_verbs(words, pronoun):
            if verb_token not in changes and (singular := _singular(words, verb_token)):
                changes[verb_token] = singular
    return {token: _in_case_of(words.text[token], new) for token, new in changes.items()}


def _written_out(words: Words, token: int) -> str:
    """Empty where the sentence does not show whether "'s" is "is" or "has"."""
    short = clitic(words, token)
    following = words.next_word(token, _ADVERBS)
    word, tag = words.lower[following], words.tags[following]
    is_participle = tag in ("VBN", "VBD")
    if short == "d":
        return "had" if is_participle or "better" in words.lower[token : following + 1] else "would"
    if short != "s":
        return _IN_FULL.get(short, "")
    if not is_participle:
        return "has" if word in ("been", "got") else "is"
    if words.dependents(following, "obl:agent") or word in ("called", "named", "supposed", "born"):
        return "" if words.lower[following + 1] != "by" and word == "called" else "is"
    is_active = words.dependents(following, "obj", "ccomp") or word in ("been", "got", "had")
    return "has" if is_active else ""


def _finite_verbs(words: Words, pronoun: int) -> list[int]:
    """The verbs that agree with a subject: its own, and those joined to that by "and"."""
    predicate = words.heads[pronoun]
    if words.relations[pronoun] not in _SUBJECTS or words.dependents(pronoun, "conj"):
        # Only a subject comes right before these, whatever the parser says.
        return [pronoun + 1] * (words.lower[pronoun] == "they" and words.tags[pronoun + 1] == "VBP")
    found = [_first_verb(words, predicate)]
    is_simple = found[0] == predicate or words.relations[found[0]] == "cop"
    for other in words.dependents(predicate, "conj"):
        if words.dependents(other, *_SUBJECTS):
            break
        verb = _first_verb(words, other)
        # After a simple present, the parser often takes a second one for an infinitive.
        if words.tags[verb] in _FINITE or (is_simple and words.tags[found[0]] == "VBP"):
            found.append(verb)
    return found


def _first_verb(words: Words, predicate: int) -> int:
    return min(words.dependents(predicate, "aux", "cop"), default=predicate)


def _singular(words: Words, token: int) -> str:
    """Empty for a verb that does not change."""
    word = words.lower[token]
    if short := clitic(words, token):
        return word.removesuffix(short) + "s" if short in _SINGULAR_CLITICS else ""
    if word in _SINGULAR:
        return _SINGULAR[word]
    if words.tags[token] not in ("VBP", "VB") or not word.isalpha() or word in ("be", "ai", "got"):
        return ""
    if word.endswith(("s", "x", "z", "ch", "sh")) or (word[-1] == "o" and word[-2:] != "oo"):
        return word + "es"
    return word[:-1] + "ies" if word[-1] == "y" and word[-2:-1] not in "aeiou" else word + "s"


def _in_case_of(old: str, new: str) -> str:
    if old.isupper():
        return new.upper()
    return new.capitalize() if old[0].isupper() else new
