"""Scoring any response against any key."""

from __future__ import annotations

import json
from dataclasses import dataclass

from coref_transforms.archive import annotation_from_record, find_parts, read_output
from coref_transforms.formats import ReadOptions, Skipped, read_inputs
from coref_transforms.formats.records import BadInput
from coref_transforms.formats.tokenised import parse_clusters
from coref_transforms.metrics import Counts, group_of
from coref_transforms.metrics.comparison import count_labellings
from coref_transforms.metrics.labelling import Labelling
from coref_transforms.metrics.pairing import pair_documents
from coref_transforms.metrics.positions import characters, describe_difference
from coref_transforms.runs.summary import Scoring
from pipelines.console import plural, say
from schemas.annotation import Annotation
from schemas.document import Document, Gold, Rejection
from schemas.errors import CorefbeamError

_MOST_RESPELLED = 0.2


@dataclass
class Scored:
    """One entry for each document of the key."""

    counts: list[Counts]
    groups: list[str]


def read_labellings(place: str, options: ReadOptions, is_response: bool) -> list[Labelling]:
    """Our output gives the chains that corefbeam found; any other input, its own."""
    parts = [] if place == "-" else find_parts(place)
    if parts and parts[0].endswith(".parquet"):  # with the trees, and the format's checks
        return list(map(Labelling.of_annotation, read_output(place)))
    labellings = []
    for item in read_inputs(parts or [place], options):
        if isinstance(item, Rejection):
            raise CorefbeamError(f"{item.where}: {item.reason}")
        if isinstance(item, Document) and {"chains", "token_starts"} <= item.metadata.keys():
            labellings.append(Labelling.of_annotation(_as_output(item)))
        elif not isinstance(item, Skipped):
            if is_response:
                _prefer_predicted(item)
            if item.tokens is not None and item.gold is None and not is_response:
                raise CorefbeamError(f"{item.where}: the key has no chains. Give an annotated file")
            labellings.append(Labelling.of_gold(item))
    if not labellings:
        raise CorefbeamError(f"{place} holds no documents. Check the name")
    return labellings


def score(keys: list[Labelling], place: str, options: ReadOptions, scoring: Scoring) -> Scored:
    pairing = pair_documents(keys, read_labellings(place, options, is_response=True))
    lacking = [key for key, found in zip(keys, pairing.responses, strict=True) if found is None]
    if lacking or pairing.extra:
        sides = (("the response lacks", lacking), ("the key lacks", pairing.extra))
        faults = [
            f"{side} {plural(len(some), 'document')}, such as {some[0].id!r} ({some[0].where})"
            for side, some in sides
            if some
        ]
        raise CorefbeamError(
            f"{place}: the documents do not pair up: {'; '.join(faults)}. Give both sides the same "
            "documents"
        )
    if pairing.renamed:
        say(f"{plural(pairing.renamed, 'document')} had other ids and paired by their words.")
    pairs = [(key, each) for key, each in zip(keys, pairing.responses, strict=True) if each]
    if faults := list(filter(None, (_forgive_words(*pair) for pair in pairs))):
        say(f"Warning: {plural(len(faults), 'document')} scored by position. First, {faults[0]}")
    counts = [
        count_labellings(key, response, singletons=scoring.singletons, match=scoring.match)
        for key, response in pairs
    ]
    return Scored(counts, [group_of(key.metadata, scoring.group_by or "") for key in keys])


def _forgive_words(key: Labelling, response: Labelling) -> str | None:
    """The reference scorer never compares words, so responses may spell a few in another way."""
    if len(key.words) != len(response.words) or characters(key) == characters(response):
        return None
    differing = sum(one != other for one, other in zip(key.words, response.words, strict=True))
    if differing > _MOST_RESPELLED * len(key.words):
        return None
    fault = describe_difference(key, response)
    response.words = key.words
    return fault


def _as_output(document: Document) -> Annotation:
    """One of our own records, which the readers take for a text with metadata."""
    record = document.metadata | {"id": document.id, "text": document.text}
    try:
        if isinstance(record["metadata"], str):
            record["metadata"] = json.loads(record["metadata"])
        return annotation_from_record(record)
    except (ValueError, KeyError, TypeError) as error:
        raise CorefbeamError(
            f"{document.where}: the record is damaged ({error!r}). Annotate it again"
        ) from error


def _prefer_predicted(document: Document) -> None:
    """e2e-coref leaves the gold in `clusters`, and writes its own beside them."""
    if document.tokens and (clusters := document.metadata.get("predicted_clusters")) is not None:
        try:
            document.gold = Gold(parse_clusters(clusters, len(document.tokens.words)))
        except BadInput as error:
            raise CorefbeamError(f"{document.where}: {error.reason}") from None
