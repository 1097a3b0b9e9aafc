"""The detector's features that say whether a candidate's words occur again."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from coref_transforms.mentions.view import (
    SIZE_BOUNDS,
    SIZES,
    CandidateView,
    sizes,
    yes_no,
)


def count(found: CandidateView, keys: Sequence[str]) -> list[str]:
    places = found.occurrences(keys)
    return sizes(len(places[key]) for key in keys)


def head_match_distance(found: CandidateView, *, later: bool) -> list[str]:
    """Sentences to the nearest candidate with the same head."""
    places = found.occurrences(found.head_keys)
    distances = []
    for key, head in zip(found.head_keys, found.heads, strict=True):
        others = places[key]
        index = bisect_left(others, head) + (1 if later else -1)
        if 0 <= index < len(others):
            distance = abs(found.sentences[others[index]] - found.sentences[head])
            distances.append(SIZES[bisect_left(SIZE_BOUNDS, distance)])
        else:
            distances.append("none")
    return distances


def standing_alone(found: CandidateView) -> list[bool]:
    return [relation != "compound" for relation in found["Relation"]]


def definite_head_match(found: CandidateView) -> list[str]:
    definite = ("definite", "demonstrative", "possessive")
    return found.matches(found.head_keys, (value in definite for value in found["Determiner"]))


def short_head_match(found: CandidateView) -> list[str]:
    """Whether the head comes again as "the head" alone, the usual form of a later mention."""
    short = (
        boundary == "usual" and string == key + " " and determiner in ("definite", "demonstrative")
        for boundary, string, key, determiner in zip(
            found["Boundary"], found.strings, found.head_keys, found["Determiner"], strict=True
        )
    )
    return found.matches(found.head_keys, short)


def usual_string_match(found: CandidateView) -> list[str]:
    """Whether the string comes again as a whole phrase, not as a cut or a modifier of one."""
    pairs = zip(found["Boundary"], standing_alone(found), strict=True)
    return found.matches(found.strings, (alone and cut == "usual" for cut, alone in pairs))


def premodified_match(found: CandidateView) -> list[str]:
    bigrams = [
        f"{found.words[head - 1] if head > start else ''} {key}"
        for head, (start, _), key in zip(found.heads, found.spans, found.head_keys, strict=True)
    ]
    return found.matches(bigrams, standing_alone(found))


def word_count(found: CandidateView) -> list[str]:
    counts = Counter(found.words)
    return sizes(counts[found.words[head]] for head in found.heads)


def acronym_match(found: CandidateView) -> list[str]:
    words = found.analysis.words
    keys = []
    for head, (start, end) in zip(found.heads, found.spans, strict=True):
        if words[head].isupper() and len(words[head]) > 1:
            keys.append(words[head].replace(".", ""))
        else:
            initials = "".join(word[0] for word in words[start:end] if word.istitle())
            keys.append(initials.removeprefix("T") if len(initials) > 1 else str(head))
    in_capitals = found.matches(keys, (value == "yes" for value in found["AllUppercase"]))
    return yes_no(side != "none" for side in in_capitals)
