"""Readings that a text's conventions call for, where the encoder has no better one.

Each holds only for a mention that the encoder leaves without a likely antecedent, or gives an
impossible one, and only where one candidate stands out.
"""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Determiner, Kind, Number, Person, Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.quotations import SPEECH_VERBS
from coref_transforms.features.table import MentionTable
from coref_transforms.knowledge.cast import cast_of
from coref_transforms.knowledge.spans import mention_at, places_of
from coref_transforms.knowledge.things import named_things
from schemas.analysis import ENTITY_TYPE, RELATION, TAG, Analysis
from schemas.document import Span

_PERSON, _ORGANIZATION = ENTITY_TYPE["person"], ENTITY_TYPE["organization"]
_FIRMS = frozenset(
    "company firm business corporation group conglomerate retailer chain airline carrier operator "
    "manufacturer producer supplier developer publisher broadcaster insurer lender bank brewer "
    "miner utility grocer supermarket startup start-up giant provider contractor distributor "
    "charity consultancy studio builder vendor".split()
)
_PREPARATIONS = frozenset(
    "drug medicine medication vaccine antibiotic antibody compound inhibitor protein gene".split()
)
_POSSESSIVES = frozenset(["his", "hers", "theirs"])
_ARTICLES = frozenset("the a an The A An".split())
_UNLINKED = 0.5  # that a mention has no antecedent, by the encoder
_REACH = 2  # sentences
_OPENING = 3  # sentences
_LEAST_SINGULAR_LINK = 0.15
_MOST_ARTICLES = 0.02  # of the words of terse notes


def state_descriptions(table: MentionTable, facts: Facts) -> None:
    """ "The retailer" is the firm that was just named."""
    heads, texts = table.profiles.head_words, table.profiles.texts
    taken: dict[tuple[int, int], int] = {}  # the description of each name in each sentence
    seen: set[str] = set()
    for row, noun in enumerate(heads):
        if texts[row][-2:] == ("-", "up"):
            noun += "-up"
        is_firm = noun in _FIRMS or noun.endswith("maker")
        if not (is_firm or noun in _PREPARATIONS):
            continue
        is_first, _ = noun not in seen, seen.add(noun)
        if not is_first or not _points_back(table, row):
            continue
        sentence = int(table.sentence[row])
        names = [
            name
            for name in _names_before(table, row, is_firm)
            if (name, sentence) not in taken and table.governor[name] != table.governor[row]
        ]
        linked = table.links.direct(np.array(names, np.intp), np.full(len(names), row))
        if not names or (table.links.opening[row] < _UNLINKED and linked.sum() < _UNLINKED):
            continue
        subjects = [name for name in names if table.is_subject[name]]
        if linked.max() >= _UNLINKED:
            taken[names[linked.argmax()], sentence] = row
        elif subjects or len(set(table.text_id[names].tolist())) == 1:
            name = (subjects or names)[-1]
            taken[name, sentence] = row
            facts.tie(name, row, "Description")


def _points_back(table: MentionTable, row: int) -> bool:
    """A short definite phrase that is no apposition or predicate."""
    is_definite = table.determiner[row] in (Determiner.THE, Determiner.DEMONSTRATIVE)
    is_short = table.core_end[row] - table.head[row] <= 1 or "-" in table.words[row][-2:]
    is_attached = table.relation[row] in (RELATION["appos"], RELATION["root"], RELATION["compound"])
    return is_definite and is_short and not is_attached and not table.is_name[row]


def _names_before(table: MentionTable, row: int, of_firms: bool) -> list[int]:
    first = int(np.searchsorted(table.sentence, table.sentence[row] - _REACH))
    wrong = (_PERSON, ENTITY_TYPE["time"], ENTITY_TYPE["place"])
    return [
        name
        for name in range(first, row)
        if table.is_name[name]
        and table.end[name] <= table.start[row]
        and table.relation[name] not in (RELATION["compound"], RELATION["appos"])
        and (
            table.semantic_type[name] == _ORGANIZATION
            if of_firms
            else table.semantic_type[name] not in wrong
        )
    ]


def state_company_voice(table: MentionTable, facts: Facts) -> None:
    """A text that opens with a firm's name and goes on with "we" is that firm's own."""
    says_we = np.flatnonzero((table.pronoun == Pronoun.WE) & (table.quote < 0))
    if not len(says_we) or table.sentence[says_we[0]] >= _OPENING or (table.participant >= 0).any():
        return
    we, analysis = int(says_we[0]), table.analysis
    verb = table.governor[we] if table.is_subject[we] else -1
    if verb >= 0 and analysis.tags[verb] == TAG["VBD"]:
        return
    if (table.links.scores[we] * ~table.is_name[table.links.antecedents[we]]).sum() > _UNLINKED:
        return
    firms = []
    for row in sorted(rows[0] for rows in named_things(table).values() if rows[0] < we):
        start, kind = int(table.start[row]), table.semantic_type[row]
        before = [word.lower() for word in analysis.words[max(0, start - 2) : start]]
        is_host = before[-1:] == ["at"] and table.governor[row] == verb
        is_host |= before == ["welcome", "to"]
        may_be_firm = kind not in (ENTITY_TYPE["place"], ENTITY_TYPE["time"], ENTITY_TYPE["event"])
        is_thanked = kind == _ORGANIZATION and "thank" in analysis.words[0].lower()
        if (
            is_host
            or is_thanked
            or (may_be_firm and table.is_subject[row] and _is_present(table, row))
        ):
            firms.append(row)
    if len(firms) == 1:
        facts.tie(firms[0], we, "CompanyVoice")


