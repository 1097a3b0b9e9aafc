"""What must change beside a pronoun when a name takes its place: contractions and agreement."""

from __future__ import annotations

from itertools import takewhile

from coref_transforms.resolution.words import Words

_CLITICS = frozenset("s re ve ll d m".split())
_IN_FULL = {"re": "are", "ve": "have", "ll": "will"}
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_SINGULAR_CLITICS = {"re": "s", "ve": "s"}
_ADVERBS = ("RB", "RBR")
_FINITE = ("VBP", "VBZ", "VBD", "MD")
SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")
_BESIDE = ("obj", "iobj", "obl", "nmod", "advmod")
# Participles that are never passive, so that the "'s" before them is "has".
_ONLY_PERFECT = frozenset(
    "been got had come become arrived died fallen risen lived happened stayed slept remained "
    "appeared disappeared".split()
)
_ONLY_PASSIVE = ("supposed", "born", "based", "located")


def clitic(words: Words, token: int) -> str:
    """The token without its apostrophe, if it is the "'re" of "they're" or the like."""
    bare = words.lower[token].lstrip("'’ʼ`´")
    return bare if bare in _CLITICS and words.is_glued(token) else ""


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


def reflexives(words: Words, pronoun: int) -> list[int]:
    """Each "themselves" that belongs to a subject's own verbs."""
    if words.relations[pronoun] not in SUBJECTS:
        return []
    verbs = [words.heads[pronoun], *_conjuncts(words, words.heads[pronoun])]
    verbs = list(takewhile(lambda v: v == verbs[0] or not words.dependents(v, *SUBJECTS), verbs))
    found = (each for head in (pronoun, *verbs) for each in words.dependents(head, *_BESIDE))
    return [token for token in found if words.text[token] == "themselves"]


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
    if word in _ONLY_PERFECT or (word == "gone" and words.lower[following + 1] == "to"):
        return "has"
    if word in _ONLY_PASSIVE or words.dependents(following, "obl:agent"):
        return "is"
    if word in ("called", "named", "gone", "done"):
        return ""
    if not is_participle:
        return "" if word.endswith("ed") and tag != "JJ" else "is"
    return "has" if words.dependents(following, "obj", "ccomp") else ""


def _finite_verbs(words: Words, pronoun: int) -> list[int]:
    """The verbs that agree with a subject: its own, and those joined to that by "and"."""
    predicate = words.heads[pronoun]
    if words.relations[pronoun] not in SUBJECTS or words.dependents(pronoun, "conj"):
        # Only a subject comes right before these, whatever the parser says.
        return [pronoun + 1] * (words.lower[pronoun] == "they" and words.tags[pronoun + 1] == "VBP")
    found = [_first_verb(words, predicate)]
    is_simple = found[0] == predicate or words.relations[found[0]] == "cop"
    for other in _conjuncts(words, predicate):
        if words.dependents(other, *SUBJECTS):
            break
        verb = _first_verb(words, other)
        # After a simple present, the parser often takes a second one for an infinitive or a noun.
        is_mistaken = words.tags[verb] == "VB" or (
            words.tags[verb] == "NN"
            and found[0] == predicate
            and not words.dependents(verb, "det", "amod", "compound", "case", "nmod:poss")
        )
        if words.tags[verb] in _FINITE or (
            is_mistaken and is_simple and words.tags[found[0]] == "VBP"
        ):
            found.append(verb)
    return found


def _conjuncts(words: Words, token: int) -> list[int]:
    """The parser hangs a third one from the first or from the second."""
    found = [token]
    for each in found:
        found += words.dependents(each, "conj")
    return sorted(found[1:])


def _first_verb(words: Words, predicate: int) -> int:
    return min(words.dependents(predicate, "aux", "cop"), default=predicate)


def _singular(words: Words, token: int) -> str:
    """Empty for a verb that does not change."""
    word = words.lower[token]
    if short := clitic(words, token):
        return word.removesuffix(short) + "s" if short in _SINGULAR_CLITICS else ""
    if word in _SINGULAR:
        return _SINGULAR[word]
    if (
        words.tags[token] not in ("VBP", "VB", "NN")
        or not word.isalpha()
        or word in ("be", "ai", "got")
    ):
        return ""
    if word.endswith(("s", "x", "z", "ch", "sh")) or (word[-1] == "o" and word[-2:] != "oo"):
        return word + "es"
    return word[:-1] + "ies" if word[-1] == "y" and word[-2:-1] not in "aeiou" else word + "s"


def _in_case_of(old: str, new: str) -> str:
    if old.isupper():
        return new.upper()
    return new.capitalize() if old[0].isupper() else new
