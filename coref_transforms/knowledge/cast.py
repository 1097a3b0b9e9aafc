"""The cast: which names of people in a document are one person's.

Full names come first. Each shorter form then goes to the person whose name it is declared to be, or
else to the one whom it fits, by its parts and by how the text uses it. A form that fits several
about as well is left to the decoder.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field
from statistics import mode

import numpy as np

from coref_transforms.features.categories import ESTABLISHED, Determiner, Gender
from coref_transforms.features.facts import Facts
from coref_transforms.features.person_names import MARRIED, TITLES, PersonName, names_conflict
from coref_transforms.features.table import MentionTable, per_table
from coref_transforms.knowledge.declared import declared_facts
from coref_transforms.knowledge.spans import is_sure
from coref_transforms.knowledge.usage import Usage, pronoun_genders
from coref_transforms.names.given import same_given_name
from schemas.analysis import RELATION

_DOMINANCE = 2.0  # of the best bearer of a form over the next
_SAME_TITLE = 1.5
_LEAST_LINK = 0.3  # the encoder's word that a rare "Mr. Lee" is Tom Lee, and not his father
_SELDOM = 4  # uses
CONSTANT = 20  # uses, from which even a form that fits several people is taken for one
_LEAST_REPLIES = 2
_MOST_BEARERS = 50


@dataclass(eq=False)
class Character:
    forms: list[PersonName] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    gender: int = Gender.UNKNOWN
    is_one: bool = True  # and not a form that several share

    def absorb(self, other: Character) -> None:
        self.forms += other.forms
        self.rows += other.rows
        self.gender = self.gender or other.gender
        other.rows = []

    def admits(self, other: Character) -> bool:
        if self.gender and other.gender and self.gender != other.gender:
            return False
        return not any(names_conflict(one, two) for one in self.forms for two in other.forms)

    @property
    def has_given(self) -> bool:
        return any(form.given for form in self.forms)


@per_table
def cast_of(table: MentionTable) -> list[Character]:
    rows_of = _forms(table)
    if not rows_of:
        return []
    voted = pronoun_genders(table, rows_of)
    alone = {
        form: Character([form], rows, voted.get(form, 0) or form.gender)
        for form, rows in rows_of.items()
    }
    if len(alone) > 1:
        _NameAssigner(Usage(table, rows_of), alone).assign(declared_facts(table))
    characters = [each for each in alone.values() if each.rows]
    characters += _by_title(table, characters)
    for each in characters:
        each.rows.sort()
    return characters


def state_cast(table: MentionTable, facts: Facts) -> None:
    sure, stands = is_sure(table), (table.relation != RELATION["compound"]).tolist()
    for character in cast_of(table):
        if character.is_one:
            is_known = len(character.rows) >= CONSTANT
            rows = [row for row in character.rows if sure[row] or (is_known and stands[row])]
            facts.tie_all(rows, "SameCharacter")


def distinguish_cast(table: MentionTable, facts: Facts) -> None:
    """One wrong pronoun must not weld two of a novel's characters together."""
    known = (each for each in cast_of(table) if each.is_one and len(each.rows) >= ESTABLISHED)
    facts.distinguish(each.rows[0] for each in known)


def _forms(table: MentionTable) -> dict[PersonName, list[int]]:
    """The mentions of each form. Words that mostly name a person are taken to do so always."""
    people, texts = table.person_names, table.text_id.tolist()
    rows = np.flatnonzero(table.is_name).tolist()
    uses = Counter(texts[row] for row in rows)
    personal = Counter(texts[row] for row in rows if people[row])
    usual = {texts[row]: people[row] for row in rows if people[row]}
    forms: dict[PersonName, list[int]] = {}
    for row in rows:
        text = texts[row]
        if 2 * personal[text] > uses[text] and (form := people[row] or usual[text]):
            forms.setdefault(form, []).append(row)
    return forms


def _by_title(table: MentionTable, characters: list[Character]) -> list[Character]:
    """Give "the Colonel" to the one who bears that title. Return the titles that nobody bears."""
    titled: dict[str, list[int]] = {}
    texts, words = table.profiles.texts, table.analysis.words
    for row in np.flatnonzero(table.determiner == Determiner.THE).tolist():
        if len(texts[row]) == 1 and texts[row][0] in TITLES and words[table.head[row]].istitle():
            titled.setdefault(texts[row][0], []).append(row)
    unclaimed = []
    for title, rows in titled.items():
        bearers = [each for each in characters if any(f.title == title for f in each.forms)]
        bearers.sort(key=lambda each: -len(each.rows))
        if len(bearers) == 1 or (bearers and len(bearers[0].rows) > _SELDOM * len(bearers[1].rows)):
            bearers[0].rows += rows
        elif not bearers and len(rows) >= CONSTANT:
            unclaimed.append(Character([], rows, TITLES[title]))
    return unclaimed


