"""The commands that train a model: their arguments, and what each does."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipelines.argument_types import COUNT, INPUTS, POSITIVE, AddCommand, fill
from pipelines.console import say
from pipelines.corpus_options import add_reading_options, read_options_from
from pipelines.resolution_options import add_model_options, settings_from
from schemas.choices import FEATURE_SETS, INSTANCE_METHODS, JUDGED_METRICS, LEARNERS
from schemas.errors import CorefbeamError, UsageError


def add_training_commands(command: AddCommand) -> None:
    own = command(
        "train",
        "Fit the detector and all decoders to a corpus.",
        add_reading_options,
        add_model_options,
    )
    own.add_argument("inputs", nargs="+", metavar="TRAIN", help=INPUTS)
    own.add_argument("--dev", nargs="+", required=True, help="documents to tune thresholds on")
    own.add_argument("-o", "--output", required=True, metavar="MODEL")
    own.add_argument("--features", choices=FEATURE_SETS, default="all")
    own.add_argument("--learner", choices=LEARNERS, help="of easy-first")
    own.add_argument("--instances", choices=INSTANCE_METHODS, default=INSTANCE_METHODS[0])
    own.add_argument("--metric", choices=JUDGED_METRICS, default=JUDGED_METRICS[0])
    own.add_argument("--iterations", type=POSITIVE, default=5, help="of the perceptron")
    own.add_argument("--seed", type=COUNT, default=0)
    own.set_defaults(run=_train)

    own = command("train-encoder", "Fine-tune an encoder. It needs the `train` extra.")
    own.add_argument("recipe", metavar="RECIPE", help="a TOML file, such as those in recipes/")
    own.add_argument("-o", "--output", required=True, metavar="MODEL")
    own.add_argument("--data", default=".", help="the folder that the recipe's paths start from")
    _add_work_options(own)
    own.set_defaults(run=_train_encoder)

    own = command(
        "fine-tune",
        "Continue a model on corrected documents. It needs the `train` extra.",
        add_reading_options,
    )
    own.add_argument("inputs", nargs="+", metavar="TRAIN", help=INPUTS)
    own.add_argument("--dev", nargs="+", default=[], help="to score on (default: a fifth of TRAIN)")
    own.add_argument("-o", "--output", required=True, metavar="MODEL")
    own.add_argument(
        "--model",
        default="accurate",
        help="to start from: `accurate`, as when none is named, `default`, a folder or a URL",
    )
    own.add_argument("--scheme", help="the model's, or a new name (default: the model's nearest)")
    own.add_argument("--passes", type=POSITIVE, default=6, help="over TRAIN (default: 6)")
    _add_work_options(own)
    own.set_defaults(run=_fine_tune)

    own = command("export-model", "Write a model as a folder, for clusters and offline machines.")
    own.add_argument("model", nargs="?", metavar="MODEL", help="`accurate`, a folder or a URL")
    own.add_argument("-o", "--output", required=True, metavar="FOLDER")
    own.set_defaults(run=_export_model)


def _add_work_options(parser: ArgumentParser) -> None:
    parser.add_argument("--work", help="the folder for checkpoints (default: MODEL.work)")
    parser.add_argument("--workers", type=POSITIVE, default=1, help="processes that train at once")


def _train(arguments: Namespace) -> int:
    from coref_transforms.models import load_unfitted
    from coref_transforms.training.fitting import FitOptions
    from coref_transforms.training.perceptron import PerceptronSettings
    from pipelines.train import train

    perceptron = fill(PerceptronSettings, arguments)
    found = train(
        arguments.inputs,
        arguments.dev,
        arguments.output,
        load_unfitted(arguments.model, gpu=arguments.gpu),
        settings_from(arguments),
        fill(FitOptions, arguments, feature_set=arguments.features, perceptron=perceptron),
        read_options_from(arguments),
    )
    for decoder, figure in found.items():
        print(f"{decoder:<26}{100 * figure:6.2f}")
    say(f"Those are CoNLL F1 scores on dev. Use the model with --model {arguments.output}")
    return 0


def _train_encoder(arguments: Namespace) -> int:
    from coref_transforms.models.description import DESCRIPTION_FILE, ENCODER

    with _needing_pytorch(arguments.workers):
        from coref_transforms.training.encoder.run import RecipeRunner
    output = Path(arguments.output).resolve()
    work = Path(arguments.work or f"{output}.work")
    RecipeRunner(Path(arguments.data), work, say, workers=arguments.workers).train_and_export(
        Path(arguments.recipe), output / ENCODER
    )
    # Weights that were fitted for an earlier encoder must not pass for this one's.
    (output / DESCRIPTION_FILE).unlink(missing_ok=True)
    place = arguments.output
    say(f"Now fit its weights: corefbeam train TRAIN --dev DEV --model {place} -o {place}")
    return 0


def _fine_tune(arguments: Namespace) -> int:
    from coref_transforms.models import load_model

    with _needing_pytorch(arguments.workers):
        from pipelines.fine_tune import FineTuning, fine_tune
    before, after = fine_tune(
        arguments.inputs,
        arguments.dev,
        arguments.output,
        Path(arguments.work or f"{Path(arguments.output).resolve()}.work"),
        load_model(arguments.model),
        fill(FineTuning, arguments),
        read_options_from(arguments),
    )
    print(f"before {100 * before:6.2f}\nafter  {100 * after:6.2f}")
    say(f"Those are CoNLL F1 scores on dev. Use the model with --model {arguments.output}")
    if after <= before:
        say("Warning: it is no better than the one it started from. Correct more documents")
    return 0


def _export_model(arguments: Namespace) -> int:
    from coref_transforms.models import load_model, save_model

    model = load_model(arguments.model)
    folders = model.whole_encoder(), model.lexicon_folder
    save_model(arguments.output, model.weights, *folders, model.description)
    say(f"Use it with --model {arguments.output}. It needs no network and no extra")
    return 0


@contextmanager
def _needing_pytorch(workers: int) -> Iterator[None]:
    try:
        yield
        import torch
    except ModuleNotFoundError as error:
        raise CorefbeamError(
            f"training an encoder needs {error.name}: install corefbeam with its `train` extra"
        ) from error
    if workers > 1:
        if torch.cuda.is_available() or not hasattr(os, "fork"):
            raise UsageError("--workers is for CPUs under Linux and macOS: leave it out here")
        torch.set_num_threads(1)  # a forked process would wait for threads that it does not have
