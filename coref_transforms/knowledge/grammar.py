"""What grammar settles about "he" and "she"."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Animacy, Flags, Gender, Number, Person, Pronoun
from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable
from schemas.analysis import RELATION

# Titles and nouns that leave no doubt. A Lord Mayor, a chairman or a master may well be a woman.
_GENDERS = {
    word: gender
    for words, gender in (
        ("mr sir monsieur herr señor signor prince gentleman", Gender.MALE),
        ("man boy son husband father brother uncle nephew grandfather grandson", Gender.MALE),
        ("mrs ms miss madam madame mme mademoiselle frau señora signora lady", Gender.FEMALE),
        ("queen princess woman girl daughter wife mother sister aunt niece", Gender.FEMALE),
        ("grandmother granddaughter", Gender.FEMALE),
    )
    for word in words.split()
}
_ADVERBIALS = (RELATION["advcl"], RELATION["obl"])
_LEAST_LINK = 0.1  # below this the encoder mostly knows better, as of "In his absence, Hale ..."


def state_genders(table: MentionTable, facts: Facts) -> None:
    """ "Mrs. Hale" and "her mother" are never "he". A first name is less sure, and is weighed."""
    men: set[int] = set()
    women: set[int] = set()
    for row in np.flatnonzero(_is_one_person(table) & ~table.is_pronoun).tolist():
        person = table.person_names[row]
        if gender := _GENDERS.get(person.title if person else table.profiles.head_words[row]):
            (men if gender == Gender.MALE else women).add(facts.group(row))
    # A group that holds both by some mistake would be cut off from all of its pronouns.
    men, women = men - women, women - men
    for own, others, family in ((men, women, Pronoun.SHE), (women, men, Pronoun.HE)):
        if own:
            facts.separate(own, [*others, *np.flatnonzero(table.pronoun == family).tolist()])


def state_subjects_to_come(table: MentionTable, facts: Facts) -> None:
    """ "When he was minister, Hale resigned": a pronoun that opens a sentence means its subject."""
    says_he = (table.pronoun == Pronoun.HE) | (table.pronoun == Pronoun.SHE)
    if not says_he.any():
        return
    is_one = _is_one_person(table)
    named = np.flatnonzero(
        table.is_subject & table.is_name & is_one & (table.end <= table.governor)
    )
    subjects = dict(zip(table.governor[named[::-1]].tolist(), named[::-1].tolist(), strict=True))
    last_named = dict(zip(table.sentence[named].tolist(), named.tolist(), strict=True))
    for row in np.flatnonzero(says_he).tolist():
        if row > last_named.get(table.sentence[row], -1):
            continue
        subject = _subject_after(table, row, subjects)
        before = np.arange(np.searchsorted(table.sentence, table.sentence[row]), row)
        rivals = before[is_one[before] & (table.end[before] <= table.start[row])]
        fitting = (Gender.UNKNOWN, table.gender[row])
        if (
            subject >= 0
            and table.gender[subject] in fitting
            and table.quote[subject] == table.quote[row]
            and not any(gender in fitting for gender in table.gender[rivals])
            and table.links.together(np.array([row]), np.array([subject]))[0] >= _LEAST_LINK
        ):
            facts.tie(row, subject, "SubjectToCome")


def _is_one_person(table: MentionTable) -> Flags:
    is_one = (table.number == Number.SINGULAR) & (table.person == Person.THIRD)
    return is_one & (table.animacy == Animacy.ANIMATE)


def _subject_after(table: MentionTable, row: int, subjects: dict[int, int]) -> int:
    """The subject of a clause that opens with an adverbial which holds the mention, or -1."""
    heads, relations, word = table.analysis.heads, table.analysis.relations, int(table.head[row])
    while (verb := int(heads[word])) >= 0:
        if relations[word] in _ADVERBIALS and subjects.get(verb, -1) > row:
            return subjects[verb]
        word = verb
    return -1
