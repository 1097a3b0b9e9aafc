"""The training loop, which can stop at any moment and resume from its last checkpoint."""

from __future__ import annotations

import dataclasses
import json
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from coref_transforms.training.encoder.objective import Objective, total_loss
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.recipe import Recipe
from coref_transforms.training.encoder.scoring import dev_scores
from schemas.errors import CorefbeamError

CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_SECONDS = 240
_REPORT_SECONDS = 60
_WARM_UP = 0.04

Step = list[Passage]


def plan_steps(recipe: Recipe, sources: dict[str, list[Passage]]) -> list[list[Step]]:
    """Each stage's steps. Short passages share a step with others of their length."""
    random = np.random.default_rng(recipe.seed)
    unseen: dict[str, list[int]] = {name: [] for name in sources}
    stages = []
    for stage in recipe.stages:
        placed: list[tuple[float, Step]] = []
        for name, passes in stage.items():
            passages = sources[name]
            wanted = round(passes * len(passages))
            steps: list[Step] = []
            while wanted:
                # Part of a pass is continued by the next stage, so that all passages get a turn.
                order = unseen[name] or random.permutation(len(passages)).tolist()
                taken, unseen[name] = order[:wanted], order[wanted:]
                wanted -= len(taken)
                groups = _group([passages[index] for index in taken], recipe.words_per_step)
                steps += [groups[index] for index in random.permutation(len(groups))]
            placed += [((i + random.random()) / len(steps), step) for i, step in enumerate(steps)]
        stages.append([step for _, step in sorted(placed, key=lambda pair: pair[0])])
    return stages


def _group(passages: list[Passage], words: int) -> list[Step]:
    groups: list[Step] = []
    filled = math.inf
    for passage in sorted(passages, key=lambda passage: len(passage.layout)):
        if filled + len(passage.layout) / 2 > words:
            groups.append([])
            filled = 0
        groups[-1].append(passage)
        filled += len(passage.layout)
    return groups


def trained_state(network: nn.Module) -> dict[str, Tensor]:
    return {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}


def read_checkpoint(folder: Path, recipe: Recipe) -> dict[str, Any] | None:
    path = folder / CHECKPOINT
    if not path.exists():
        return None
    state = torch.load(path, map_location="cpu", weights_only=True)
    if state["recipe"] != _identity(recipe):
        raise CorefbeamError(
            f"{path} was made by another recipe. Choose another folder with --work, or delete it"
        )
    return state


def _identity(recipe: Recipe) -> str:
    content = dataclasses.asdict(recipe)
    for source in (*content["sources"].values(), *content["dev"].values()):
        del source["description"], source["licence"]
    return json.dumps(content, sort_keys=True)


class Trainer:
    def __init__(self, objective: Objective, folder: Path, say: Callable[[str], None]) -> None:
        network, recipe = objective.network, objective.recipe
        self.objective, self.network, self.recipe, self.say = objective, network, recipe, say
        self.path = folder / CHECKPOINT
        self.done = 0
        self.scores: dict[str, float] = {}
        pretrained = list(network.body.transformer.parameters())
        known = set(map(id, pretrained))
        fresh = [parameter for parameter in network.parameters() if id(parameter) not in known]
        self.rates = (recipe.learning_rate, recipe.head_learning_rate)
        self.optimizer = torch.optim.AdamW(
            [{"params": [p for p in pretrained if p.requires_grad]}, {"params": fresh}],
            betas=(0.9, 0.98),
            weight_decay=0.01,
            fused=True,
        )

    def train(self, stages: Sequence[Sequence[Step]], dev: Sequence[Passage]) -> dict[str, float]:
        steps = [step for stage in stages for step in stage]
        stage_ends = set(np.cumsum([len(stage) for stage in stages]).tolist())
        sizes = [sum(len(passage.layout) for passage in step) for step in steps]
        self._resume()
        saved = reported = time.monotonic()
        totals: dict[str, float] = {}
        words = 0
        while self.done < len(steps):
            for name, loss in self._step(steps[self.done], self.done / len(steps)).items():
                totals[name] = totals.get(name, 0.0) + loss
            words += sizes[self.done]
            self.done += 1
            now = time.monotonic()
            if now - reported > _REPORT_SECONDS or self.done in stage_ends:
                speed = words / (now - reported)
                losses = " ".join(f"{name} {100 * x / words:.1f}" for name, x in totals.items())
                self.say(
                    f"step {self.done}/{len(steps)}, {speed:.0f} words/s, "
                    f"{sum(sizes[self.done :]) / speed / 60:.0f} min left; loss: {losses}"
                )
                reported, words, totals = now, 0, {}
            if self.done in stage_ends and dev:
                self.scores = dev_scores(self.network, dev)
                self.say("dev: " + ", ".join(f"{k} {100 * v:.1f}" for k, v in self.scores.items()))
                reported = time.monotonic()
            if now - saved > _CHECKPOINT_SECONDS or self.done in stage_ends:
                self._save(finished=self.done == len(steps))
                saved = now
        return self.scores

    def _step(self, passages: Step, progress: float) -> dict[str, float]:
        losses = self.objective.losses(passages, self.done)
        self.optimizer.zero_grad()
        total_loss(losses).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.5, foreach=True)
        share = min((progress + 1e-3) / _WARM_UP, 1.0, 1.4 * (1 - progress))
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * share
        self.optimizer.step()
        return {name: loss.item() for name, loss in losses.items()}

    def _save(self, finished: bool) -> None:
        state = {
            "recipe": _identity(self.recipe),
            "done": self.done,
            "finished": finished,
            "scores": self.scores,
            "network": trained_state(self.network),
            "optimizer": self.optimizer.state_dict(),
        }
        unfinished = self.path.with_suffix(".unfinished")
        torch.save(state, unfinished)
        unfinished.replace(self.path)

    def _resume(self) -> None:
        state = read_checkpoint(self.path.parent, self.recipe)
        if state is None:
            return
        self.network.load_state_dict(state["network"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        self.done, self.scores = state["done"], state["scores"]
        self.say(f"resuming after step {self.done}")
