"""General nouns that point back: "the retailer" to a firm, "the drug" to metformin.

The encoder seldom links two phrases that share no word. Each sort here lists its general nouns,
and says how well an earlier noun fits them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from coref_transforms.features.facts import Facts
from coref_transforms.features.table import MentionTable
from coref_transforms.knowledge.notes import PATIENT, is_bare_subject
from coref_transforms.knowledge.spans import NOUN_TAGS, mention_at, phrase_of
from coref_transforms.names.spelling import COMPANY_SUFFIXES
from schemas.analysis import ENTITY_TYPES, NAME_TAGS, RELATION, RELATIONS, TAG, Analysis
from schemas.document import Span

_NOT, _PERHAPS, _WELL = range(3)
_REACH = 2  # sentences
_OPENING = 4  # sentences. Later, a general noun has too many other readings for a guess
_LONGEST = 4  # words between the article and the noun
_LINKED = 0.5  # by the encoder
_POINTERS = frozenset("the The this This these These".split())
_NO_PHRASE = frozenset(RELATION[name] for name in "compound flat nmod:desc appos amod".split())

_FIRMS = frozenset(
    "company firm corporation conglomerate retailer chain airline carrier operator business "
    "manufacturer supplier publisher broadcaster insurer lender bank brewer utility grocer "
    "supermarket startup start-up giant provider contractor distributor charity consultancy "
    "studio vendor producer developer builder miner carmaker automaker drugmaker chipmaker "
    "planemaker steelmaker toymaker maker".split()
)
_BODIES = frozenset(
    "group club institution agency organisation organization regulator watchdog body".split()
)
_DRUGS = frozenset(
    "drug medicine medication vaccine antibiotic antibody compound inhibitor steroid".split()
)
_MOLECULES = frozenset(
    "protein gene enzyme kinase receptor transporter protease hormone cytokine ligand".split()
)
_FINDINGS = frozenset("lesion tumour tumor mass nodule cyst polyp lump opacity ulcer".split())
_ILLNESSES = frozenset("disease illness disorder syndrome infection condition".split())
_MICROBES = frozenset("bacterium virus pathogen parasite fungus microbe organism".split())
_CLINICIANS = frozenset("doctor physician surgeon nurse dentist dr dr.".split())
_KIN = frozenset("mother father wife husband son daughter sister brother partner".split())
# The World Health Organization's stems for the names of drugs.
_DRUG_NAME = re.compile(
    r"\w{2,}(nib|mab|mycin|micin|cillin|cycline|floxacin|statin|pril|sartan|olol|dipine|azole"
    r"|vir|formin|gliptin|flozin|glutide|parin|xaban|oxetine|azepam|profen|sone|olone|axone"
    r"|platin|taxel|caine|tidine|parib|limus)"
)
_SYMBOL = re.compile(r"[A-Za-z]{1,6}-?\d{1,3}[A-Za-z]?\d?|[A-Z]{3,6}|\w{3,}ase")
_SPECIES = re.compile(r"[A-Z]([a-z]+|\.) [a-z]+(us|um|ae|is|es|ns|a|i)")
_CELL_NAME = re.compile(r"\w*(cytes|blasts|clasts|phages|phils|neurons|glia|cells)")
_ILLNESS_NAME = re.compile(r"\w{3,}(itis|osis|emia)")


class Noun(NamedTuple):
    word: str  # in lower case
    written: str
    phrase: str  # as written
    type: str
    is_name: bool
    around: frozenset[str]  # the words of its phrase, in lower case


def _firm(noun: Noun) -> int:
    if not noun.is_name or noun.type in ("time", "event"):
        return _NOT
    if noun.type == "organization" or not COMPANY_SUFFIXES.isdisjoint(noun.around):
        return _WELL
    return _PERHAPS if noun.type != "person" or len(noun.around) == 1 else _NOT


def _body(noun: Noun) -> int:
    return _PERHAPS if noun.is_name and noun.type == "organization" else _NOT


def _drug(noun: Noun) -> int:
    if noun.word in _MOLECULES:
        return _NOT
    if _DRUG_NAME.fullmatch(noun.word) or noun.word in _DRUGS:
        return _WELL
    return _PERHAPS if noun.is_name and noun.type not in ("person", "place", "time") else _NOT


def _molecule(noun: Noun) -> int:
    return _WELL if noun.word in _MOLECULES or _SYMBOL.fullmatch(noun.written) else _NOT


def _finding(noun: Noun) -> int:
    return _WELL if noun.word in _FINDINGS else _NOT


def _illness(noun: Noun) -> int:
    return _WELL if noun.word in _ILLNESSES or _ILLNESS_NAME.fullmatch(noun.word) else _NOT


def _microbe(noun: Noun) -> int:
    if noun.word in _MICROBES or noun.word.endswith(("virus", "coccus", "bacter", "ella")):
        return _WELL
    if _SPECIES.fullmatch(noun.phrase) and noun.type != "person":
        return _WELL
    return _PERHAPS if noun.type in ("animal", "plant") and len(noun.around) == 2 else _NOT


def _cells(noun: Noun) -> int:
    return _WELL if _CELL_NAME.fullmatch(noun.word) else _NOT


def _animals(noun: Noun) -> int:
    return _WELL if noun.type == "animal" else _NOT


def _patient(noun: Noun) -> int:
    is_other = not (_CLINICIANS | _KIN).isdisjoint(noun.around)
    return _WELL if noun.type == "person" and not is_other and noun.word not in PATIENT else _NOT


def _clinician(noun: Noun) -> int:
    return _WELL if noun.is_name and not _CLINICIANS.isdisjoint(noun.around) else _NOT


Fit = Callable[[Noun], int]
_SORTS: dict[str, Fit] = {
    noun: fit
    for nouns, fit in (
        (_FIRMS, _firm),
        (_BODIES, _body),
        (_DRUGS, _drug),
        (_MOLECULES, _molecule),
        (_FINDINGS, _finding),
        (_ILLNESSES, _illness),
        (_MICROBES, _microbe),
        (["cells"], _cells),
        (["animals"], _animals),
        (PATIENT, _patient),
        (["doctor", "physician"], _clinician),
    )
    for noun in nouns
}
_CUES = frozenset(noun.partition("-")[0] for noun in _SORTS)


class Description(NamedTuple):
    span: Span
    fitting: list[tuple[Span, int]]  # earlier phrases, each with how well it fits


def find_descriptions(analysis: Analysis) -> Iterator[Description]:
    """Only a noun's first use in a document counts. The encoder follows its repeats."""
    words = analysis.words
    for word in sorted(_CUES.intersection(words), key=words.index):
        head = words.index(word)
        end = head + (3 if words[head + 1 : head + 3] == ["-", "up"] else 1)
        fit = _SORTS.get("".join(words[head:end]))
        is_bare = word in PATIENT and is_bare_subject(analysis, head)
        start = head if is_bare else _article_before(analysis, head)
        if fit and (is_bare or (start >= 0 and _stands_alone(analysis, head, end))):
            first = int(np.searchsorted(analysis.sentences, analysis.sentences[head] - _REACH))
            found = (
                (phrase_of(analysis, token), fit(_noun(analysis, token)))
                for token in range(first, start)
                if _is_candidate(analysis, token, head)
            )
            least = _PERHAPS if analysis.sentences[head] < _OPENING else _WELL
            if fitting := [each for each in found if each[1] >= least]:
                yield Description((start, end), fitting)


