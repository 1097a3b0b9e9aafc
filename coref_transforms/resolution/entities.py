"""What a record tells beside its chains: their aliases and members, and who speaks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from coref_transforms.features import MentionTable
from coref_transforms.features.pronouns import POSSESSIVE_ENDINGS
from coref_transforms.knowledge.dialogue import CLOSERS
from coref_transforms.knowledge.plurals import find_members
from coref_transforms.knowledge.speakers import attributions
from coref_transforms.knowledge.user import listed_mentions
from coref_transforms.resolution.naming import Name, without_debris
from schemas.annotation import NAME, NOUN_PHRASE, PRONOUN, Annotation, Quotation, Wording

Groups = Sequence[Sequence[int]]


def wanted_alone(table: MentionTable, groups: Groups, keep_names: bool) -> set[int]:
    """The mentions that are reported even alone, since something else in the record needs them."""
    wanted = {each.speaker for each in attributions(table) if each.speaker >= 0}
    wanted.update(listed_mentions(table))
    for group, members in find_members(table, groups).items():
        wanted.update(groups[number][0] for number in (group, *members))
    if keep_names:
        wanted.update(table.profiles.name_spans)
    return wanted


def as_preferred(name: Name | None, table: MentionTable, rows: Sequence[int]) -> Name | None:
    """A chain's name, or the one that the user's aliases prefer."""
    if name and table.aliases:
        listed = listed_mentions(table)
        for row in filter(listed.__contains__, rows):
            return name._replace(text=table.aliases.entities[listed[row]].name)
    return name


def describe_entities(annotation: Annotation, table: MentionTable, groups: Groups) -> None:
    """Fill in what the chains lack, and the quotations. `groups` are the chains' rows."""
    is_name, is_pronoun = table.is_name.tolist(), table.is_pronoun.tolist()
    words, listed = table.analysis.words, listed_mentions(table)
    for chain, rows in zip(annotation.chains, groups, strict=True):
        names, pronouns = [], []
        for mention, row in zip(chain.mentions, rows, strict=True):
            mention.kind = NAME if is_name[row] else PRONOUN if is_pronoun[row] else NOUN_PHRASE
            if is_name[row] or row in listed:
                names.append(_name_as_written(table, row, annotation.text))
            elif is_pronoun[row]:
                word = words[mention.head]
                pronouns.append(word if word == "I" else word.lower())
        chain.aliases, chain.pronouns = _counted(names), _counted(pronouns)
    for group, members in find_members(table, groups).items():
        annotation.chains[group].members = members
    annotation.quotations = _quotations(table, groups)


def _counted(texts: Iterable[str]) -> list[Wording]:
    return [Wording(text, count) for text, count in Counter(texts).most_common()] if texts else []


def _name_as_written(table: MentionTable, row: int, text: str) -> str:
    """With any title, but without an article, a description or a closing "'s"."""
    analysis, head = table.analysis, int(table.head[row])
    start, end = table.profiles.name_spans.get(row, (int(table.start[row]), head + 1))
    has_phrase = end < table.core_end[row] and analysis.words[end] in ("of", "for", "&", "and")
    if has_phrase and not table.person_names[row]:
        end = int(table.core_end[row])
    end -= end - start > 1 and analysis.words[end - 1] in POSSESSIVE_ENDINGS
    written = text[analysis.offsets[start, 0] : analysis.offsets[end - 1, 1]]
    return without_debris(" ".join(written.split()))


def _quotations(table: MentionTable, groups: Groups) -> list[Quotation]:
    """Their ranges take in the quotation marks."""
    if not table.quotes:
        return []
    analysis = table.analysis
    chain_of = {row: number for number, rows in enumerate(groups) for row in rows}
    speakers = {
        quote.start: (chain_of[each.speaker], round(each.confidence, 3))
        for each in attributions(table)
        if each.speaker in chain_of
        for quote in each.turn.quotes
    }
    found = []
    for start, end, *_ in table.quotes:
        is_closed = end < len(analysis.words) and analysis.words[end] in CLOSERS
        is_closed = is_closed and analysis.paragraphs[end] == analysis.paragraphs[end - 1]
        first, last = analysis.offsets[start - 1, 0], analysis.offsets[end - 1 + is_closed, 1]
        found.append(Quotation(int(first), int(last), *speakers.get(start, (None, 0.0))))
    return found
