"""Each use of a name in one document, read as a person's or as a thing's."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from coref_transforms.knowledge.definitions import Definition, find_definitions
from coref_transforms.knowledge.user import find_aliases
from coref_transforms.linking.countries import CAPITALS, COUNTRIES, HOMES
from coref_transforms.linking.spellings import (
    ORGANIZATION,
    PERSON,
    PLACE,
    Person,
    Thing,
    Words,
    as_person,
    as_thing,
    first_names,
    key_of,
)
from coref_transforms.linking.spotting import Run
from coref_transforms.linking.tokens import ChainMention, Tokens
from coref_transforms.linking.vocabulary import VAGUE_WORDS
from coref_transforms.names import Aliases, Entity
from coref_transforms.names.spelling import name_words, without_company_suffix
from schemas.analysis import ENTITY_TYPE, RELATION, TAG
from schemas.document import Span

UNLISTED = -1

_PERSON = ENTITY_TYPE[PERSON]
_PLACE = ENTITY_TYPE[PLACE]
_ORGANIZATION = ENTITY_TYPE[ORGANIZATION]
_LONGEST_HEADLINE = 20  # tokens
_ADJECTIVE = TAG["JJ"]
_CONJUNCT = RELATION["conj"]


@dataclass(slots=True, eq=False)
class Use:
    run: Run
    start: int  # of the name itself, after any titles
    key: str
    kind: str
    person: Person | None  # these two are its readings; a lone word may have both
    thing: Thing | None
    home: str
    listed: int = UNLISTED  # its entity's number in the user's aliases
    listed_keys: tuple[str, ...] = ()  # of that entity's full names
    mention: ChainMention | None = None
    chain: int = -1
    is_in_headline: bool = False
    confidence: float = 1.0  # that it means its referent


class Equation(NamedTuple):
    """Two names that the text declares to be one's."""

    full: Use
    short: Use
    is_local: bool  # as "the Supplier" is, which other documents define anew


def find_uses(
    tokens: Tokens,
    document: int,
    runs: list[Run],
    mentions: list[ChainMention],
    aliases: Aliases | None,
) -> tuple[list[Use], list[Equation]]:
    """The uses are in the order of the text."""
    first, analysis = int(tokens.bounds[document]), tokens.analysis(document)

    def in_batch(span: Span) -> Span:
        return span[0] + first, span[1] + first

    definitions = [
        Definition(in_batch(thing), in_batch(term), reason)
        for thing, term, reason in find_definitions(analysis)
    ]
    ends = {run.end for run in runs}
    spelt_out = [
        max(thing, term, key=lambda span: span[1] - span[0])
        for thing, term, reason in definitions
        if reason == "Abbreviation" and min(thing, term, key=lambda s: s[1] - s[0])[1] in ends
    ]
    runs = _with_spans(tokens, runs, spelt_out)
    if aliases:
        listed = (in_batch(span) for span, _ in find_aliases(analysis, aliases))
        runs = _with_spans(tokens, runs, listed)
    types = tokens.type_names[document]
    uses = _read_runs(tokens, runs, types, aliases)
    if inner := _find_mentions(tokens, uses, mentions):
        kinds = (int(tokens.types[each.head]) for each in inner)
        runs = [Run(*each[2:5], kind, kind) for each, kind in zip(inner, kinds, strict=True)]
        _find_mentions(tokens, more := _read_runs(tokens, runs, types, aliases), inner)
        # The "Space" of "Space Shuttle" may have a chain, but it never stands alone.
        whole = {use.key for use in uses}
        uses += [u for u in more if u.key in whole or u.key in HOMES or u.listed != UNLISTED]
    uses.sort(key=lambda use: use.start)
    for use in uses:
        if aliases and use.listed != UNLISTED:
            use.listed_keys = _full_keys(aliases.entities[use.listed])
    for use in takewhile(lambda use: use.start < first + _LONGEST_HEADLINE, uses):
        use.is_in_headline = tokens.sentences[use.start] == tokens.sentences[first]
    return uses, list(_equations(uses, definitions))


def _with_spans(tokens: Tokens, runs: list[Run], spans: Iterable[Span]) -> list[Run]:
    """A span that is known to be a name replaces the runs that hold only pieces of it."""
    for start, end in spans:
        first = bisect_right(runs, start, key=lambda run: run.end)
        past = bisect_left(runs, end, key=lambda run: run.start)
        if first < past:
            if runs[first].start <= start and end <= runs[first].end:
                continue
            start, end = min(start, runs[first].start), max(end, runs[past - 1].end)
        head = next(t for t in range(start, end) if not start <= tokens.heads[t] < end)
        kind = int(tokens.types[head])
        runs[first:past] = [Run(start, end, head, kind, kind)]
    return runs


