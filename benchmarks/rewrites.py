"""How often edits put in a right name, and what chunks do for retrieval, against gold chains."""

from __future__ import annotations

import dataclasses
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from common import FOLDERS, make_parser, print_table

from coref_transforms.models import Model, load_model
from coref_transforms.resolution import Settings, analyse, build_annotation, find_mentions
from coref_transforms.training.corpora import read_gold
from coref_transforms.training.edit_confidence import GoldEntities
from schemas.analysis import RELATIONS, TAGS, Analysis, Parse
from schemas.annotation import PRONOUN, Annotation, Chain, Edit, apply_edits
from schemas.document import Document, Span

FAMILIES = {
    word: family
    for family, words in (
        ("he, she", "he him his she her hers"),
        ("it", "it its"),
        ("they", "they them their theirs"),
    )
    for word in words.split()
}
BARS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
STOP_WORDS = frozenset("the a an of and for in s mr mrs ms dr".split())
CHANGED_IN_A_NAME = {
    *FAMILIES,
    *"my our your another one some several many most both few such".split(),
}
RETRIEVED = 10  # or as many as a query has answers, so that each of them can be found
K1, B = 1.2, 0.75

Query = tuple[str, ...]
Hits = set[tuple[Query, int]]


class Sample:
    """A document with gold chains, analysed once and annotated under any settings."""

    def __init__(self, document: Document, analysis: Analysis, model: Model) -> None:
        assert document.gold and document.tokens
        self.document, self.analysis, self.model = document, analysis, model
        self.chains = document.gold.chains
        # Where the corpus has syntax of its own, that says what is a noun or a head.
        syntax = document.tokens.syntax
        parse = Parse.of_syntax(syntax) if syntax and any(syntax.tags) else analysis
        self.tags = [TAGS[tag] for tag in parse.tags]
        self.relations = [RELATIONS[relation] for relation in parse.relations]
        gold_analysis = dataclasses.replace(analysis, heads=parse.heads, relations=parse.relations)
        self.entities = GoldEntities(gold_analysis, self.chains)
        self._mentions = find_mentions(document, analysis, model, Settings())

    def annotate(self, settings: Settings) -> Annotation:
        return build_annotation(self.document, self.analysis, self._mentions, self.model, settings)

    def pronouns_with_a_name(self) -> set[int]:
        """Third-person pronouns whose gold chain has a noun."""
        return {
            start
            for chain in self.chains
            if any(self.tags[self.entities.head(span)].startswith("NN") for span in chain)
            for start, end in chain
            if end - start == 1 and self.analysis.words[start].lower() in FAMILIES
        }

    def is_right(self, span: Span, edit: Edit, chain: Chain) -> bool:
        """Whether a mention that says what was put in is in the gold chain of the span."""
        nouns = [mention for mention in chain.mentions if mention.kind != PRONOUN]
        name = set(terms(chain.name or ""))
        if name - CHANGED_IN_A_NAME <= set(terms(edit.replacement)):
            nouns = [mention for mention in nouns if name <= set(terms(mention.text))]
        else:  # not the chain's name, but the last noun before the pronoun
            nouns = [mention for mention in nouns if mention.token_start < span[0]][-1:]
        spans = [(mention.token_start, mention.token_end) for mention in nouns]
        return self.entities.agree(span, spans)


class Verdict(NamedTuple):
    family: str
    confidence: float
    is_right: bool
    has_name: bool


def terms(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in STOP_WORDS]


def verdicts(sample: Sample, bar: float) -> Iterator[Verdict]:
    annotation = sample.annotate(Settings(resolved_text=True, resolve_confidence=bar))
    token_at = {start: token for token, start in enumerate(sample.analysis.offsets[:, 0].tolist())}
    wanted = sample.pronouns_with_a_name()
    for edit in annotation.edits:
        if family := FAMILIES.get(annotation.text[edit.start : edit.end].lower()):
            token = token_at[edit.start]
            is_right = sample.is_right((token, token + 1), edit, annotation.chains[edit.chain])
            yield Verdict(family, edit.confidence or 0.0, is_right, token in wanted)


def percent(part: float, whole: float) -> float:
    return 100 * part / max(whole, 1)


def report_edits(samples: Sequence[Sample]) -> None:
    default = Settings().resolve_confidence
    wanted = Counter(
        FAMILIES[sample.analysis.words[token].lower()]
        for sample in samples
        for token in sample.pronouns_with_a_name()
    )

    def figures(found: Sequence[Verdict], total: int) -> tuple[int, float, float]:
        right = [each for each in found if each.is_right]
        rewritten = sum(each.has_name for each in right)
        return len(found), percent(len(right), len(found)), percent(rewritten, total)

    header = ["Edits", "Right name, %", "Rightly rewritten, %"]
    by_bar = {
        bar: [each for sample in samples for each in verdicts(sample, bar)]
        for bar in sorted({*BARS, default})
    }
    every = by_bar[0.0]
    rows = ((f"{bar:g}", *figures(found, wanted.total())) for bar, found in by_bar.items())
    print_table(f"{wanted.total()} pronouns with a name to find", ["Bar", *header], rows)
    rows = (
        (family, *figures([each for each in by_bar[default] if each.family == family], total))
        for family, total in sorted(wanted.items())
    )
    print_table(f"At the default bar, {default}", ["Pronoun", *header], rows)
    bins = {
        f"{low:g} to {min(high, 1):g}": [each for each in every if low <= each.confidence < high]
        for low, high in pairwise((0, 0.5, 0.7, 0.8, 0.9, 0.95, 2))
    }
    rows = (
        (
            name,
            len(found),
            percent(sum(v.confidence for v in found), len(found)),
            figures(found, 1)[1],
        )
        for name, found in bins.items()
    )
    print_table("Calibration", ["Confidence", "Edits", "Mean, %", "Right name, %"], rows)


