"""Scoring any response against any key."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from coref_transforms.archive import find_parts, read_output, recognise_output
from coref_transforms.formats import ReadOptions, Skipped, describe_warnings, read_inputs
from coref_transforms.formats.records import BadInput
from coref_transforms.formats.tokenised import parse_clusters
from coref_transforms.metrics import Counts, group_of
from coref_transforms.metrics.comparison import count_labellings
from coref_transforms.metrics.labelling import Labelling
from coref_transforms.metrics.pairing import pair_documents
from coref_transforms.metrics.positions import characters, describe_difference
from coref_transforms.runs.summary import Scoring
from pipelines.console import plural, say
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
    if parts and parts[0].endswith(".parquet"):
        return list(map(Labelling.of_annotation, read_output(place)))
    labellings, has_chains = [], False
    # The options describe the user's files, not our parts.
    for item in read_inputs(parts or [place], ReadOptions() if parts else options):
        if isinstance(item, Skipped):
            continue
        if isinstance(item, Rejection):
            raise CorefbeamError(f"{item.where}: {item.reason}")
        # A user may have corrected a JSON Lines record, and then only its offsets hold.
        if "analysis" in item.metadata and (annotation := recognise_output(item)):
            labellings.append(Labelling.of_annotation(annotation))
        else:
            if is_response:
                _prefer_predicted(item)
            elif item.tokens is not None and item.gold is None:
                raise CorefbeamError(f"{item.where}: the key has no chains. Give an annotated file")
            labellings.append(Labelling.of_gold(item))
        has_chains |= item.gold is not None
    if not labellings:
        raise CorefbeamError(f"{place} holds no documents. Check the name")
    if not has_chains:
        raise CorefbeamError(
            f"{place}: the response has words but no chains. Give them in `chains`, `clusters` or "
            "`predicted_clusters`, in CoNLL's last column, or in CoNLL-U's `Entity=`"
        )
    for line in describe_warnings(Counter(name for each in labellings for name in each.warnings)):
        say(f"{place}: {line}")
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


def _prefer_predicted(document: Document) -> None:
    """e2e-coref leaves the gold in `clusters`, and writes its own beside them."""
    if document.tokens and (clusters := document.metadata.get("predicted_clusters")) is not None:
        try:
            document.gold = Gold(parse_clusters(clusters, len(document.tokens.words)))
        except BadInput as error:
            raise CorefbeamError(f"{document.where}: {error.reason}") from None
