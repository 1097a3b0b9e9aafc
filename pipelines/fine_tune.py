"""Fine-tuning a model on a few corrected documents, with its dev score before and after."""

from __future__ import annotations

import dataclasses
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from coref_transforms.formats import ReadOptions
from coref_transforms.metrics import Counts, count_annotation, scores
from coref_transforms.models import Model, check_destination, load_model, save_model
from coref_transforms.models.description import ENCODER
from coref_transforms.resolution import Settings, annotate
from coref_transforms.training.corpora import marks_singletons, read_gold
from coref_transforms.training.encoder.fine_tuning import fine_tune_encoder
from coref_transforms.training.encoder.recipe import exported_settings
from pipelines.console import plural, say
from schemas.document import Document
from schemas.errors import UsageError

_DEV_EVERY = 5
_FEWEST_DOCUMENTS = 3
_SAMPLED_CHARACTERS = 25_000  # for choosing the nearest scheme


@dataclass(frozen=True)
class FineTuning:
    scheme: str | None = None  # by default the model's nearest
    passes: float = 6
    workers: int = 1


def fine_tune(
    train_places: Sequence[str],
    dev_places: Sequence[str],
    output: str,
    work: Path,
    model: Model,
    options: FineTuning,
    read_options: ReadOptions,
) -> tuple[float, float]:
    """Return the CoNLL F1 on dev of the starting model, and of the one that is written."""
    exported_settings(model)
    encoder = work / ENCODER
    check_destination(output, encoder, model.lexicon_folder)
    train, dev = _divide(train_places, dev_places, read_options)
    keeps_singletons = marks_singletons(each.gold.chains for each in train if each.gold)
    singletons = "keep" if keeps_singletons else "drop"
    like = options.scheme if options.scheme in model.schemes else _nearest(model, train, singletons)
    scheme = options.scheme or like
    say(f"training the scheme {scheme!r} on {plural(len(train), 'document')}, from {like!r}")
    before = _conll(model, like, dev, singletons)

    runs = work / "runs"
    fine_tune_encoder(
        model, train, scheme, like, options.passes, runs, encoder, say, options.workers
    )
    # The decoders keep their weights: on its own training documents the encoder is never wrong,
    # so weights fitted there would trust it blindly.
    fitted = dataclasses.replace(model.weights.schemes[like], keeps_singletons=keeps_singletons)
    others = {name: each for name, each in model.weights.schemes.items() if name != scheme}
    weights = dataclasses.replace(model.weights, schemes={scheme: fitted} | others)
    description = {key: model.description.get(key) for key in ("training_data", "licences")}
    save_model(output, weights, encoder, model.lexicon_folder, description)
    for folder in (runs, encoder):
        shutil.rmtree(folder)
    if not any(work.iterdir()):
        work.rmdir()
    return before, _conll(load_model(output), scheme, dev, singletons)


def _divide(
    train_places: Sequence[str], dev_places: Sequence[str], options: ReadOptions
) -> tuple[list[Document], list[Document]]:
    train = read_gold(train_places, options, say)
    if dev_places:
        return train, read_gold(dev_places, options, say)
    if len(train) < _FEWEST_DOCUMENTS:
        raise UsageError(
            f"{', '.join(train_places)}: {plural(len(train), 'document')} cannot be divided into "
            f"train and dev. Give at least {_FEWEST_DOCUMENTS}, or name others with --dev"
        )
    dev = train[1::_DEV_EVERY]
    del train[1::_DEV_EVERY]
    say(f"keeping {plural(len(dev), 'document')} back as dev")
    return train, dev


def _nearest(model: Model, documents: Sequence[Document], singletons: str) -> str:
    sample, characters = [], 0
    for document in sorted(documents, key=lambda each: len(each.text)):
        if characters < _SAMPLED_CHARACTERS:
            sample.append(document)
            characters += len(document.text)
    return max(model.schemes, key=lambda scheme: _conll(model, scheme, sample, singletons))


def _conll(model: Model, scheme: str, documents: Sequence[Document], singletons: str) -> float:
    found = (annotate(document, model, Settings(scheme)) for document in documents)
    total = sum((count_annotation(each, singletons=singletons) for each in found), Counts())
    return scores(total)["conll"]["f1"]
