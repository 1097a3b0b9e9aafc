"""The choices that a user can make about decoding."""

from __future__ import annotations

from dataclasses import dataclass

from coref_transforms.features import PairWindows
from coref_transforms.names import Aliases
from schemas.choices import DECODERS, ILP_STRATEGIES
from schemas.errors import UsageError


@dataclass(frozen=True)
class DecoderSettings:
    decoder: str = "easy-first"
    windows: PairWindows | None = None  # by default the paper's, or the encoder's choice of pairs
    ilp_strategy: str = "full"
    ilp_threshold: float = 0.06  # of the loose strategies
    ilp_work_limit: float = 5.0  # for each 1,000 mentions or part of that; a unit is about a second
    explain: bool = False  # give each join, with its strongest features
    aliases: Aliases | None = None  # the user's, which every decoder obeys
    keep_names: bool = False  # give a name that occurs only once a chain, under any scheme

    def __post_init__(self) -> None:
        if isinstance(self.aliases, dict):  # as an archive's stamp holds them
            object.__setattr__(self, "aliases", Aliases(**self.aliases))
        for name, value, choices in (
            ("decoder", self.decoder, DECODERS),
            ("ILP strategy", self.ilp_strategy, ILP_STRATEGIES),
        ):
            if value not in choices:
                raise UsageError(f"there is no {name} {value!r}. Choose from: {', '.join(choices)}")
        if not 0 <= self.ilp_threshold <= 1:
            raise UsageError(f"the ILP threshold is {self.ilp_threshold}: give one from 0 to 1")
        if not 0 <= self.ilp_work_limit < float("inf"):
            raise UsageError(f"the ILP work limit is {self.ilp_work_limit}: give 0 or more")
