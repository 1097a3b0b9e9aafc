"""Local features of how two mentions stand in the dependency tree."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Flags, Indices, Number, Pronoun
from coref_transforms.features.pairs import Pairs, feature
from coref_transforms.features.table import MentionTable, number_values, per_table
from schemas.analysis import ENTITY_TYPE, RELATION, RELATIONS, TAG

_DEPTH = 8  # of the ancestors that are searched for a path
_MEASURES = frozenset(
    "number amount total sum lot pair couple dozen dozens hundreds thousands millions billions "
    "percent % majority half group series".split()
)
_IS_CORE_ARGUMENT = np.isin(RELATIONS, ["nsubj", "nsubj:pass", "obj", "iobj", "obl:agent"])
_PATHS = ["other sentence", "dominates", "is dominated", "siblings", "into a sibling"]
_PATHS += ["out of a sibling", "cousins", "far"]


def _has(table: MentionTable, *relations: str) -> Flags:
    return np.logical_or.reduce([table.relation == RELATION[name] for name in relations])


@per_table
def is_embedded(table: MentionTable) -> Flags:
    """A bare noun or a possessive pronoun that modifies another noun."""
    modifies = _has(table, "compound", "nmod:desc") & ~table.is_name
    return modifies | (_has(table, "nmod:poss") & table.is_pronoun)


@per_table
def is_reflexive(table: MentionTable) -> Flags:
    return table.is_pronoun & np.array(
        [words[-1].endswith(("self", "selves")) for words in table.words], bool
    )


@per_table
def predicate_of(table: MentionTable) -> Indices:
    """The verb of which the mention is an argument, or -1. Reflexives have none."""
    is_argument = _IS_CORE_ARGUMENT[table.relation] & ~is_reflexive(table)
    is_argument |= _has(table, "obl") & ~table.is_pronoun  # but "she took it with her"
    return np.where(is_argument, table.governor, -1)


@per_table
def _outermost(table: MentionTable) -> Indices:
    """The first mention that reaches as far as this one. Mentions come longest first."""
    return np.searchsorted(np.maximum.accumulate(table.end), table.end)


@per_table
def _ancestors(table: MentionTable) -> Indices:
    """The head and the words above it, padded with -1."""
    parents = np.append(table.analysis.heads, -1)
    columns = [table.head]
    for _ in range(_DEPTH - 1):
        columns.append(parents[columns[-1]])
    return np.stack(columns, axis=1)


def _word_at(table: MentionTable, tokens: Indices, words: tuple[str, ...]) -> Flags:
    text = table.analysis.words
    return np.array(
        [0 <= t < len(text) and text[t].lower() in words for t in tokens.tolist()], bool
    )


def _governs(pairs: Pairs) -> Flags:
    """The later mention's head depends on the earlier one's."""
    return pairs.table.governor[pairs.later] == pairs.table.head[pairs.earlier]


def _equated(pairs: Pairs) -> Flags:
    return pairs["Appositive"] | pairs["Prednom"] | pairs["Quantity"]


@feature("Nested")
def nested(pairs: Pairs) -> Flags:
    return pairs.table.end[pairs.earlier] >= pairs.table.end[pairs.later]


@feature("Appositive")
def appositive(pairs: Pairs) -> Flags:
    table = pairs.table
    in_brackets = _word_at(table, table.start - 1, ("(",)) & _word_at(table, table.end, (")",))
    follows = table.start[pairs.later] == table.end[pairs.earlier] + 1
    joined = _governs(pairs) & _has(table, "appos")[pairs.later]
    two_places = pairs.both(table.is_name & (table.semantic_type == ENTITY_TYPE["place"]))
    one_date = pairs.how_many(table.semantic_type == ENTITY_TYPE["time"]) == 1
    return (joined | (follows & in_brackets[pairs.later])) & ~two_places & ~one_date


@feature("RoleAppositive")
def role_appositive(pairs: Pairs) -> Flags:
    """As in "[[coach] Ana Ruiz]"."""
    table = pairs.table
    is_person = table.is_name & (table.semantic_type == ENTITY_TYPE["person"])
    is_role = _has(table, "compound", "nmod:desc") & ~table.is_pronoun
    return pairs["Nested"] & _governs(pairs) & is_person[pairs.earlier] & is_role[pairs.later]


@feature("Prednom")
def predicate_nominal(pairs: Pairs) -> Flags:
    table, analysis = pairs.table, pairs.table.analysis
    # "She is in Paris" has a copula too, so a preposition rules it out.
    is_predicate = np.zeros(len(analysis.words) + 1, bool)
    is_predicate[analysis.heads[analysis.relations == RELATION["cop"]]] = True
    is_case = (analysis.relations == RELATION["case"]) & (analysis.tags != TAG["POS"])
    is_predicate[analysis.heads[is_case]] = False
    of = np.where(table.is_subject & is_predicate[table.governor], table.governor, -1)
    linked = of[pairs.earlier] == table.head[pairs.later]
    linked |= of[pairs.later] == table.head[pairs.earlier]
    return linked & (pairs["NumberAgreement"] != 2)


@feature("Quantity")
def quantity(pairs: Pairs) -> Flags:
    """As in "a total of $5" and "three of the dogs"."""
    table = pairs.table
    tags = table.analysis.tags[table.head]
    is_figure = (tags == TAG["CD"]) | (tags == TAG["$"])
    measures = is_figure | np.array([word in _MEASURES for word in table.profiles.head_words], bool)
    measured = _word_at(table, table.start - 1, ("of",))
    measured &= is_figure | (table.number == Number.PLURAL)
    return _governs(pairs) & measures[pairs.earlier] & measured[pairs.later]


@feature("Span")
def span(pairs: Pairs) -> Flags:
    return pairs["Nested"] & ~_equated(pairs)


@feature("MaximalNP")
def maximal_noun_phrase(pairs: Pairs) -> Flags:
    return pairs.same(_outermost(pairs.table)) & ~_equated(pairs)


@feature("IwithInI")
def i_within_i(pairs: Pairs) -> Flags:
    is_around = _outermost(pairs.table)[pairs.later] == pairs.earlier
    return is_around & ~_equated(pairs) & ~pairs["RoleAppositive"]


@feature("Binding")
def binding(pairs: Pairs) -> Flags:
    """Principles B and C, where a subject c-commands all else below its verb."""
    table = pairs.table
    verbs = np.where(table.is_subject, table.governor, -2)[pairs.earlier]
    commanded = _ancestors(table)[pairs.later, 1:] == verbs[:, None]
    is_plain = (table.is_pronoun & ~is_reflexive(table))[pairs.later]
    broken = (is_plain & commanded[:, 0]) | (~table.is_pronoun[pairs.later] & commanded.any(axis=1))
    return broken & ~_equated(pairs) & ~pairs.either(is_embedded(table))


@feature("Contraindices")
def contraindices(pairs: Pairs) -> Flags:
    """Arguments of one verb, or nouns that only a preposition divides."""
    table = pairs.table
    attached = _governs(pairs) & (_has(table, "nmod") & ~is_reflexive(table))[pairs.later]
    return (attached | pairs.same(predicate_of(table))) & ~_equated(pairs)


@feature("Syntax")
def syntax(pairs: Pairs) -> Flags:
    return pairs["Binding"] | pairs["Contraindices"]


@feature("ReflexiveOfSubject")
def reflexive_of_subject(pairs: Pairs) -> Flags:
    table = pairs.table
    return pairs.same(table.governor) & pairs["Subject1"] & is_reflexive(table)[pairs.later]


def _relative_follows(pairs: Pairs, is_relative: Flags) -> Flags:
    table = pairs.table
    start = table.start - _word_at(table, table.start - 1, (",", "(", "--", "—"))
    before = start[pairs.later]
    adjacent = (table.core_end[pairs.earlier] == before) | (table.end[pairs.earlier] == before)
    adjacent |= table.head[pairs.earlier] + 1 == before
    return adjacent & is_relative[pairs.later] & pairs["SentNum0"]


@feature("WhoResolve")
def who(pairs: Pairs) -> Flags:
    return _relative_follows(pairs, pairs.table.pronoun == Pronoun.WHO)


@feature("WhichResolve")
def which(pairs: Pairs) -> Flags:
    table = pairs.table
    is_relative_that = table.is_pronoun & (table.analysis.tags[table.head] == TAG["WDT"])
    return _relative_follows(pairs, (table.pronoun == Pronoun.WHICH) | is_relative_that)


@feature("Path", _PATHS)
def path(pairs: Pairs) -> Indices:
    """The shape of the dependency path from the earlier head to the later."""
    shapes = np.zeros(len(pairs), np.intp)
    near = np.flatnonzero(pairs["SentNum0"])
    one, other = pairs.take(near).of(_ancestors(pairs.table))
    meets = (one[:, :, None] == other[:, None, :]) & (one[:, :, None] >= 0)
    up, down = np.divmod(meets.reshape(len(near), _DEPTH**2).argmax(axis=1), _DEPTH)
    cases = [~meets.any(axis=(1, 2)), up == 0, down == 0, up + down == 2, up == 1, down == 1]
    shapes[near] = np.select([*cases, up + down <= 5], [7, 1, 2, 3, 4, 5, 6], 7)
    return shapes


@feature("Predicate", ("different", "same verb", "same verb and role"))
def predicate(pairs: Pairs) -> Indices:
    """Whether the two are arguments of two uses of one verb."""
    table = pairs.table
    verbs = predicate_of(table)
    stems = number_values(v >= 0 and table.analysis.words[v].lower()[:4] for v in verbs.tolist())
    return (pairs.same(stems) & ~pairs.same(verbs)) * (1 + pairs.same(table.relation))


_ROLES = ("other", "nsubj", "obj", "nmod:poss", "nmod", "obl", "compound", "appos", "conj")
_ROLE_OF = np.zeros(len(RELATION), np.intp)
_ROLE_OF[[RELATION[name] for name in _ROLES[1:]]] = range(1, len(_ROLES))
feature("Role1", _ROLES)(lambda pairs: _ROLE_OF[pairs.table.relation[pairs.earlier]])
feature("Role2", _ROLES)(lambda pairs: _ROLE_OF[pairs.table.relation[pairs.later]])
