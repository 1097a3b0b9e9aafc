"""Reading e2e-coref's jsonlines: sentences of words, with speakers and clusters. And PreCo."""

from __future__ import annotations

from itertools import accumulate
from typing import Any

from coref_transforms.formats.ids import genre_metadata
from coref_transforms.formats.records import BadInput, excerpt
from coref_transforms.formats.spacing import join_words, unescape_words
from schemas.document import Document, Gold, Span, Tokens

TOKENISED_FIELDS = [
    "sentences",
    "speakers",
    "clusters",
    "mention_clusters",
    "subtoken_map",
    "sentence_map",
]
_SPECIAL_SUBWORDS = ("[CLS]", "[SEP]")


def is_tokenised(record: dict[str, Any]) -> bool:
    sentences = record.get("sentences")
    return isinstance(sentences, list) and (not sentences or isinstance(sentences[0], list))


def parse_tokenised(record: dict[str, Any], document_id: str, text: str | None) -> Document:
    """Where the record also has a text that holds its words, that text is kept."""
    if "mention_clusters" in record:
        return _parse_preco(record, document_id)
    words = _flatten(record["sentences"], "sentences")
    lengths = [len(sentence) for sentence in record["sentences"] if sentence]
    starts = list(accumulate(lengths, initial=0))[:-1]
    speakers = _flatten(record["speakers"], "speakers") if record.get("speakers") else None
    if speakers is not None and len(speakers) != len(words):
        raise BadInput(
            f"there are {len(speakers)} speakers for {len(words)} words: give one a word"
        )
    clusters = record.get("clusters")
    chains = None if clusters is None else parse_clusters(clusters, len(words))
    if "subtoken_map" in record:
        word_of, firsts, words, starts = _join_subwords(record, words)
        speakers = speakers and [speakers[first] for first in firsts]
        chains = chains and [[(word_of[a], word_of[b - 1] + 1) for a, b in own] for own in chains]
    words = unescape_words(words)
    offsets = None if text is None else _find_words(words, text)
    if text is None or offsets is None:
        text, offsets = join_words(words, starts)
    speakers = speakers and ["" if name in ("-", "_") else name for name in speakers]
    tokens = Tokens(words, offsets, starts, speakers if speakers and any(speakers) else None)
    gold = None if chains is None else Gold(chains)
    return Document(document_id, text, tokens, gold, genre_metadata(document_id))


def _parse_preco(record: dict[str, Any], document_id: str) -> Document:
    """A mention is [sentence, start, end], and a sentence of one space ends a paragraph."""
    _flatten(record["sentences"], "sentences")
    words: list[str] = []
    starts, paragraph_starts, words_before = [], set(), []
    for sentence in record["sentences"]:
        counts = accumulate((not word.isspace() for word in sentence), initial=len(words))
        words_before.append(list(counts))
        if own := [word for word in sentence if not word.isspace()]:
            starts.append(len(words))
            words += unescape_words(own)
        else:
            paragraph_starts.add(len(words))

    def span(mention: Any) -> Span:
        if isinstance(mention, list) and [type(each) for each in mention] == [int] * 3:
            number, start, end = mention
            before = words_before[number] if 0 <= number < len(words_before) else []
            if 0 <= start < end < len(before) and before[start] < before[end]:
                return before[start], before[end]
        raise BadInput(
            f"the mention {excerpt(mention)} is no span of a sentence: give [sentence, start, end]"
        )

    clusters = record["mention_clusters"]
    if not isinstance(clusters, list) or not all(isinstance(each, list) for each in clusters):
        raise BadInput(f"the mention_clusters are {excerpt(clusters)}: give lists of mentions")
    chains = [sorted(set(map(span, cluster))) for cluster in clusters if cluster]
    text, offsets = join_words(words, starts, paragraph_starts)
    return Document(document_id, text, Tokens(words, offsets, starts), Gold(chains))


def parse_clusters(clusters: Any, length: int) -> list[list[Span]]:
    """The format's ends are inclusive."""
    if not isinstance(clusters, list) or not all(isinstance(each, list) for each in clusters):
        raise BadInput(f"the clusters are {excerpt(clusters)}: give lists of [start, end] pairs")
    for span in (span for cluster in clusters for span in cluster):
        is_pair = isinstance(span, list) and [type(each) for each in span] == [int, int]
        if not is_pair or not 0 <= span[0] <= span[1] < length:
            raise BadInput(
                f"the mention {excerpt(span)} is no span of the {length} words: give its first and "
                "last word, counted from 0 over the whole document"
            )
    return [sorted({(start, end + 1) for start, end in each}) for each in clusters if each]


def _flatten(sentences: Any, name: str) -> list[str]:
    if not isinstance(sentences, list) or not all(isinstance(each, list) for each in sentences):
        raise BadInput(f"the {name} are {excerpt(sentences)}: give a list for each sentence")
    items = [item for sentence in sentences for item in sentence]
    if name == "speakers":
        return ["" if item is None else str(item) for item in items]
    for item in items:
        if not isinstance(item, str) or not item:
            raise BadInput(f"a word is {excerpt(item)}: give each as a string that is not empty")
    return items


def _find_words(words: list[str], text: str) -> list[Span] | None:
    offsets, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            return None
        end = start + len(word)
        offsets.append((start, end))
    return offsets


def _join_subwords(
    record: dict[str, Any], subwords: list[str]
) -> tuple[list[int], list[int], list[str], list[int]]:
    """Each subword's word; and each word's first subword, the words, and the sentence starts."""
    owners, sentences = record["subtoken_map"], record.get("sentence_map", [])
    if not all(isinstance(m, list) and len(m) == len(subwords) for m in (owners, sentences)) or any(
        subword[0] in "Ġ▁" for subword in subwords
    ):
        raise BadInput(
            "these are subwords that cannot be joined into words again: give the file from before "
            "it was split, or WordPiece subwords with a subtoken_map and a sentence_map"
        )
    word_of: list[int] = []
    firsts: list[int] = []
    words: list[str] = []
    for index, subword in enumerate(subwords):
        if subword not in _SPECIAL_SUBWORDS:
            if not firsts or owners[index] != owners[firsts[-1]]:
                firsts.append(index)
                words.append("")
            words[-1] += subword.removeprefix("##")
        word_of.append(max(0, len(words) - 1))
    starts = [
        n for n, at in enumerate(firsts) if not n or sentences[at] != sentences[firsts[n - 1]]
    ]
    return word_of, firsts, words, starts
