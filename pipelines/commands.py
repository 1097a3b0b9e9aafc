"""Each command: from its arguments to its job, and from the outcome to what is printed."""

from __future__ import annotations

import dataclasses
import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from coref_transforms.decoders import DecoderSettings
from coref_transforms.features import PairWindows
from coref_transforms.formats import ReadOptions
from coref_transforms.metrics import Counts, format_groups, format_scores, scores, total_by_group
from coref_transforms.metrics.significance import permutation_test
from coref_transforms.metrics.tables import format_comparisons
from coref_transforms.models import Model, load_model, load_unfitted
from coref_transforms.models.description import DESCRIPTION_FILE, ENCODER
from coref_transforms.resolution import Settings
from coref_transforms.runs.planning import SHARD_WORDS
from coref_transforms.runs.summary import GOLD, Scoring
from pipelines import annotate, rescore
from pipelines.console import say
from pipelines.jobs import make_job
from pipelines.outcomes import drift_status, tell_outcome, tell_skipped
from pipelines.runners import Execution
from schemas.errors import CorefbeamError, UsageError


def _from(kind: type, arguments: Namespace, **given: Any) -> Any:
    """A dataclass filled from the arguments that have its fields' names."""
    names = [field.name for field in dataclasses.fields(kind)]
    found = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    return kind(**(found | given))


def _settings(arguments: Namespace) -> Settings:
    decoding = _from(
        DecoderSettings, arguments, windows=_windows(getattr(arguments, "window", None))
    )
    return _from(Settings, arguments, decoding=decoding)


def _windows(given: list[str] | None) -> PairWindows | None:
    if not given:
        return None
    try:
        pairs = (each.replace("-", "_", 2).split("=") for each in given)
        return PairWindows(**{name: int(value) for name, value in pairs})
    except (TypeError, ValueError) as error:
        names = ", ".join(field.name for field in dataclasses.fields(PairWindows))
        raise UsageError(f"--window takes TYPE=N, with N from 0 and TYPE one of {names}") from error


def _model(arguments: Namespace) -> Model:
    return load_model(arguments.model, gpu=arguments.gpu)


def _execution(arguments: Namespace) -> Execution:
    if not arguments.beam_options:
        return Execution(arguments.workers)
    from pipelines.clusters import parse_beam_options

    return Execution(arguments.workers, parse_beam_options(arguments.beam_options))


def _annotate(arguments: Namespace) -> int:
    execution, model = _execution(arguments), _model(arguments)
    scoring, options = _from(Scoring, arguments), _from(ReadOptions, arguments)
    job = make_job(arguments.output, arguments.format, model, _settings(arguments), scoring)
    words = arguments.shard_words or SHARD_WORDS
    outcome = annotate.annotate(
        arguments.inputs, job, model, options, execution, words, arguments.overwrite
    )
    return tell_outcome(outcome, arguments.max_rejected)


def _rescore(arguments: Namespace) -> int:
    execution, model = _execution(arguments), _model(arguments)
    archive = rescore.open_archive(arguments.archive)
    if not arguments.scheme and (earlier := archive.scheme) in model.schemes:
        arguments.scheme = earlier
    scoring = _from(Scoring, arguments)
    job = make_job(arguments.output, arguments.format, model, _settings(arguments), scoring)
    outcome = rescore.rescore(archive, job, model, execution, arguments.overwrite)
    status = tell_outcome(outcome, arguments.max_rejected)
    return drift_status(outcome.report, arguments.max_drift, arguments.max_loss) or status


def _evaluate(arguments: Namespace) -> int:
    outcome = annotate.evaluate(
        arguments.inputs,
        _model(arguments),
        _settings(arguments),
        _from(Scoring, arguments),
        _from(ReadOptions, arguments),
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

    options, scoring = _from(ReadOptions, arguments), _from(Scoring, arguments)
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


def _train(arguments: Namespace) -> int:
    from coref_transforms.training.fitting import FitOptions
    from coref_transforms.training.perceptron import PerceptronSettings
    from pipelines.train import train

    perceptron = _from(PerceptronSettings, arguments)
    found = train(
        arguments.inputs,
        arguments.dev,
        arguments.output,
        load_unfitted(arguments.model, gpu=arguments.gpu),
        _settings(arguments),
        _from(FitOptions, arguments, feature_set=arguments.features, perceptron=perceptron),
        _from(ReadOptions, arguments),
    )
    for decoder, figure in found.items():
        print(f"{decoder:<26}{100 * figure:6.2f}")
    say(f"Those are CoNLL F1 scores on dev. Use the model with --model {arguments.output}")
    return 0


def _train_encoder(arguments: Namespace) -> int:
    try:
        from coref_transforms.training.encoder.run import Workshop
    except ImportError as error:
        raise CorefbeamError(
            f"training an encoder needs {error.name}: install corefbeam with its `train` extra"
        ) from error
    output = Path(arguments.output).resolve()
    work = Path(arguments.work or f"{output}.work")
    Workshop(Path(arguments.data), work, say).train_and_export(
        Path(arguments.recipe), output / ENCODER
    )
    # Weights that were fitted for an earlier encoder must not pass for this one's.
    (output / DESCRIPTION_FILE).unlink(missing_ok=True)
    place = arguments.output
    say(f"Now fit its weights: corefbeam train TRAIN --dev DEV --model {place} -o {place}")
    return 0


def _show(arguments: Namespace) -> int:
    from pipelines import show

    options = _from(ReadOptions, arguments)
    view = show.gather(
        arguments.inputs,
        _model(arguments),
        _settings(arguments),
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
    "train": _train,
    "train-encoder": _train_encoder,
    "show": _show,
}
