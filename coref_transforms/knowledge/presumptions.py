"""Readings that a text's conventions call for, where the encoder has no better one.

Each holds only for a mention that the encoder leaves without a likely antecedent, or gives an
impossible one, and only where one candidate stands out.
"""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Determiner, Number, Person, Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.quotations import SPEECH_VERBS
from coref_transforms.features.table import MentionTable
from coref_transforms.knowledge.cast import cast_of
from coref_transforms.knowledge.spans import mention_at, places_of
from coref_transforms.knowledge.things import named_things
from schemas.analysis import ENTITY_TYPE, RELATION, TAG, Analysis
from schemas.document import Span

_PERSON, _ORGANIZATION = ENTITY_TYPE["person"], ENTITY_TYPE["organization"]
_POSSESSIVES = frozenset(["his", "hers", "theirs"])
_ANYONE = frozenset(a + b for a in ("every", "some", "any", "no", "") for b in ("one", "body"))
_UNLINKED = 0.5  # that a mention has no antecedent, by the encoder
_OPENING = 3  # sentences
_LEAST_SINGULAR_LINK = 0.15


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
    names = {rows[0] for rows in named_things(table).values()}
    names.update(row for row in range(we) if table.is_coordination[row] and "&" in table.words[row])
    for row in sorted(each for each in names if each < we):
        start, kind = int(table.start[row]), table.semantic_type[row]
        before = [word.lower() for word in analysis.words[max(0, start - 2) : start]]
        is_host = before[-1:] == ["at"] and table.governor[row] == verb
        is_host |= before == ["welcome", "to"]
        is_host |= before == ["here", "at"]
        may_be_firm = kind not in (ENTITY_TYPE["place"], ENTITY_TYPE["time"], ENTITY_TYPE["event"])
        # The encoder takes many an unknown firm for a place, but knows a firm's "we".
        is_firms_we = analysis.entity_types[table.head[we]] == _ORGANIZATION
        may_be_firm |= kind == ENTITY_TYPE["place"] and is_firms_we and len(table.names[row]) > 1
        is_thanked = kind not in (_PERSON, ENTITY_TYPE["time"]) and table.sentence[row] == 0
        is_thanked &= "thank" in analysis.words[0].lower()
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


def state_lone_they(table: MentionTable, facts: Facts) -> None:
    """A text that has spoken of one person and of no group can mean only them by "they"."""
    says_they = np.flatnonzero(table.pronoun == Pronoun.THEY)
    if not len(says_they) or table.sentence[row := int(says_they[0])] >= _OPENING:
        return
    if np.isin(table.analysis.tags[: table.start[row]], (TAG["NNS"], TAG["NNPS"])).any():
        return
    is_third = table.person == Person.THIRD
    is_predicate = table.relation == RELATION["root"]
    before = np.flatnonzero((table.end <= table.start[row]) & is_third & ~is_predicate)
    if (table.number[before] != Number.SINGULAR).any() or table.is_pronoun[before].any():
        return
    people = before[table.semantic_type[before] == _PERSON]
    if len(people) and len({facts.group(each) for each in people.tolist()}) == 1:
        one = int(people[0])
        owns = table.relation[row] == RELATION["nmod:poss"] and table.sentence[row] == 0
        if table.is_subject[one] and (owns or not table.gender[one]):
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
        owners = [each for each in near[fits].tolist() if table.words[each][-1] not in _ANYONE]
        if owners:
            owners.sort(key=lambda each: (table.gender[each] > 0, table.is_subject[each]))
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
    names = [(head, head + 1) for head in heads.tolist()]
    return _lone_possessives(analysis) + names
