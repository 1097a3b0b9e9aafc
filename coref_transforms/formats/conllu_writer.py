"""Writing CorefUD CoNLL-U, with each mention's head."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from coref_transforms.formats.brackets import brackets_by_token, one_line, sentence_ranges
from coref_transforms.formats.conllu import (
    ENTITY_HEADER,
    ID,
    MISC,
    NEWDOC,
    NO_WORDS,
    is_placeholder,
    split_sentences,
)
from coref_transforms.formats.corefud import DEFAULT_FIELDS
from coref_transforms.formats.trees import universal_tag
from schemas.analysis import RELATIONS, TAGS
from schemas.annotation import Annotation, Chain, Mention

_CITE_ENTITIES = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def format_conllu(annotation: Annotation) -> str:
    """A document that was read from CoNLL-U keeps its comments and other columns."""
    document = annotation.document
    if document.original and document.original.format == "conllu":
        lines = document.original.lines.split("\n")
    else:
        lines = list(_new_lines(annotation))
    sentences = list(split_sentences(lines))
    nodes = [
        columns
        for sentence in sentences
        if not is_placeholder(sentence.nodes)
        for _, columns in sentence.nodes
        if "-" not in columns[ID]
    ]
    # A head's position counts empty nodes too.
    node_of = [number for number, columns in enumerate(nodes) if columns[ID].isdigit()]
    # Entity ids hold for a whole file, and a part holds many documents.
    identity = f"{document.source}\n{document.id}\n{document.text}".encode(errors="replace")
    prefix = "d" + hashlib.sha256(identity).hexdigest()[:10]

    def opening(chain: Chain, mention: Mention) -> str:
        head = node_of[mention.head] - node_of[mention.token_start] + 1
        return f"{prefix}e{chain.id}-{chain.type}-{head}"

    for columns in nodes:
        kept = [item for item in columns[MISC].split("|") if not item.startswith(_CITE_ENTITIES)]
        columns[MISC] = "|".join(kept) or "_"
    for token, chunks in brackets_by_token(
        annotation, opening, lambda c: f"{prefix}e{c.id}"
    ).items():
        columns = nodes[node_of[token]]
        others = "" if columns[MISC] == "_" else f"|{columns[MISC]}"
        columns[MISC] = f"Entity={''.join(chunks)}{others}"
    present = {chain.id for chain in annotation.chains}
    for chain in annotation.chains:
        links = [f"{prefix}e{m}<{prefix}e{chain.id}" for m in chain.members if m in present]
        if len(links) > 1:  # CorefUD allows no group of one
            columns = nodes[node_of[chain.mentions[0].token_start]]
            columns[MISC] += "," if "|SplitAnte=" in columns[MISC] else "|SplitAnte="
            columns[MISC] += ",".join(links)

    header = next((line.strip() for line in lines if NEWDOC.match(line.strip())), None)
    written = [
        header or f"# newdoc id = {one_line(document.id)}",
        f"# global.Entity = {DEFAULT_FIELDS}",
    ]
    for sentence in sentences:
        comments = (lines[index].strip() for index in sentence.comments)
        written += [c for c in comments if not NEWDOC.match(c) and not ENTITY_HEADER.match(c)]
        if sentence.nodes:
            written += [*("\t".join(columns) for _, columns in sentence.nodes), ""]
    if not any(sentence.nodes for sentence in sentences):  # other readers would drop the document
        if not any(line.startswith("# sent_id") for line in written):
            written.append(f"# sent_id = {_sentence_id(document.id, 1)}")
        written.append(NO_WORDS)
    return "\n".join(written).rstrip("\n") + "\n\n"


def _sentence_id(document_id: str, number: int) -> str:
    return f"{'_'.join(one_line(document_id).replace('/', '_').split())}-{number}"


def _new_lines(annotation: Annotation) -> Iterator[str]:
    document, analysis = annotation.document, annotation.analysis
    for name, value in document.metadata.items():
        if isinstance(value, str | int | float):
            yield f"# meta::{one_line(name).replace('=', '_')} = {one_line(str(value))}"
    offsets, heads = analysis.offsets.tolist(), analysis.heads.tolist()
    for number, sentence in enumerate(sentence_ranges(annotation), 1):
        first = sentence.start
        if not first or analysis.paragraphs[first] != analysis.paragraphs[first - 1]:
            yield "# newpar"
        yield f"# sent_id = {_sentence_id(document.id, number)}"
        if analysis.speakers[first] >= 0:
            yield f"# speaker = {one_line(analysis.speaker_names[analysis.speakers[first]])}"
        words = [one_line(analysis.words[token]) or "_" for token in sentence]
        joined = [t + 1 < len(offsets) and offsets[t][1] >= offsets[t + 1][0] for t in sentence]
        text = "".join(word + " " * (not tight) for word, tight in zip(words, joined, strict=True))
        yield f"# text = {text.strip()}"
        root = next((token for token in sentence if heads[token] < 0), first)
        for token, word, tight in zip(sentence, words, joined, strict=True):
            tag, relation = TAGS[analysis.tags[token]], RELATIONS[analysis.relations[token]]
            head = heads[token] if heads[token] >= 0 else root  # a tree has one root
            if token == root:
                head, relation = first - 1, "root"
            elif relation == "root":
                relation = "dep"
            columns = [token - first + 1, word, "_", universal_tag(tag, relation), tag, "_"]
            columns += [head - first + 1, relation, "_", "SpaceAfter=No" if tight else "_"]
            yield "\t".join(map(str, columns))
        yield ""
