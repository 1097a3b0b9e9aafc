"""Archives written without the encoder, so that a test sets every type and chain itself.

    "The striker {Ann Lee|person|0} said that {she||0} left {Acme Ltd|organization} ."

Braces hold a mention's words, its type if it is a name, and its chain if it has one. Outside them,
the words for what people and firms are count as nouns.
"""

import re
from collections import defaultdict
from hashlib import md5

import numpy as np

from coref_transforms.archive import Stamp, encode_part
from coref_transforms.linking import vocabulary
from coref_transforms.linking.in_process import link_in_process
from coref_transforms.linking.lookup import Links
from coref_transforms.linking.planning import plan
from schemas.analysis import ENTITY_TYPE, RELATION, TAG, Analysis, Candidates
from schemas.annotation import Annotation, Chain, Mention
from schemas.document import Document

_PIECE = re.compile(r"\{([^}]*)\}|(\S+)")
_TAGS = {
    **dict.fromkeys((*vocabulary.ROLES, *vocabulary.FIRM_NOUNS), "NN"),
    **dict.fromkeys(("the", "The", "a"), "DT"),
    **dict.fromkeys(("of", "for", "in"), "IN"),
    **{".": ".", ",": ",", "(": "-LRB-", ")": "-RRB-", "&": "CC"},
}


def annotation(id, marked, metadata=None):
    rows, spans = [], defaultdict(list)  # a row is a word, its tag, head, relation and type
    for braced, word in _PIECE.findall(marked):
        name, kind, chain = [*(braced or word).split("|"), "", ""][:3]
        words, start = name.split(), len(rows)
        head = start + (words.index("of") if "of" in words[1:] else len(words)) - 1
        for place, each in enumerate(words, start):
            tag = _TAGS.get(each) or ("CD" if each.isdigit() else "NNP" if kind else "VBD")
            arc = (-1, "root") if place == head else (head, "compound" if place < head else "nmod")
            rows.append([each, tag, *arc, kind or "unknown"])
        if kind and start and rows[start - 1][1] == "DT":
            rows[start - 1][2:4] = head, "det"
        if chain:
            spans[int(chain)].append((start, len(rows), head))
    analysis = _analysis(*(zip(*rows, strict=True) if rows else [()] * 5))
    text, offsets = " ".join(analysis.words), analysis.offsets.tolist()

    def mention(start, end, head):
        first, last = offsets[start][0], offsets[end - 1][1]
        return Mention(first, last, text[first:last], start, end, 0.9, head, "name")

    chains = [Chain(n, None, "", [mention(*span) for span in own]) for n, own in spans.items()]
    return Annotation(Document(id, text, metadata=metadata or {}), analysis, chains)


def _analysis(words, tags, heads, relations, kinds):
    def ints(values):
        return np.array(list(values), np.int32)

    ends = np.cumsum(ints(len(word) + 1 for word in words), dtype=np.int32) - 1
    nobody, none = ints(-1 for _ in words), ints([])
    return Analysis(
        words=list(words),
        offsets=np.column_stack([ends - ints(map(len, words)), ends]),
        sentences=ints(np.cumsum([0, *(word == "." for word in words)])[:-1]),
        paragraphs=nobody + 1,
        speakers=nobody,
        speaker_names=[],
        quotes=nobody,
        tags=ints(TAG[tag] for tag in tags),
        heads=ints(heads),
        relations=ints(RELATION[relation] for relation in relations),
        entity_types=ints(ENTITY_TYPE[kind] for kind in kinds),
        scheme="ontonotes",
        candidates=Candidates(
            none.reshape(0, 2), none, np.empty(0), none.reshape(0, 8), np.empty((0, 8))
        ),
    )


def write_archive(folder, documents, a_part=1000):
    """`documents` maps ids to marked texts, or is a list of them, whose ids are "0", "1" ..."""
    items = documents.items() if isinstance(documents, dict) else enumerate(documents)
    annotations = [annotation(str(id), marked) for id, marked in items]
    (folder / "documents").mkdir(parents=True)
    for start in range(0, len(annotations), a_part):
        part = encode_part(annotations[start : start + a_part], "parquet", Stamp())
        (folder / "documents" / f"part-{md5(part).hexdigest()}.parquet").write_bytes(part)
    return folder


class Result:
    def __init__(self, folder):
        links = Links(folder)
        self.entities = {entity.id: entity for entity in links.entities()}
        self.mentions = sorted(links.mentions(), key=lambda m: (m.document, m.start, m.end))

    def __eq__(self, other):
        return vars(self) == vars(other)

    def of(self, document, text):
        """The entity of the first mention with these words."""
        own = (m for m in self.mentions if (m.document, m.text) == (str(document), text))
        return self.entities[next(own).entity]

    def named(self, name):
        return [entity for entity in self.entities.values() if entity.name == name]


def link(archives, output, **options):
    link_in_process(*plan(archives, output, **options))
    return Result(output)
