"""The parts of people's names, by which Jane Smith is told from Jason Smith."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from coref_transforms.features.categories import Gender
from coref_transforms.features.lexicons import Lexicons

TITLES = {
    title: gender
    for titles, gender in (
        ("mr sir lord king prince duke count earl uncle father brother master pope", Gender.MALE),
        ("monsieur herr señor signor mister", Gender.MALE),
        ("mrs ms miss lady madam madame mme dame queen princess duchess countess", Gender.FEMALE),
        ("aunt mother sister mademoiselle frau señora signora mistress", Gender.FEMALE),
        ("dr doctor prof professor president minister senator sen rep representative", 0),
        ("gov governor mayor judge justice captain capt colonel col general gen major", 0),
        ("lieutenant lt sergeant sgt admiral rev reverend bishop chancellor secretary", 0),
        ("chairman director coach officer inspector detective saint st cousin dear", 0),
    )
    for title in titles.split()
}
GENDER_OF_CODE = {"m": Gender.MALE, "f": Gender.FEMALE, "n": Gender.NEUTER}

_BEFORE_FIRST_NAMES = frozenset("sir dame king queen prince princess pope aunt uncle".split())
_SUFFIXES = frozenset("jr sr ii iii iv esq phd md".split())
# Other short forms begin as the full name does, and are matched by that.
_NICKNAMES = dict(
    pair.split(":")
    for pair in (
        "bill:william billy:william bob:robert bobby:robert dick:richard rick:richard jim:james "
        "jimmy:james jack:john joe:joseph tom:thomas tommy:thomas tony:anthony mike:michael "
        "ted:edward ned:edward ed:edward eddie:edward harry:henry hank:henry chuck:charles "
        "liz:elizabeth lizzy:elizabeth beth:elizabeth betty:elizabeth peggy:margaret meg:margaret "
        "maggie:margaret kitty:catherine kate:catherine sue:susan molly:mary sally:sarah"
    ).split()
)


class PersonName(NamedTuple):
    """Parts that the mention lacks are empty."""

    given: str
    family: str
    gender: int
    title: str


def same_given_name(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or one[:4] == other[:4]


def parse_person_names(
    names: Sequence[tuple[str, ...] | None], lexicons: Lexicons
) -> list[PersonName | None]:
    """A lone word is a first name or a surname as the document's full names have it."""
    split = {name: _without_titles(name) for name in set(filter(None, names))}
    given = {words[0] for _, words in split.values() if len(words) > 1}
    families = {words[-1] for _, words in split.values() if len(words) > 1}
    parsed = {}
    for name, (titles, words) in split.items():
        if not words:
            continue
        first, last = words[0], words[-1]
        code = lexicons.first_names.get(first, "")
        if len(words) == 1:
            if titles:
                is_given = titles[-1] in _BEFORE_FIRST_NAMES or first in given - families
            else:
                is_given = first in given or (first not in families and code.isupper())
            first, last = (first, "") if is_given else ("", last)
        gender = max((TITLES.get(title, 0) for title in titles), default=0)
        gender = gender or (GENDER_OF_CODE.get(code.lower(), 0) if first else 0)
        parsed[name] = PersonName(
            _NICKNAMES.get(first, first), last, gender, titles[-1] if titles else ""
        )
    return [parsed.get(name) if name else None for name in names]


def _without_titles(name: tuple[str, ...]) -> tuple[list[str], list[str]]:
    words = [word for word in name if word not in _SUFFIXES and any(map(str.isalpha, word))]
    # The last word is the name even where it could be a title, as in Stephen King.
    count = max((index + 1 for index, word in enumerate(words[:-1]) if word in TITLES), default=0)
    if len(words) == 1 and words[0] in TITLES:
        return words, []
    return words[:count], words[count:]