def described_spans(analysis: Analysis) -> Iterator[Span]:
    for span, fitting in find_descriptions(analysis):
        yield span
        yield from (phrase for phrase, _ in fitting)


def state_descriptions(table: MentionTable, facts: Facts) -> None:
    taken: set[tuple[int, int]] = set()  # two descriptions in one sentence are of two things
    for span, fitting in find_descriptions(table.analysis):
        row = mention_at(table, span)
        if row < 0 or (table.is_name[row] and span[1] - span[0] > 1):
            continue
        sentence = int(table.sentence[row])
        fits = {mention_at(table, phrase): fit for phrase, fit in fitting}
        rows = [
            each
            for each in fits
            if 0 <= each < row
            and table.end[each] <= table.start[row]
            and (facts.group(each), sentence) not in taken
            and not _is_known_place(table, each)
        ]
        if table.sentence[row] >= _OPENING:
            rows = [each for each in rows if table.is_subject[each]]
        if (meant := _likeliest(table, row, rows, fits)) >= 0:
            facts.tie(meant, row, "Description")
            taken.add((facts.group(meant), sentence))


def _likeliest(table: MentionTable, row: int, rows: list[int], fits: dict[int, int]) -> int:
    """The encoder's choice among those that fit best; else the last subject, or the only one."""
    best = max(map(fits.__getitem__, rows), default=_NOT)
    rows = [each for each in rows if fits[each] == best]
    if not rows:
        return -1
    linked = table.links.together(np.array(rows, np.intp), np.full(len(rows), row))
    if linked.max() >= _LINKED:
        return rows[linked.argmax()]
    # Within reach, whatever else the encoder prefers is of the wrong sort.
    rival = table.links.antecedents[row, 0]
    is_open = best == _WELL and rival >= 0 and not table.is_pronoun[rival]
    is_open = is_open and table.sentence[row] - table.sentence[rival] <= _REACH
    if table.links.opening[row] < _LINKED and not is_open:
        return -1
    subjects = [each for each in rows if table.is_subject[each]]
    if subjects or len(set(table.text_id[rows].tolist())) == 1:
        return (subjects or rows)[-1]
    return -1


