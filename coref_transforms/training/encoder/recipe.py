"""A recipe: the TOML file that says what an encoder is trained on, and how."""

from __future__ import annotations

import dataclasses
import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    with_config,
)

from coref_transforms.analysis.encoder import DESCRIPTION_FILE
from coref_transforms.analysis.windows import STRETCH
from coref_transforms.models import Model, load_model
from coref_transforms.models.description import ACCURATE, ENCODER
from schemas.analysis import ENTITY_TYPES
from schemas.errors import CorefbeamError

# In a layer, light subwords are updated like the rest, only read by the rest, or left out.
LightRole = Literal["updated", "read", "absent"]
# With "definite", an indefinite, apposed, modifying or predicated mention may have no antecedent.
PartialLinks = Literal["none", "definite", "all"]
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass
class Source:
    """A corpus. Paths are globs, relative to the data folder."""

    chains: dict[str, str] = field(default_factory=dict)  # by scheme; the same documents in each
    partial_chains: str = ""  # chains that leave mentions unmarked; they teach links alone
    files: str = ""  # text, with or without syntax
    gap: str = ""  # a table in the format of the GAP corpus
    stories: int = 0  # accepted for older recipes; it gives no passages
    leave_out: list[str] = field(default_factory=list)  # patterns of file names
    hold_out_every: int = 0  # keep each nth document back, to fit the decoders on
    most_words: int = 0  # take a sample of this size
    passage_words: PositiveInt = 1600  # the link loss grows with its square
    as_transcripts: bool = False  # only the dialogues, with "Name:" before each turn
    taught: bool = True  # by the teacher, if the recipe has one
    description: str = ""
    licence: str = ""


@dataclass
class Scheme:
    """How a scheme learns from labels that were not made for it."""

    taught_weight: float = 1.0  # what a teacher's labels count for, beside gold ones
    partial_links: PartialLinks = "none"  # which links of `partial_chains` it takes


@dataclass
class Shape:
    """All that is needed to build the network again."""

    base: str  # a Hugging Face name or folder
    schemes: list[str] = field(default_factory=list)  # by default, those that the sources name
    entity_types: list[str] = field(default_factory=list)  # the corpora's own, beyond ENTITY_TYPES
    layers: int = 0  # use only the lowest so many; 0 uses all
    frozen_layers: int = 0  # their output is computed once and kept on disk
    adapter_rank: int = 0  # train low-rank changes to the other layers; 0 trains them whole
    light_subwords: list[LightRole] = field(default_factory=list)  # one for each layer
    window: PositiveInt = 256  # subwords
    exported_window: int = 0  # a shorter one is faster; 0 keeps `window`
    overlap: int = 0
    subwords_per_word: PositiveInt = 5
    link_width: PositiveInt = 128
    antecedents: PositiveInt = 16  # scored for each anchor in training
    exported_antecedents: PositiveInt = 8  # once the rough scores are good, more only add time
    dropout: Share = 0.1

    @property
    def type_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*ENTITY_TYPES, *self.entity_types]))


@with_config(ConfigDict(extra="forbid", strict=True))
@dataclass
class Recipe:
    shape: Shape
    sources: dict[str, Source]
    stages: list[dict[str, NonNegativeFloat]]  # passes over each source, shuffled together
    dev: dict[str, Source] = field(default_factory=dict)
    schemes: dict[str, Scheme] = field(default_factory=dict)
    learning_rate: float = 3e-4
    head_learning_rate: float = 1e-3
    words_per_step: PositiveInt = 700
    lower_cased: Share = 0.0  # the share of passages that are shown so
    genders_swapped: Share = 0.0
    start_from: str = ""  # a recipe, a model folder or "accurate", whose network this continues
    heads_kept: Share = 1.0  # the shares of that network that survive pruning
    neurons_kept: Share = 1.0
    teacher: str = ""  # the same, for a network that labels whatever a passage lacks
    seed: int = 0


_RECIPE = TypeAdapter(Recipe)


def exported_settings(model: Model) -> dict[str, Any]:
    settings = json.loads((model.folder / ENCODER / DESCRIPTION_FILE).read_bytes())
    if "shape" not in settings:
        raise CorefbeamError(
            f"the encoder at {model.place} was exported without the weights that further training "
            "needs. Start from the model `accurate`, or export this one again with `train-encoder`"
        )
    return settings


def find_origin(path: Path, name: str) -> Path | Model:
    """What a recipe's `start_from` or `teacher` names: another recipe, or a finished model."""
    beside = path.parent / name
    if beside.is_dir():
        return load_model(beside)
    return load_model(name) if name == ACCURATE else beside


def read_recipe(path: Path, descendants: tuple[Path, ...] = ()) -> Recipe:
    """A recipe has the sources of the one that it starts from, with whatever it changes."""
    if path.resolve() in descendants:
        raise CorefbeamError(f"{path} depends on itself. Correct its `start_from` or `teacher`")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CorefbeamError(
            f"{path}: cannot read the recipe ({error}). See recipes/ for examples"
        ) from error
    recipe = _validate({"sources": {}} | content, path)
    related = {
        key: _as_recipe(find_origin(path, name), (*descendants, path.resolve()))
        for key in ("start_from", "teacher")
        if (name := getattr(recipe, key))
    }
    for group in ("sources", "dev", "schemes"):
        tables = dict(getattr(related.get("start_from"), group, {}))
        for name, own in getattr(recipe, group).items():
            changes = {setting: getattr(own, setting) for setting in content[group][name]}
            tables[name] = dataclasses.replace(tables.get(name, own), **changes)
        setattr(recipe, group, tables)
    inherited = [name for other in related.values() for name in other.shape.schemes]
    named = [name for source in recipe.sources.values() for name in source.chains]
    recipe.shape.schemes = list(dict.fromkeys([*recipe.shape.schemes, *inherited, *named]))
    _check(recipe, path)
    return recipe


def _as_recipe(origin: Path | Model, descendants: tuple[Path, ...]) -> Recipe:
    if isinstance(origin, Model):
        return Recipe(Shape(**exported_settings(origin)["shape"]), {}, [])
    return read_recipe(origin, descendants)


def _check(recipe: Recipe, path: Path) -> None:
    for name in {name for stage in recipe.stages for name in stage} - set(recipe.sources):
        raise CorefbeamError(f"{path}: a stage names {name!r}. Add a [sources.{name}] table")
    used = {*recipe.schemes, *(name for source in recipe.dev.values() for name in source.chains)}
    for name in used - set(recipe.shape.schemes):
        raise CorefbeamError(f"{path}: no source has the scheme {name!r}. Add it to one's `chains`")
    if (
        max(recipe.shape.window, recipe.shape.exported_window) * STRETCH + recipe.shape.overlap
        > 1000
    ):
        raise CorefbeamError(f"{path}: [shape] window and overlap are too long. Use 768 or less")


def _validate(content: dict[str, Any], path: Path) -> Recipe:
    try:
        return _RECIPE.validate_json(json.dumps(content, default=str))
    except ValidationError as error:
        first = error.errors()[0]
        *tables, name = map(str, first["loc"])
        where = f"[{'.'.join(tables)}]" if tables else "the top level"
        if first["type"] == "unexpected_keyword_argument":
            problem = f"unknown setting {name!r} in {where}"
        else:
            problem = f"{name!r} in {where} is {first['input']!r:.40}: {first['msg']}"
            problem = f"{where} lacks {name!r}" if first["type"] == "missing" else problem
        raise CorefbeamError(f"{path}: {problem}. See docs/training.md for the settings") from error
