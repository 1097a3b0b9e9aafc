"""Each command: from its arguments to its job, and from the outcome to what is printed."""

from __future__ import annotations

import json
from argparse import Namespace
from typing import Any

from coref_transforms.metrics import Counts, format_groups, format_scores, scores, total_by_group
from coref_transforms.metrics.significance import permutation_test
from coref_transforms.metrics.tables import format_comparisons
from coref_transforms.runs.planning import SHARD_WORDS
from coref_transforms.runs.summary import GOLD
from pipelines import annotate, rescore
from pipelines.corpus_options import read_options_from, scoring_from
from pipelines.jobs import make_job
from pipelines.outcomes import drift_status, tell_outcome, tell_skipped
from pipelines.resolution_options import model_from, settings_from
from pipelines.runners import Execution
from schemas.errors import CorefbeamError


def _execution(arguments: Namespace) -> Execution:
    if not arguments.beam_options:
        return Execution(arguments.workers)
    from pipelines.clusters import parse_beam_options

    return Execution(arguments.workers, parse_beam_options(arguments.beam_options))


def _annotate(arguments: Namespace) -> int:
    execution, model = _execution(arguments), model_from(arguments)
    scoring, options = scoring_from(arguments), read_options_from(arguments)
    job = make_job(arguments.output, arguments.format, model, settings_from(arguments), scoring)
    words = arguments.shard_words or SHARD_WORDS
    outcome = annotate.annotate(
        arguments.inputs, job, model, options, execution, words, arguments.overwrite
    )
    return tell_outcome(outcome, arguments.max_rejected)


def _rescore(arguments: Namespace) -> int:
    execution, model = _execution(arguments), model_from(arguments)
    archive = rescore.open_archive(arguments.archive)
    if not arguments.scheme and (earlier := archive.scheme) in model.schemes:
        arguments.scheme = earlier
    scoring = scoring_from(arguments)
    job = make_job(arguments.output, arguments.format, model, settings_from(arguments), scoring)
    outcome = rescore.rescore(archive, job, model, execution, arguments.overwrite)
    status = tell_outcome(outcome, arguments.max_rejected)
    return drift_status(outcome.report, arguments.max_drift, arguments.max_loss) or status


def _evaluate(arguments: Namespace) -> int:
    outcome = annotate.evaluate(
        arguments.inputs,
        model_from(arguments),
        settings_from(arguments),
        scoring_from(arguments),
        read_options_from(arguments),
        _execution(arguments),
        arguments.shard_words or SHARD_WORDS,
    )
    tell_skipped(outcome.plan)
    metrics = outcome.total.metrics
    if GOLD not in metrics:
        raise CorefbeamError(f"{', '.join(arguments.inputs)} holds no documents. Check the name")
    _print_scores(arguments, metrics[GOLD], outcome.total.groups())
    return 0


def _score(arguments: Namespace) -> int:
    from pipelines import score

    options, scoring = read_options_from(arguments), scoring_from(arguments)
    keys = score.read_labellings(arguments.key, options, is_response=False)
    first = score.score(keys, arguments.response, options, scoring)
    groups = total_by_group(zip(first.groups, first.counts, strict=True))
    total, tests = sum(first.counts, Counts()), {}
    if arguments.second:
        second = score.score(keys, arguments.second, options, scoring)
        tests = {
            name: permutation_test(first.counts, second.counts, name) for name in scores(total)
        }
    _print_scores(arguments, total, groups, tests)
    return 0


def _print_scores(
    arguments: Namespace,
    total: Counts,
    groups: dict[str, Counts],
    tests: dict[str, Any] | None = None,
) -> None:
    result: dict[str, Any] = scores(total)
    tables = [format_scores(result)]
    if arguments.group_by:
        tables.append(format_groups(arguments.group_by, groups))
        result["groups"] = {name: scores(counts) for name, counts in groups.items()}
    if tests:
        tables.append(format_comparisons(tests))
        result["permutation_test"] = {name: vars(test) for name, test in tests.items()}
    print(json.dumps(result, indent=1) if arguments.json else "\n\n".join(tables))


def _show(arguments: Namespace) -> int:
    from pipelines import show

    options = read_options_from(arguments)
    view = show.gather(
        arguments.inputs,
        model_from(arguments),
        settings_from(arguments),
        options,
        arguments.limit,
        arguments.id,
    )
    return show.present(view, arguments.html)


COMMANDS = {
    "annotate": _annotate,
    "rescore": _rescore,
    "evaluate": _evaluate,
    "score": _score,
    "show": _show,
}
