"""Carrying out a recipe, with the recipes that it starts from and learns from."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from coref_transforms.training.encoder.corpus import load_passages
from coref_transforms.training.encoder.export import export_encoder
from coref_transforms.training.encoder.lessons import lesson_name, predict
from coref_transforms.training.encoder.loop import Step, Trainer, plan_steps, read_checkpoint
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.objective import Objective, total_loss
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.pruning import choose_kept, prune
from coref_transforms.training.encoder.recipe import Recipe, read_recipe
from schemas.choices import SCHEMES
from schemas.errors import CorefbeamError

_PRUNING_STEPS = 24


@dataclass
class Workshop:
    """Each recipe keeps its checkpoint in a folder of its own name under `work`."""

    data: Path
    work: Path
    say: Callable[[str], None]
    device: str = "cuda" if torch.cuda.is_available() else "cpu"

    def train_and_export(self, path: Path, folder: Path) -> dict[str, float]:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        recipes = _with_ancestors(path)
        network, scores = self.train(path)
        sources = [source for recipe in recipes for source in recipe.sources.values()]
        description: dict[str, Any] = {
            "schemes": [name for name in SCHEMES if any(name in s.chains for s in sources)],
            "base": network.shape.base,
            "training_data": list(dict.fromkeys(s.description for s in sources if s.description)),
            "licences": {s.description: s.licence for s in sources if s.licence},
            "scores": {"dev, best antecedent, before int8": scores},
        }
        export_encoder(network.eval(), folder, description)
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

        sources = {name: load_passages(each, self.data) for name, each in recipe.sources.items()}
        dev = [
            passage for each in recipe.dev.values() for passage in load_passages(each, self.data)
        ]
        taught = [p for name, own in sources.items() if recipe.sources[name].taught for p in own]
        if recipe.teacher:
            self._teach(path.parent / recipe.teacher, taught)
        stages = plan_steps(recipe, sources)
        if min(recipe.heads_kept, recipe.neurons_kept) < 1:
            if state is None:
                kept = _choose_kept(Objective(network, recipe, []), stages[0])
                kept_file.write_text(json.dumps(kept))
            prune(network.body.transformer, json.loads(kept_file.read_bytes()))
        self.say(f"training {path.name} on the {self.device.upper()}")
        trainer = Trainer(Objective(network, recipe, taught), folder, self.say)
        return network, trainer.train(stages, dev)

    def _start(self, path: Path, recipe: Recipe) -> Network:
        if not recipe.start_from:
            return Network(recipe.shape, self.work / path.stem / "frozen").to(self.device)
        network, _ = self.train(path.parent / recipe.start_from)
        for name in ("base", "layers", "frozen_layers", "link_width", "subwords_per_word"):
            if getattr(network.shape, name) != getattr(recipe.shape, name):
                raise CorefbeamError(f"{path}: give [shape] the {name} of {recipe.start_from}")
        network.continue_as(recipe.shape)
        return network

    def _teach(self, path: Path, passages: Sequence[Passage]) -> None:
        teacher, _ = self.train(path)
        folder = self.work / path.stem / "lessons"
        folder.mkdir(exist_ok=True)
        for number, passage in enumerate(passages):
            if number % 500 == 0:
                self.say(f"{path.name} has labelled {number} of {len(passages)} passages")
            passage.lesson = folder / lesson_name(passage)
            if not passage.lesson.exists():
                predict(teacher, passage).save(passage.lesson)


def _choose_kept(objective: Objective, steps: Sequence[Step]) -> Any:
    def loss(number: int) -> Tensor:
        return total_loss(objective.losses(steps[number], number))

    losses = [partial(loss, number) for number in range(min(len(steps), _PRUNING_STEPS))]
    shares = objective.recipe.heads_kept, objective.recipe.neurons_kept
    return choose_kept(objective.network.body.transformer, losses, *shares)


def _with_ancestors(path: Path) -> list[Recipe]:
    recipes = [read_recipe(path)]
    for name in filter(None, (recipes[0].start_from, recipes[0].teacher)):
        recipes += _with_ancestors(path.parent / name)
    return recipes