def _is_present(table: MentionTable, subject: int) -> bool:
    words = slice(table.end[subject], table.governor[subject] + 1)
    return TAG["VBZ"] in table.analysis.tags[words].tolist()


def state_introduction(table: MentionTable, facts: Facts) -> None:
    """News opens with "A retired teacher has won", and names her at the start of what follows."""
    is_person = (table.semantic_type == _PERSON) & (table.number == Number.SINGULAR)
    subjects = np.flatnonzero(table.is_subject & is_person & (table.quote < 0))[:3].tolist()
    for description, name in zip(subjects, subjects[1:], strict=False):
        person = table.person_names[name]
        if table.determiner[description] != Determiner.INDEFINITE or table.is_name[description]:
            continue
        if not (person and person.given and person.family) or person.title:
            continue
        is_next = table.sentence[name] - table.sentence[description] == 1
        opens = all(_opens_sentence(table, row) for row in (description, name))
        is_new = any(each.rows[0] == name for each in cast_of(table))
        says = table.analysis.words[table.governor[name]] in SPEECH_VERBS
        has_role = table.start[name] < table.profiles.name_spans[name][0]
        fits = (
            0 in table.gender[[description, name]]
            or len(set(table.gender[[description, name]])) == 1
        )
        if is_next and opens and is_new and fits and not says and not has_role:
            facts.tie(description, name, "Introduction")


def _opens_sentence(table: MentionTable, row: int) -> bool:
    start, sentences = table.start[row], table.analysis.sentences
    return start == 0 or sentences[start - 1] != sentences[start]


def state_singular_they(table: MentionTable, facts: Facts) -> None:
    """ "They" for a person is sooner one whose gender is unknown than several things."""
    rows = np.flatnonzero(table.pronoun == Pronoun.THEY)
    rows = rows[table.analysis.entity_types[table.head[rows]] == _PERSON]
    links = table.links
    for row, antecedents, scores in zip(
        rows.tolist(), links.antecedents[rows].tolist(), links.scores[rows].tolist(), strict=True
    ):
        if table.is_pronoun[antecedents[0]]:
            continue
        people = [
            (antecedent, score)
            for antecedent, score in zip(antecedents, scores, strict=True)
            if antecedent >= 0 and table.semantic_type[antecedent] in (_PERSON, _ORGANIZATION)
        ]
        if people and people[0][1] >= _LEAST_SINGULAR_LINK:
            one = people[0][0]
            is_one = table.number[one] == Number.SINGULAR and not table.gender[one]
            is_one &= table.analysis.tags[table.head[one]] == TAG["NN"]
            if is_one and table.is_subject[one] and "of" not in table.words[one]:
                facts.tie(one, row, "SingularThey")


def state_possessives(table: MentionTable, facts: Facts) -> None:
    """ "Hers" with no noun is the nearest subject's whom it fits. Corpora seldom mark it."""
    for span in _lone_possessives(table.analysis):
        row = mention_at(table, span)
        if row < 0 or table.links.opening[row] < _UNLINKED:
            continue
        near = np.arange(np.searchsorted(table.sentence, table.sentence[row] - 1), row)
        fits = (table.semantic_type[near] == _PERSON) & (table.person[near] == Person.THIRD)
        fits &= table.number[near] == table.number[row]
        fits &= np.isin(table.gender[near], [0, table.gender[row]])
        fits &= table.is_name[near] | table.is_subject[near] | (table.gender[near] > 0)
        fits &= table.end[near] <= table.start[row]
        if owners := sorted(near[fits].tolist(), key=table.is_subject.__getitem__):
            facts.tie(owners[-1], row, "Possessive")


def _lone_possessives(analysis: Analysis) -> list[Span]:
    return [
        (place, place + 1)
        for place in places_of(analysis.words, _POSSESSIVES)
        if analysis.words[place] != "his"
        or analysis.relations[place] != RELATION["nmod:poss"]
        or analysis.words[place + 1 : place + 2] in (["."], [","], ["?"], ["!"], [])
    ]


def presumed_spans(analysis: Analysis) -> list[Span]:
    """Lone possessives, and the names of people and firms that the encoder proposes."""
    found = analysis.candidates
    is_named = analysis.tags[found.heads] == TAG["NNP"]
    is_named &= analysis.relations[found.heads] != RELATION["compound"]
    kinds = analysis.entity_types[found.heads]
    heads = found.heads[is_named & ((kinds == _PERSON) | (kinds == _ORGANIZATION))]
    return _lone_possessives(analysis) + [(head, head + 1) for head in heads.tolist()]


def state_terse_notes(table: MentionTable, facts: Facts) -> None:
    """Where a writer drops every article, a bare noun that comes again is the same thing."""
    words = table.analysis.words
    if sum(map(_ARTICLES.__contains__, words)) > _MOST_ARTICLES * len(words):
        return
    is_bare = (table.kind == Kind.OTHER) & (table.determiner == Determiner.BARE)
    is_bare &= (table.number == Number.SINGULAR) & (table.relation != RELATION["compound"])
    earlier: dict[str, list[int]] = {}
    for row in np.flatnonzero(is_bare).tolist():
        before = earlier.setdefault(table.profiles.head_words[row], [])
        fitting = [
            each for each in before[-_OPENING:] if {*table.words[row]} <= {*table.words[each]}
        ]
        if len({facts.group(each) for each in fitting}) == 1:
            facts.tie(fitting[-1], row, "TerseNotes")
        before.append(row)