def _read_runs(
    tokens: Tokens, runs: list[Run], types: Sequence[str], aliases: Aliases | None
) -> list[Use]:
    by_spelling: dict[Words, list[Run]] = {}
    for run in runs:
        by_spelling.setdefault(tuple(tokens.words[run.start : run.end]), []).append(run)
    uses: list[Use] = []
    inner: list[Run] = []  # names within names, as in "Acme CEO Ann Lee" and "US Navy"
    for words, same in by_spelling.items():
        thing = as_thing(words, tokens.lists.tags[same[0].start] == _ADJECTIVE)
        person = _person(words, same, thing)
        listed = _listed(words, person, aliases) if aliases else UNLISTED
        if listed != UNLISTED and not (person.key if person else thing and not thing.is_common):
            person, thing = None, Thing(key_of(words))
        if length := person.employer if person else thing and thing.country_tokens:
            ends = (run.start + length for run in same)
            inner += [Run(e - length, e, e - 1, _ORGANIZATION, _ORGANIZATION) for e in ends]
        if person and words[1:]:
            uses += [
                Use(run, run.start + person.start, person.key, PERSON, person, None, "", listed)
                for run in same
                if person.key
            ]
        elif thing:
            for run in same:
                kind = thing.kind or types[run.type]
                kind = ORGANIZATION if kind == PERSON and not person else kind
                home = thing.home or (_home(tokens, run, thing) if kind == PLACE else "")
                uses.append(Use(run, run.start, thing.key, kind, person, thing, home, listed))
    return uses + _read_runs(tokens, inner, types, aliases) if inner else uses


def _person(words: Words, runs: list[Run], thing: Thing | None) -> Person | None:
    """Its reading as a person's name, if that is the likelier. A lone word only needs one vote."""
    votes = sum(_PERSON in (run.type, run.last_type) for run in runs)
    person = as_person(words) if votes else None
    if not person or (thing and thing.is_firm):
        return None
    if not words[1:]:
        return person if person.key and not (thing and thing.key in VAGUE_WORDS) else None
    is_likely = bool(person.titles) or person.key.partition(" ")[0] in first_names()
    if thing and thing.kind and not (is_likely and votes == len(runs)):
        return None
    return person if 2 * votes + is_likely > len(runs) else None


def _listed(words: Words, person: Person | None, aliases: Aliases) -> int:
    """The name is sought as it is written, then without titles, then without "Ltd"."""
    for start in range(person.start + 1 if person else 1):
        written = name_words(" ".join(words[start:]))
        for each in (written, without_company_suffix(written)):
            number = aliases.numbers.get(" ".join(each).removeprefix("the "))
            # "Mrs Lee" is not the man whom the user calls "Lee".
            is_wife = start and person and "mrs" in person.titles and not each[1:]
            if number is not None and not is_wife:
                return number
    return UNLISTED


@lru_cache(maxsize=1 << 12)
def _full_keys(entity: Entity) -> tuple[str, ...]:
    keys = (key_of(tuple(name.split())) for name in (entity.name, *entity.aliases))
    return tuple(key for key in keys if " " in key)


def _home(tokens: Tokens, run: Run, thing: Thing) -> str:
    """As in "Paris, Texas". A capital that stands alone is the capital."""
    words, end = tokens.words, run.end
    if thing.key in COUNTRIES:
        return ""
    is_after_town = run.start > 1 and words[run.start - 1] == ","
    if is_after_town and thing.key in HOMES and tokens.types[run.start - 2] == _PLACE:
        return HOMES[thing.key]
    if words[end : end + 1] == [","]:
        for last in range(min(end + 3, len(words) - 1), end, -1):
            home = HOMES.get(key_of(tuple(words[end + 1 : last + 1])))
            if home and tokens.lists.tags[last] == TAG["NNP"]:
                if _CONJUNCT not in tokens.lists.relations[end + 1 : last + 1]:
                    return home
                break
    return CAPITALS.get(thing.key, "")


def _find_mentions(
    tokens: Tokens, uses: list[Use], mentions: list[ChainMention]
) -> list[ChainMention]:
    """Give each use the shortest mention that it heads. "Ann and Bob" is no mention of Ann.

    Return the mentions that are pieces of a thing's name, as in "Bank of Japan".
    """
    inner = []
    by_token = {token: use for use in uses for token in range(use.run.start, use.run.end)}
    by_token |= {use.run.head: use for use in uses}  # one name may lie within another
    relations, heads = tokens.lists.relations, tokens.lists.heads
    for mention in mentions:
        use = by_token.get(mention.head)
        if not use:
            continue
        is_whole = mention.token_start <= use.start and use.run.end <= mention.token_end
        if not is_whole and mention.head != use.run.head:
            if (
                not use.person
                and use.start <= mention.token_start
                and mention.token_end <= use.run.end
            ):
                inner.append(mention)
            continue
        if use.mention and use.mention.end - use.mention.start <= mention.end - mention.start:
            continue
        after = range(use.run.end, mention.token_end)
        if not any(relations[t] == _CONJUNCT and heads[t] == mention.head for t in after):
            use.mention, use.chain = mention, mention.chain
    return inner


def _equations(uses: list[Use], definitions: list[Definition]) -> Iterator[Equation]:
    """Of the names that end where a definition's words do, the longest is meant."""
    longest_last = sorted(uses, key=lambda use: -use.run.start) if definitions else []
    by_end = {use.run.end: use for use in longest_last}
    for thing, term, reason in definitions:
        one, other = by_end.get(thing[1]), by_end.get(term[1])
        # In "its partner in Sudan (UNMIS)" the country is not what is defined.
        if one and other and one is not other and (one.key in HOMES) == (other.key in HOMES):
            if reason == "Abbreviation" and " " in other.key:
                one, other = other, one
            yield Equation(one, other, reason == "DefinedTerm")