def _is_known_place(table: MentionTable, row: int) -> bool:
    """The encoder takes many an unknown firm for a place. A real one mostly follows "in"."""
    name = " ".join(table.names[row])
    if ENTITY_TYPES[table.semantic_type[row]] != "place" or not name:
        return False
    is_located = RELATIONS[table.relation[row]] == "obl"
    return is_located or name in table.lexicons.demonyms or name in table.lexicons.capitals


def _article_before(analysis: Analysis, head: int) -> int:
    for token in range(head - 1, max(-1, head - _LONGEST - 2), -1):
        if analysis.words[token] in _POINTERS:
            return token
        if not token < analysis.heads[token] <= head:
            break
    return -1


def _stands_alone(analysis: Analysis, head: int, end: int) -> bool:
    """It is no apposition, modifier or predicate, and nothing after it says which is meant."""
    following = range(end, min(end + 6, len(analysis.words)))
    is_specified = any(
        analysis.heads[token] == head
        and RELATIONS[analysis.relations[token]] in ("nmod", "appos", "acl", "acl:relcl", "flat")
        for token in following
    )
    relation = analysis.relations[head]
    is_attached = relation in _NO_PHRASE or relation == RELATION["root"]
    return analysis.tags[head] in (TAG["NN"], TAG["NNS"]) and not is_attached and not is_specified


def _is_candidate(analysis: Analysis, token: int, description: int) -> bool:
    """A noun that heads a phrase, and is no other argument of the description's verb."""
    tag, relation = analysis.tags[token], analysis.relations[token]
    is_plural = tag == TAG["NNS"] and not _ends_a_species(analysis, token)
    agrees = is_plural == (analysis.tags[description] == TAG["NNS"])
    if tag not in NOUN_TAGS or not agrees or relation in _NO_PHRASE:
        return False
    is_predicate = relation == RELATION["root"] and tag not in NAME_TAGS
    return not is_predicate and analysis.heads[token] != analysis.heads[description]


def _ends_a_species(analysis: Analysis, token: int) -> bool:
    """Latin endings, as in "Streptococcus pyogenes", are mistaken for plurals."""
    if token < 2 or analysis.sentences[token - 2] != analysis.sentences[token]:
        return False  # the capital may only open the sentence
    kind = analysis.type_names[analysis.entity_types[token]]
    name = " ".join(analysis.words[token - 1 : token + 1])
    return kind in ("animal", "plant", "substance") and bool(_SPECIES.fullmatch(name))


def _noun(analysis: Analysis, token: int) -> Noun:
    start, end = phrase_of(analysis, token)
    written, kind = analysis.words[token], analysis.type_names[analysis.entity_types[token]]
    around = frozenset(word.lower().rstrip(".") for word in analysis.words[start:end])
    is_name = analysis.tags[token] in NAME_TAGS
    is_name |= written.istitle() and analysis.sentences[token - 1] == analysis.sentences[token]
    return Noun(
        written.lower(), written, " ".join(analysis.words[start:end]), kind, is_name, around
    )
