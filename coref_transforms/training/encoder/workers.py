"""Several processes that take numbered steps in turn, without waiting for each other.

On a CPU this scales better than threads do, and a slow process holds up no other. In training, they
update one network in shared memory. The order of the updates is left to chance, so two such runs
differ as two seeds would (Niu et al., 2011).
"""

from __future__ import annotations

import multiprocessing
import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch

from schemas.errors import CorefbeamError


class Workers:
    def __init__(self, size: int) -> None:
        self.size = size
        self._taken = multiprocessing.Value("q", 0)
        self._leader = os.getpid()

    @property
    def taken(self) -> int:
        """The number of steps that are done or in hand."""
        return self._taken.value

    @taken.setter
    def taken(self, count: int) -> None:
        self._taken.value = count

    def take_until(self, end: int) -> Iterator[int]:
        """The numbers of the steps that fall to this process. It stops if its leader is killed."""
        while self._leader in (os.getpid(), os.getppid()):
            with self._taken.get_lock():
                number = self.taken
                self.taken = min(number + 1, end)
            if number >= end:
                return
            yield number

    @contextmanager
    def helping(self, work: Callable[[], None]) -> Iterator[None]:
        """Run `work` in the other processes, and wait for them at the end."""
        if self.size == 1:
            yield
            return
        context = multiprocessing.get_context("fork")
        others = [context.Process(target=_reseeded, args=(work,)) for _ in range(self.size - 1)]
        try:
            for process in others:
                process.start()
            yield
            for process in others:
                process.join()
        finally:
            for process in filter(context.Process.is_alive, others):
                process.kill()
        if any(process.exitcode for process in others):
            raise CorefbeamError("a training process died. Repeat the command with fewer --workers")


def share_state(optimizer: torch.optim.Optimizer) -> None:
    """The optimizer makes its state at a parameter's first step, so all take an empty one."""
    parameters = [each for group in optimizer.param_groups for each in group["params"]]
    optimizer.zero_grad()
    for group in optimizer.param_groups:
        group["lr"] = 0.0
    for parameter in parameters:
        if parameter not in optimizer.state:
            parameter.grad = torch.zeros_like(parameter)
    optimizer.step()
    for parameter in parameters:
        for tensor in (parameter, *optimizer.state[parameter].values()):
            tensor.share_memory_()


def _reseeded(work: Callable[[], None]) -> None:
    torch.manual_seed(random.getrandbits(63))
    work()
