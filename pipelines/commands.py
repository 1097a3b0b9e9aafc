"""Each command: from its arguments to its job, and from the outcome to what is printed."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from typing import Any

from coref_transforms.api import Resolver
from coref_transforms.metrics import Counts, format_groups, format_scores, scores, total_by_group
from coref_transforms.metrics.significance import permutation_test
from coref_transforms.metrics.tables import format_comparisons
from coref_transforms.runs.job import Job
from coref_transforms.runs.ordering import records_in_order
from coref_transforms.runs.summary import GOLD
from coref_transforms.runs.tasks import SHARD_WORDS
from coref_transforms.storage import name_of
from pipelines import annotate, evaluate, rescore
from pipelines.corpus_options import read_options_from, scoring_from
from pipelines.jobs import make_job
from pipelines.outcomes import drift_status, tell_outcome, tell_skipped, tell_warnings
from pipelines.resolution_options import model_from, settings_from
from pipelines.runners import execution_from
from schemas.errors import CorefbeamError


def _job(arguments: Namespace, resolver: Resolver, archive: str | None = None) -> Job:
    flags = {name: getattr(arguments, name) for name in ("append", "overwrite", "verify")}
    parts = resolver.model, resolver.settings, scoring_from(arguments)
    return make_job(arguments.output, arguments.format, *parts, archive=archive, **flags)


def _annotate(arguments: Namespace) -> int:
    execution, options = execution_from(arguments), read_options_from(arguments)
    resolver = Resolver(model_from(arguments), settings_from(arguments))
    job, words = _job(arguments, resolver), arguments.shard_words or SHARD_WORDS
    report = annotate.annotate(arguments.inputs, job, resolver, options, execution, words)
    return tell_outcome(report, job, arguments.max_rejected)


def _rescore(arguments: Namespace) -> int:
    execution, model = execution_from(arguments), model_from(arguments)
    archive = rescore.open_archive(arguments.archive)
    limits = arguments.max_drift, arguments.max_loss
    rescore.check_finished(archive, is_required=limits != (None, None))
    if not arguments.scheme and (earlier := archive.scheme) in model.schemes:
        arguments.scheme = earlier
    resolver = Resolver(model, settings_from(arguments))
    job = _job(arguments, resolver, archive.folder.url)
    report = rescore.rescore(archive, job, resolver, execution)
    status = tell_outcome(report, job, arguments.max_rejected)
    return drift_status(report, *limits) or status


def _evaluate(arguments: Namespace) -> int:
    total = evaluate.evaluate(
        arguments.inputs,
        Resolver(model_from(arguments), settings_from(arguments)),
        scoring_from(arguments),
        read_options_from(arguments),
        execution_from(arguments),
        arguments.shard_words or SHARD_WORDS,
    )
    tell_skipped(list(total.counted("skipped")))
    tell_warnings(total.counted("warnings"))
    if GOLD not in total.metrics:
        inputs = ", ".join(map(name_of, arguments.inputs))
        raise CorefbeamError(f"{inputs} holds no documents. Check the name")
    _print_scores(arguments, total.metrics[GOLD], total.groups())
    return 0


def _merge(arguments: Namespace) -> int:
    sys.stdout.buffer.writelines(records_in_order(arguments.folder))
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
    from coref_transforms.linking.lookup import is_link_folder
    from pipelines import show
    from pipelines.show_entities import show_entities
    from pipelines.show_linked import gather_linked

    places, limit, ids = arguments.inputs, arguments.limit, arguments.id
    is_linked = arguments.entity is not None or is_link_folder(places[0])
    if is_linked and not arguments.html:
        return show_entities(places, arguments.entity, limit, ids)
    options, settings = read_options_from(arguments), settings_from(arguments)
    if is_linked:
        view = gather_linked(places, model_from(arguments), settings, arguments.entity, limit, ids)
    else:
        view = show.gather(places, model_from(arguments), settings, options, limit, ids)
    return show.present(view, arguments.html)


COMMANDS = {
    "annotate": _annotate,
    "rescore": _rescore,
    "evaluate": _evaluate,
    "merge": _merge,
    "score": _score,
    "show": _show,
}
