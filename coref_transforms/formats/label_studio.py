"""Reading a task of Label Studio's JSON export: labelled regions, joined by relations."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

from coref_transforms.formats.offsets import IDENTITY, OTHER_RELATION, Marked, join_marked
from coref_transforms.formats.records import BadInput, excerpt

_CHAIN_LABEL = re.compile(r"((chain|cluster|entity|coref|group|[ce])[ _#-]*)?[0-9]+", re.IGNORECASE)


def is_task(record: dict[str, Any]) -> bool:
    annotations = record.get("annotations")
    return (
        isinstance(record.get("data"), dict)
        and isinstance(annotations, list)
        and all(isinstance(each, dict) and "result" in each for each in annotations)
    )


def parse_task(
    task: dict[str, Any], text_field: str | None
) -> tuple[dict[str, Any], list[list[Marked]] | None, list[str]]:
    """The task's data as a record with `text` and `id`, its chains if labelled, and warnings."""
    data = dict(task["data"])
    strings = [name for name, value in data.items() if isinstance(value, str)]
    usual = strings[0] if len(strings) == 1 else "text"
    if (name := text_field.removeprefix("data.") if text_field else usual) not in data:
        raise BadInput(
            f"the task's data has no field {name!r} among {excerpt(list(data), 200)}: name the one "
            "that holds the text with --text-field"
        )
    text = data.pop(name)
    record = {"id": task.get("id"), **data, "text": text}
    annotations = [each for each in task["annotations"] if not each.get("was_cancelled")]
    if not annotations:
        return record, None, []
    agreed = [each for each in annotations if each.get("ground_truth")]
    warnings = ["last_of_several_annotations_used"] * (len(agreed or annotations) > 1)
    try:
        return record, _chains((agreed or annotations)[-1]["result"], warnings), warnings
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise BadInput(
            f"the task's result is damaged ({error!r}): export it again as JSON"
        ) from None


def _chains(results: list[dict[str, Any]], warnings: list[str]) -> list[list[Marked]]:
    """Regions are joined by a relation, or by a numbered label such as "Cluster 3"."""
    mentions: dict[str, Marked] = {}
    links: list[tuple[str, str]] = []
    by_label: dict[str, list[str]] = {}
    for number, result in enumerate(results):
        labels = result.get("labels") or result.get("value", {}).get("labels") or []
        if result.get("type") == "relation":
            if not labels or any(map(IDENTITY.match, labels)):
                links.append((result["from_id"], result["to_id"]))
            else:
                warnings.append(OTHER_RELATION)
        elif result.get("type") == "labels":
            name, value = result.get("id", f"#{number}"), result["value"]
            for label in filter(_CHAIN_LABEL.fullmatch, labels):
                by_label.setdefault(label, []).append(name)
            kind = next((label for label in labels if label not in by_label), None)
            text = value.get("text") and value["text"].replace("\\n", "\n")
            mentions[name] = Marked(int(value["start"]), int(value["end"]), kind, text)
    return join_marked(
        mentions, links + [link for own in by_label.values() for link in pairwise(own)]
    )
