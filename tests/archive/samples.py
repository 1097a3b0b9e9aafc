"""Annotations with random content in every field, and a way to compare them."""

import dataclasses

import numpy as np

from schemas.analysis import ENTITY_TYPES, Analysis, Candidates
from schemas.annotation import Annotation, Chain, Chunk, Edit, Mention, Naming, Quotation, Wording
from schemas.document import Document, Gold, Markup, Original, Syntax, Tokens

WORDS = "Zoë fed her 🐈 . It slept . Then she left".split()


def plain(value):
    """Nested values that == can compare, with each array's type and shape."""
    if dataclasses.is_dataclass(value):
        return {name: plain(item) for name, item in vars(value).items() if name[0] != "_"}
    if isinstance(value, np.ndarray):
        return value.dtype.name, value.shape, value.tolist()
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value


def sample_annotation(words=WORDS, *, seed=0, given=False, metadata=None):
    random = np.random.default_rng(seed)
    ends = np.cumsum([len(word) + 1 for word in words], dtype=np.int32) - 1
    offsets = [(end - len(word), end) for word, end in zip(words, ends.tolist(), strict=True)]
    text = " ".join(words)
    document = Document(f"d{seed}", text, metadata=metadata or {}, source="a.txt")
    if given:
        _add_given(document, words, offsets)
    mentions = [
        Mention(*offsets[token], words[token], token, token + 1, random.random(), token, "name")
        for token in range(0, len(words), 4)
    ]
    annotation = Annotation(document, _analysis(words, offsets, random), [])
    if mentions:
        annotation.chains = [Chain(0, words[0], "person", mentions[::2])]
        annotation.chains.append(Chain(1, None, "unknown", mentions[1::2]))
    if seed % 2:
        annotation.resolved_text = "Zoë " + text
        annotation.edits = [Edit(0, 0, "Zoë ", 0, 0.97)]
        annotation.chunks = [Chunk(0, 3, "Zoë Zoë", [0, 1], annotation.edits)]
        annotation.namings = [Naming(0, 3, 0, annotation.edits), Naming(4, 7, 1, [])]
        annotation.quotations = [Quotation(0, 3, 1, 0.9), Quotation(4, 7, None, 0.0)]
        annotation.chains.append(Chain(2, "Z", "", [], [Wording("Z", 2)], [Wording("it", 1)], [0]))
        document.origin = {"member": "a.txt", "pages": [[0, 3]]}
        annotation.warnings = ["not_english"]
    return annotation


def _add_given(document, words, offsets):
    count = len(words)
    spans = [(token, token + 1) for token in range(0, count, 3)]
    syntax = Syntax(["NN"] * count, list(range(-1, count - 1)), ["dep"] * count)
    labels = dict.fromkeys(spans, "person")
    document.tokens = Tokens(words, offsets, [0][:count], ["A"] * count, syntax, labels)
    document.gold = Gold([spans], {span: span[0] for span in spans}, labels, [(0, 1, 2)])
    document.markup, document.turns = [Markup(0, 1, "x")], [(0, "Ann")]
    document.original = Original("conllu", "# newdoc id = a\n")


def _analysis(words, offsets, random):
    def integers(low, high, shape=None):
        return random.integers(low, high, shape or len(words), dtype=np.int32)

    def probabilities(shape):
        return random.random(shape).astype(np.float16).astype(np.float32)

    heads = np.arange(0, len(words), 3, dtype=np.int32)
    links = len(heads), 8
    candidates = Candidates(
        spans=np.column_stack([heads, heads + 1]),
        heads=heads,
        scores=probabilities(len(heads)),
        antecedents=integers(-1, len(heads) + 1, links),
        link_scores=probabilities(links),
    )
    return Analysis(
        words=words,
        offsets=np.array(offsets, dtype=np.int32).reshape(-1, 2),
        sentences=np.arange(len(words), dtype=np.int32) // 5,
        paragraphs=np.arange(len(words), dtype=np.int32) // 50,
        speakers=integers(-1, 2),
        speaker_names=["Ann", "Bo"],
        quotes=integers(-1, 2),
        tags=integers(0, 40),
        heads=integers(-1, len(words) + 1),
        relations=integers(0, 30),
        entity_types=integers(0, 10),
        scheme="gum",
        type_names=(*ENTITY_TYPES, "gene"),
        candidates=candidates,
    )
