"""Build an Analysis and its Mentions without the encoder.

    analysis, mentions = build(
        "[Ines/NNP/2/nsubj/person] runs/VBZ/0/root [a/DT/4/det bakery/NN/2/obj] ././2/punct",
        "[She/PRP] opens/VBZ",
    )

A token is word/tag/head/relation/entity type, and all after the word may be left out. Heads count
from 1 within the sentence, 0 being the root. Square brackets mark mentions. A sentence may begin
with "¶" for a new paragraph and with "@Name" for its speaker. Double quotes mark quotations.
"""

import numpy as np

from coref_transforms.features import Lexicons, MentionTable
from coref_transforms.models import BUNDLED_MODEL
from schemas.analysis import ENTITY_TYPE, RELATION, TAG, Analysis, Candidates
from schemas.clustering import Mentions

LEXICONS = Lexicons(BUNDLED_MODEL / "lexicons")


def build(*sentences, links=None):
    """`links` maps a mention's number to {antecedent's number: the encoder's probability}."""
    rows, spans = [], []
    paragraph = 0
    for number, sentence in enumerate(sentences):
        tokens = sentence.split()
        if tokens[0] == "¶":
            paragraph += number > 0
            tokens.pop(0)
        speaker = tokens.pop(0)[1:].replace("_", " ") if tokens[0].startswith("@") else ""
        first, open_starts = len(rows), []
        for token in tokens:
            open_starts += [len(rows)] * (len(token) - len(token.lstrip("[")))
            word, tag, head, relation, entity = (token.strip("[]").split("/") + [""] * 4)[:5]
            head = first + int(head) - 1 if head not in ("", "0") else -1
            rows.append((word, tag, head, relation, entity, number, paragraph, speaker))
            for _ in range(len(token) - len(token.rstrip("]"))):
                spans.append((open_starts.pop(), len(rows)))
    columns = [list(column) for column in zip(*rows, strict=True)] or [[] for _ in range(8)]
    words = columns[0]
    ends = np.cumsum([len(word) + 1 for word in words]) - 1
    offsets = [(end - len(word), end) for word, end in zip(words, ends, strict=True)]
    analysis = _analysis(*columns, offsets)
    return analysis, _add_mentions(analysis, spans, links)


def table_of(*sentences, links=None):
    return MentionTable(*build(*sentences, links=links), LEXICONS)


def text_of(analysis):
    return " ".join(analysis.words)


def _add_mentions(analysis, spans, links):
    """Make these spans the analysis's candidates, and return them as Mentions."""
    spans = sorted(set(spans), key=lambda span: (span[0], -span[1]))
    heads = _ints([_head(analysis, span) for span in spans])
    spans = _ints(spans).reshape(-1, 2)
    order = np.argsort(heads, kind="stable")
    candidate_of = _ints(np.argsort(order))
    antecedents = np.full((len(spans), 8), -1, dtype=np.int32)
    link_scores = np.zeros((len(spans), 8), dtype=np.float32)
    for mention, choices in (links or {}).items():
        ranked = sorted(choices.items(), key=lambda choice: -choice[1])
        for rank, (antecedent, probability) in enumerate(ranked):
            antecedents[candidate_of[mention], rank] = candidate_of[antecedent]
            link_scores[candidate_of[mention], rank] = np.float16(probability)
    ones = np.ones(len(spans), dtype=np.float32)
    analysis.candidates = Candidates(spans[order], heads[order], ones, antecedents, link_scores)
    return Mentions(spans, heads, ones.copy(), candidate_of)


def _analysis(words, tags, heads, relations, entities, sentences, paragraphs, speakers, offsets):
    names = [name for name in dict.fromkeys(speakers) if name]
    return Analysis(
        words=list(words),
        offsets=_ints(offsets).reshape(-1, 2),
        sentences=_ints(sentences),
        paragraphs=_ints(paragraphs),
        speakers=_ints([names.index(name) if name else -1 for name in speakers]),
        speaker_names=names,
        quotes=_quotes(words, paragraphs),
        tags=_ints([TAG.get(tag, 0) for tag in tags]),
        heads=_ints(heads),
        relations=_ints([RELATION.get(r, RELATION.get(r.split(":")[0], 0)) for r in relations]),
        entity_types=_ints([ENTITY_TYPE[entity or "unknown"] for entity in entities]),
        scheme="ontonotes",
        candidates=None,
    )


def _quotes(words, paragraphs):
    numbers, count, inside = [], -1, False
    for index, word in enumerate(words):
        if index and paragraphs[index] != paragraphs[index - 1]:
            inside = False
        is_mark = word in ('"', "“", "”")
        if is_mark:
            inside = not inside
            count += inside
        numbers.append(count if inside and not is_mark else -1)
    return _ints(numbers)


def _head(analysis, span):
    """The first word that hangs from outside the span; the last word where there are no arcs."""
    start, end = span
    if (analysis.relations[start:end] == RELATION["dep"]).all():
        return end - 1
    minor = (RELATION["punct"], RELATION["case"], RELATION["det"], RELATION["cc"])
    outside = [t for t in range(start, end) if not start <= analysis.heads[t] < end]
    return min(outside, key=lambda token: analysis.relations[token] in minor)


def _ints(values):
    return np.array(values, dtype=np.int32)
