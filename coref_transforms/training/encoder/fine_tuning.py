"""Continuing an exported encoder on a user's own documents, without a recipe."""

from __future__ import annotations

import dataclasses
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from coref_transforms.models import Model
from coref_transforms.training.encoder.corpus import document_passages
from coref_transforms.training.encoder.export import export_encoder
from coref_transforms.training.encoder.labelling import label_passages
from coref_transforms.training.encoder.loop import Trainer, plan_steps
from coref_transforms.training.encoder.network import best_device
from coref_transforms.training.encoder.objective import Objective
from coref_transforms.training.encoder.recipe import Recipe, Scheme, Shape, exported_settings
from coref_transforms.training.encoder.restoring import restore
from schemas.document import Document

_LEARNING_RATE = 1e-4
_ADAPTER_LEARNING_RATE = 4e-4
_HEAD_LEARNING_RATE = 5e-4
_WORDS_PER_STEP = 400
_OTHER_SCHEMES = Scheme(taught_weight=0.3)


def fine_tune_encoder(
    model: Model,
    documents: Sequence[Document],
    scheme: str,
    like: str,
    passes: float,
    work: Path,
    folder: Path,
    say: Callable[[str], None],
    workers: int = 1,
) -> None:
    """Export to `folder` an encoder whose `scheme` starts as `like`, and learns the gold chains.

    The model's own first answers stand in for the labels that the documents lack, so that it
    keeps its syntax and its other schemes.
    """
    settings = exported_settings(model)
    passages = [passage for each in documents for passage in document_passages({scheme: each})]
    shape = Shape(**settings["shape"])
    own_types = {name for passage in passages for name in passage.types.values()}
    shape = dataclasses.replace(
        shape,
        schemes=list(dict.fromkeys([*shape.schemes, scheme])),
        entity_types=[*shape.entity_types, *sorted(own_types - set(shape.type_names))],
    )
    recipe = Recipe(
        shape,
        sources={},
        stages=[{"own": passes}],
        schemes=dict.fromkeys(shape.schemes, _OTHER_SCHEMES),
        learning_rate=_ADAPTER_LEARNING_RATE if shape.adapter_rank else _LEARNING_RATE,
        head_learning_rate=_HEAD_LEARNING_RATE,
        words_per_step=_WORDS_PER_STEP,
    )
    # A checkpoint is resumed only by the same model, documents and settings.
    inputs = repr((model.checksum, recipe, like, [(each.text, each.gold) for each in documents]))
    work = work / hashlib.sha256(inputs.encode(errors="replace")).hexdigest()[:16]

    torch.manual_seed(recipe.seed)
    network = restore(model, shape, like, work / "frozen").to(best_device())
    label_passages(network, passages, work / "labels", say, workers)
    trainer = Trainer(Objective(network, recipe, []), work, say, workers)
    trainer.train(plan_steps(recipe, {"own": passages}), [])
    description = {
        "training_data": [*settings["training_data"], f"{len(documents)} documents of its user's"],
        "licences": settings["licences"],
    }
    export_encoder(network.eval(), folder, description, passages)
