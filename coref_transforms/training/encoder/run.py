"""Carrying out a recipe, with the recipes that it starts from and learns from."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from coref_transforms.models import Model
from coref_transforms.training.encoder.corpus import load_passages
from coref_transforms.training.encoder.export import export_encoder
from coref_transforms.training.encoder.labelling import label_passages
from coref_transforms.training.encoder.loop import Step, Trainer, plan_steps, read_checkpoint
from coref_transforms.training.encoder.network import Network, best_device
from coref_transforms.training.encoder.objective import Objective, total_loss
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.pruning import choose_kept, prune
from coref_transforms.training.encoder.recipe import (
    Recipe,
    Shape,
    exported_settings,
    find_origin,
    read_recipe,
)
from coref_transforms.training.encoder.restoring import restore
from schemas.errors import CorefbeamError

_PRUNING_STEPS = 24
_WEIGHTS = ("base", "layers", "frozen_layers", "adapter_rank", "link_width", "subwords_per_word")
_OUTPUTS = ("schemes", "entity_types")


@dataclass
class RecipeRunner:
    """Each recipe keeps its checkpoint in a folder of its own name under `work`."""

    data: Path
    work: Path
    say: Callable[[str], None]
    device: str = best_device()
    workers: int = 1

    def train_and_export(self, path: Path, folder: Path) -> dict[str, float]:
        network, scores = self.train(path)
        credits = _credits(path)
        description = {
            "training_data": list(credits),
            "licences": {name: licence for name, licence in credits.items() if licence},
            "scores": {"dev, best antecedent, before int8": scores},
        }
        export_encoder(network.eval(), folder, description, self._dev(read_recipe(path)))
        return scores

    def train(self, path: Path) -> tuple[Network, dict[str, float]]:
        """Do what is still missing of a recipe's training."""
        recipe, folder = read_recipe(path), self.work / path.stem
        folder.mkdir(parents=True, exist_ok=True)
        state = read_checkpoint(folder, recipe)
        torch.manual_seed(recipe.seed)
        network = self._start(path, recipe)
        kept_file = folder / "kept.json"
        if state and state["finished"]:
            if kept_file.exists():
                prune(network.body.transformer, json.loads(kept_file.read_bytes()))
            if "mimic.weight" in state["network"]:
                network.mimic_vectors_of(len(state["network"]["mimic.weight"]))
            network.load_state_dict(state["network"], strict=False)
            return network, state["scores"]

        sources = {
            name: load_passages(each, self.data, self.say)
            for name, each in recipe.sources.items()
            if any(name in stage for stage in recipe.stages)
        }
        dev = self._dev(recipe)
        taught = [p for name, own in sources.items() if recipe.sources[name].taught for p in own]
        if recipe.teacher:
            self._teach(path, recipe, taught)
        stages = plan_steps(recipe, sources)
        if min(recipe.heads_kept, recipe.neurons_kept) < 1:
            if state is None:
                kept = _choose_kept(Objective(network, recipe, []), stages[0])
                kept_file.write_text(json.dumps(kept))
            prune(network.body.transformer, json.loads(kept_file.read_bytes()))
        self.say(f"training {path.name} on the {self.device.upper()}")
        trainer = Trainer(Objective(network, recipe, taught), folder, self.say, self.workers)
        return network, trainer.train(stages, dev)

    def _dev(self, recipe: Recipe) -> list[Passage]:
        return [each for source in recipe.dev.values() for each in load_passages(source, self.data)]

    def _start(self, path: Path, recipe: Recipe) -> Network:
        cache = self.work / "frozen"
        if not recipe.start_from:
            return Network(recipe.shape, cache).to(self.device)
        origin = find_origin(path, recipe.start_from)
        if isinstance(origin, Model):
            _require_same(path, recipe, Shape(**exported_settings(origin)["shape"]), _WEIGHTS)
            return restore(origin, recipe.shape, cache=cache).to(self.device)
        network, _ = self.train(origin)
        _require_same(path, recipe, network.shape, _WEIGHTS + _OUTPUTS)
        network.continue_as(recipe.shape)
        return network

    def _teach(self, path: Path, recipe: Recipe, passages: Sequence[Passage]) -> None:
        origin = find_origin(path, recipe.teacher)
        if isinstance(origin, Model):
            teacher, name = restore(origin).to(self.device), origin.weights.encoder_checksum[:16]
        else:
            teacher, name = self.train(origin)[0], origin.stem
        _require_same(path, recipe, teacher.shape, _OUTPUTS)
        label_passages(teacher, passages, self.work / name / "predictions", self.say, self.workers)


def _require_same(path: Path, recipe: Recipe, other: Shape, names: Sequence[str]) -> None:
    for name in names:
        if getattr(recipe.shape, name) != (wanted := getattr(other, name)):
            raise CorefbeamError(
                f"{path}: [shape] differs from the network that it starts from or learns from. "
                f"Set {name} = {json.dumps(wanted)}"
            )


def _choose_kept(objective: Objective, steps: Sequence[Step]) -> Any:
    def loss(number: int) -> Tensor:
        return total_loss(objective.losses(steps[number], number))

    losses = [partial(loss, number) for number in range(min(len(steps), _PRUNING_STEPS))]
    recipe, transformer = objective.recipe, objective.network.body.transformer
    roles = recipe.shape.light_subwords
    return choose_kept(transformer, losses, recipe.heads_kept, recipe.neurons_kept, roles)


def _credits(origin: Path | Model) -> dict[str, str]:
    """The licence of each corpus that went into a network, through its teacher too."""
    if isinstance(origin, Model):
        settings = exported_settings(origin)
        return {name: settings["licences"].get(name, "") for name in settings["training_data"]}
    recipe = read_recipe(origin)
    found = {each.description: each.licence for each in recipe.sources.values() if each.description}
    for name in filter(None, (recipe.start_from, recipe.teacher)):
        found |= _credits(find_origin(origin, name))
    return found
