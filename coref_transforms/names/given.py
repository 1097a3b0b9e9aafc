"""Given names: their nicknames, short forms and initials."""

from __future__ import annotations

from functools import cache, lru_cache

_PET_ENDINGS = ("ie", "y")
_LEAST_SHORT_FORM = 3  # letters
_LEAST_DROPPED = 3  # or Paula would be Paul, and Roberta Robert


@cache
def _nicknames() -> dict[str, set[str]]:
    from nicknames import NickNamer

    return NickNamer().nickname_lookup


def is_nickname(short: str, full: str) -> bool:
    """By the table. It lists some pairs of full names, such as Helen and Ellen, both ways round."""
    if short not in _nicknames().get(full, ()):
        return False
    is_mutual = full in _nicknames().get(short, ())
    return not is_mutual or short[0] == full[0] or len(full) - len(short) >= _LEAST_DROPPED


@lru_cache(maxsize=1 << 16)
def is_short_for(short: str, full: str) -> bool:
    """Bob is for Robert, Gil for Gilbert and J for Jane. Both are in lower case."""
    if len(short) == 1:
        return full.startswith(short)
    if is_nickname(short, full):
        return True
    is_clipped = len(short) >= _LEAST_SHORT_FORM and len(full) - len(short) >= _LEAST_DROPPED
    return is_clipped and full.startswith(short)


def same_given_name(one: str, other: str) -> bool:
    """Whether one person can bear both. Christopher and Christine are both Chris, but differ."""
    return one == other or is_short_for(one, other) or is_short_for(other, one) or _pet(one, other)


def _pet(one: str, other: str) -> bool:
    """As Bob and Bobby, or Lizzie and Lizzy."""
    return _stem(one) == _stem(other) and len(_stem(one)) >= _LEAST_SHORT_FORM


def _stem(name: str) -> str:
    for ending in _PET_ENDINGS:
        if name.endswith(ending):
            stem = name.removesuffix(ending)
            return stem[:-1] if stem[-2:-1] == stem[-1:] else name
    return name
