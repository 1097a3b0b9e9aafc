"""Linking without Beam: the same steps as LinkEntities, for one worker, who needs no runner."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from coref_transforms.linking import results, steps
from coref_transforms.linking.job import LinkFolder, LinkJob, Task
from coref_transforms.linking.tally import Tally

T = TypeVar("T")


def link_in_process(
    job: LinkJob, tasks: Sequence[Task], on_words: Callable[[int], None] = lambda _: None
) -> dict[str, Any]:
    """Return the report. `on_words` is told the words of each task that has been read."""

    def survey(task: Task) -> dict[int, Tally]:
        tallies = steps.survey(task, job)
        on_words(task.words)
        return tallies

    LinkFolder(job.output).claim(job)
    profiles = _combined(map(survey, tasks))
    messages = _grouped(steps.join_blocks(*profiles.popitem(), job) for _ in range(job.buckets))
    pieces = _grouped(steps.answer_offers(*messages.popitem(), job) for _ in range(job.buckets))
    while pieces:
        steps.give_ids(*pieces.popitem(), job)
    counts = _combined(results.label(task.number, job) for task in tasks)
    return results.finish([results.list_entities(*each, job) for each in counts.items()], job)


def _combined(outputs: Iterable[dict[int, Tally]]) -> dict[int, Tally]:
    combined: dict[int, Tally] = defaultdict(Tally)
    for output in outputs:
        for bucket, tally in output.items():
            combined[bucket].merge(tally)
    return combined


def _grouped(outputs: Iterable[dict[int, T]]) -> dict[int, list[T]]:
    grouped: dict[int, list[T]] = defaultdict(list)
    for output in outputs:
        for bucket, value in output.items():
            grouped[bucket].append(value)
    return grouped