def chunk_verdicts(sample: Sample, annotation: Annotation) -> Iterator[tuple[str, bool]]:
    """For each edit of a chunk that puts in its chain's name: the mention's kind, and if right."""
    made = {(edit.start, edit.end) for chunk in annotation.chunks for edit in chunk.edits}
    for naming in annotation.namings or ():
        chain = annotation.chains[naming.chain]
        name = set(terms(chain.name or "")) - CHANGED_IN_A_NAME
        for edit in naming.edits:
            if (edit.start, edit.end) in made and name and name <= set(terms(edit.replacement)):
                mention = next(each for each in chain.mentions if each.start == naming.start)
                kind = f"{mention.kind}"
                if kind == PRONOUN:
                    kind = "he, she, it, they" if mention.text.lower() in FAMILIES else "I, you"
                yield kind, sample.is_right((mention.token_start, mention.token_end), edit, chain)


def gold_name(sample: Sample, chain: Sequence[Span]) -> Query:
    """The longest run of proper nouns around the head of one of the entity's mentions.

    Of equally long ones, the most frequent.
    """
    names = [()]
    for start, end in chain:
        first = head = sample.entities.head((start, end))
        if sample.tags[head].startswith("NNP") and "conj" not in sample.relations[start:end]:
            past = head + 1
            while first > start and sample.tags[first - 1].startswith("NNP"):
                first -= 1
            while past < end and sample.tags[past].startswith("NNP"):
                past += 1
            names.append(tuple(terms(" ".join(sample.analysis.words[first:past]))))
    return max(names, key=lambda name: (len(name), names.count(name)))


def search(chunks: Sequence[str], depths: Mapping[Query, int], every_word: bool) -> Hits:
    """For each query, so many of the best chunks by BM25 that hold any of its words, or all."""
    counts = [Counter(terms(chunk)) for chunk in chunks]
    mean_length = sum(each.total() for each in counts) / len(counts)
    postings = defaultdict(list)
    for number, each in enumerate(counts):
        damping = K1 * (1 - B + B * each.total() / mean_length)
        for term, count in each.items():
            postings[term].append((number, count * (K1 + 1) / (count + damping)))
    hits: Hits = set()
    for query, depth in depths.items():
        scores: Counter[int] = Counter()
        for term in dict.fromkeys(query):
            holding = len(postings[term])
            rarity = math.log(1 + (len(chunks) - holding + 0.5) / (holding + 0.5))
            scores.update({number: rarity * weight for number, weight in postings[term]})
        best = [n for n, _ in scores.most_common() if not every_word or {*query} <= {*counts[n]}]
        hits.update((query, number) for number in best[:depth])
    return hits


def report_retrieval(samples: Sequence[Sample], words: int) -> None:
    """All documents' chunks are one collection. Entities mentioned twice or more are queries."""
    texts: dict[str, list[str]] = defaultdict(list)
    edits: Counter[str] = Counter()
    answers: dict[Query, set[int]] = defaultdict(set)
    repeated = set()
    judged: dict[str, list[bool]] = defaultdict(list)
    for sample in samples:
        ours = sample.annotate(Settings(chunk_words=words, resolve_descriptions=True))
        for kind, is_right in chunk_verdicts(sample, ours):
            judged[kind].append(is_right)
        first = len(texts["plain"])
        for chunk in ours.chunks:
            inside = [edit for edit in ours.edits if chunk.start <= edit.start < chunk.end]
            for kind, made in (("plain", []), ("fully resolved", inside), ("ours", chunk.edits)):
                texts[kind].append(apply_edits(ours.text, made, chunk.start, chunk.end))
                edits[kind] += len(made)
        for chain in sample.chains:
            if name := gold_name(sample, chain):
                places = sample.analysis.offsets[[start for start, _ in chain], 0].tolist()
                answers[name] |= {
                    first + number
                    for number, chunk in enumerate(ours.chunks)
                    if any(chunk.start <= place < chunk.end for place in places)
                }
                repeated |= {name} if chain[1:] else set()
    queries = sorted(repeated)
    relevant = {(query, chunk) for query in queries for chunk in answers[query]}
    depths = {query: max(RETRIEVED, len(answers[query])) for query in queries}
    rows = []
    for match in ("any word", "every word"):
        found = {kind: search(each, depths, match == "every word") for kind, each in texts.items()}
        missed = relevant - found["plain"]
        for kind, hits in found.items():
            right = len(hits & relevant)
            shares = percent(right, len(relevant)), percent(right, len(hits))
            rows.append(
                (match, kind, edits[kind], *shares, percent(len(hits & missed), len(missed)))
            )
    print_table(
        f"{len(queries)} names with {len(relevant)} answers, "
        f"over {len(texts['plain'])} chunks of {words} words",
        ["Match", "Chunks", "Edits", "Recall, %", "Precision, %", "Found of those missed, %"],
        rows,
    )
    kinds = ((kind, len(each), percent(sum(each), len(each))) for kind, each in judged.items())
    print_table("The edits of our chunks", ["Mention", "Edits", "Right name, %"], sorted(kinds))


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model", help="accurate, or a folder (default: the bundled one)")
    parser.add_argument("--corpus", choices=("gum", "litbank"), default="gum")
    parser.add_argument("--chunk-words", type=int, nargs="+", default=[100])
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    files = sorted((arguments.data / FOLDERS[arguments.corpus] / "dev").iterdir())
    samples = [
        Sample(document, analyse(document, model, Settings()), model)
        for document in read_gold(list(map(str, files)))
    ]
    report_edits(samples)
    for words in arguments.chunk_words:
        report_retrieval(samples, words)


if __name__ == "__main__":
    main()
