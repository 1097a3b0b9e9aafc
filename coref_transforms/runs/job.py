"""What the workers of a job that writes a folder are told. The weights travel apart from it."""

from __future__ import annotations

import dataclasses
import time
import uuid
from dataclasses import dataclass, field

from coref_transforms.archive import Stamp
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.runs.summary import Scoring
from coref_transforms.storage import name_of

BUNDLED = "bundled"
_SHAPE_THE_ANALYSIS = ("scheme", "given_syntax", "gold_mentions", "from_text")


def new_token() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Run:
    """One command. It submits another job whenever a local worker dies."""

    id: str = field(default_factory=new_token)
    started: float = field(default_factory=time.time)
    planning_seconds: float = 0.0
    local_workers: int = 0
    inputs: str | None = None  # a hash of the inputs' versions, where all have one


@dataclass(frozen=True)
class Job:
    output: str
    format: str
    stamp: Stamp
    scoring: Scoring = Scoring()
    append: bool = False
    overwrite: bool = False
    verify: bool = False
    archive: str | None = None  # the one that is being rescored
    run: Run = field(default_factory=Run)
    token: str = field(default_factory=new_token)

    @property
    def model(self) -> str:
        return self.stamp.model.get("checksum", "")[:16]


def stamp_of(model: Model, settings: Settings) -> Stamp:
    settings = dataclasses.replace(settings, scheme=model.choose_scheme(settings.scheme))
    described = {
        "name": name_of(model.weights.model_place or BUNDLED),
        "checksum": model.checksum,
        "feature_set": model.weights.feature_set,
    }
    return Stamp(model.weights.encoder_checksum, described, dataclasses.asdict(settings))


def can_reuse(stored: Stamp, wanted: Stamp) -> bool:
    """Whether an archive's analysis is the one that a job would make."""
    same = all(stored.settings.get(name) == wanted.settings[name] for name in _SHAPE_THE_ANALYSIS)
    return same and stored.encoder_checksum == wanted.encoder_checksum