class _NameAssigner:
    def __init__(self, usage: Usage, alone: dict[PersonName, Character]) -> None:
        self.usage, self.alone = usage, alone
        self.by_family: dict[str, list[Character]] = {}
        self.by_given: dict[str, list[Character]] = {}

    def assign(self, declared: Facts) -> None:
        def order(form: PersonName) -> tuple[object, ...]:
            is_full = bool(form.given and form.family)
            is_bare_surname = not form.given and not form.title
            return not is_full, not form.given, is_bare_surname, -len(self.alone[form].rows)

        # A guess against a declaration would weld the two bearers together.
        bearer_of: dict[int, Character] = {}
        for form in sorted(self.alone, key=order):
            own = self.alone[form]
            group = mode(map(declared.group, own.rows))
            if group in bearer_of:
                # A name that clashes, as a married one does, is tied by the declaration alone.
                bearer = bearer_of[group] if bearer_of[group].admits(own) else own
            else:
                bearer = bearer_of[group] = self._bearer(form, own) or own
            if bearer is not own:
                bearer.absorb(own)
            for index, part in ((self.by_family, form.family), (self.by_given, form.given)):
                if part and bearer not in index.setdefault(part, []):
                    index[part].append(bearer)

    def _bearer(self, form: PersonName, own: Character) -> Character | None:
        fitting = [each for each in self._namesakes(form) if each.is_one and each.admits(own)]
        if not (form.given and form.family):
            fitting = [each for each in fitting if not self.usage.are_two([form], each.forms)]
        if not fitting:
            return None
        ranked = sorted(((self._weight(form, each), each) for each in fitting), key=lambda c: -c[0])
        weight, best = ranked[0]
        is_clear = len(ranked) == 1 or weight >= _DOMINANCE * ranked[1][0]
        if is_clear and not self._needs_more(form, own, best):
            return best
        own.is_one = len(own.rows) >= CONSTANT or bool(form.given and form.family)
        return None

    def _namesakes(self, form: PersonName) -> list[Character]:
        found = list(self.by_family.get(form.family, ())[:_MOST_BEARERS])
        if form.given and form.family:
            return found
        # A lone word may be either part: the lexicon knows few nicknames, and Newland is both.
        word = form.given or form.family
        if form.given and not form.title:
            found += self.by_family.get(word, ())[:_MOST_BEARERS]
        if word in self.by_given and (form.given or not found):
            found += self.by_given[word][:_MOST_BEARERS]
        elif not found and (form.given or not form.title):
            for given, bearers in self.by_given.items():
                if len(given) > 1 and same_given_name(word, given):
                    found += bearers[:_MOST_BEARERS]
        if not form.given:
            found += self._answered_for(form)
        return list(dict.fromkeys(found))

    def _answered_for(self, form: PersonName) -> list[Character]:
        """Someone is called by a first name, and "Mrs. Munt" answers, time after time."""
        if len(self.alone[form].rows) < _LEAST_REPLIES:
            return []
        return [
            each
            for called, count in self.usage.answered.get(form, {}).items()
            if count >= _LEAST_REPLIES
            for each in self.by_given.get(called.given, ())
            if called in each.forms
        ]

    def _weight(self, form: PersonName, other: Character) -> float:
        prominence = 1 + math.log(max(1, len(other.rows) / ESTABLISHED))
        title = _SAME_TITLE if _shares_title(form, other) else 1
        return self.usage.affinity([form], other.forms) * prominence * title

    def _needs_more(self, form: PersonName, own: Character, other: Character) -> bool:
        """A title and a surname may as well be a relative's."""
        if form.given or not form.title or _shares_title(form, other):
            return False
        linked = self.usage.total(self.usage.links, [form], other.forms)
        if len(own.rows) < _SELDOM or not other.has_given:
            return linked < _LEAST_LINK * min(len(own.rows), len(other.rows))
        return form.title in MARRIED and not self.usage.total(self.usage.near, [form], other.forms)


def _shares_title(form: PersonName, character: Character) -> bool:
    return bool(form.title) and any(form.title == other.title for other in character.forms)
