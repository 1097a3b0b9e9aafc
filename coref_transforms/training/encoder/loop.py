"""The training loop, which can stop at any moment and resume from its last checkpoint."""

from __future__ import annotations

import dataclasses
import json
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from coref_transforms.training.encoder.objective import Objective, total_loss
from coref_transforms.training.encoder.passage import Passage
from coref_transforms.training.encoder.recipe import Recipe
from coref_transforms.training.encoder.scoring import dev_scores
from coref_transforms.training.encoder.workers import Workers, share_state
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
    def __init__(
        self, objective: Objective, folder: Path, say: Callable[[str], None], workers: int = 1
    ) -> None:
        network, recipe = objective.network, objective.recipe
        self.objective, self.network, self.recipe, self.say = objective, network, recipe, say
        self.path = folder / CHECKPOINT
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
        self._workers = Workers(workers)

    def train(self, stages: Sequence[Sequence[Step]], dev: Sequence[Passage]) -> dict[str, float]:
        steps = [step for stage in stages for step in stage]
        self._resume()
        for end in np.cumsum([len(stage) for stage in stages]).tolist():
            if end <= self.done:
                continue
            if self._workers.size > 1:
                share_state(self.optimizer)
            with self._workers.helping(partial(self._help, steps, end)):
                self._lead(steps, end)
            if dev:
                self.scores = dev_scores(self.network, dev)
                self.say("dev: " + ", ".join(f"{k} {100 * v:.1f}" for k, v in self.scores.items()))
            self._save(finished=end == len(steps))
        return self.scores

    @property
    def done(self) -> int:
        return self._workers.taken

    def _help(self, steps: Sequence[Step], end: int) -> None:
        for number in self._workers.take_until(end):
            self._step(steps, number)

    def _lead(self, steps: Sequence[Step], end: int) -> None:
        """Take steps like the others, and also report and save."""
        sizes = [sum(len(passage.layout) for passage in step) for step in steps]
        saved = reported = time.monotonic()
        totals: Counter[str] = Counter()
        words, first = 0, self.done
        for number in self._workers.take_until(end):
            totals.update(self._step(steps, number))
            words += sizes[number]
            now, done = time.monotonic(), self.done
            if now - reported > _REPORT_SECONDS or done == end:
                speed = sum(sizes[first:done]) / (now - reported)
                losses = " ".join(f"{name} {100 * x / words:.1f}" for name, x in totals.items())
                self.say(
                    f"step {done}/{len(steps)}, {speed:.0f} words/s, "
                    f"{sum(sizes[done:]) / speed / 60:.0f} min left; loss: {losses}"
                )
                reported, words, first, totals = now, 0, done, Counter()
            if now - saved > _CHECKPOINT_SECONDS and done < end:
                self._save(finished=False)
                saved = now

    def _step(self, steps: Sequence[Step], number: int) -> dict[str, float]:
        losses = self.objective.losses(steps[number], number)
        self.optimizer.zero_grad()
        total_loss(losses).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.5, foreach=True)
        progress = number / len(steps)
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
        self._workers.taken, self.scores = state["done"], state["scores"]
        self.say(f"resuming after step {self.done}")
