"""Writing a model folder. It replaces and removes only what an earlier save put there."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coref_transforms import storage
from coref_transforms.models.description import (
    DESCRIPTION_FILE,
    ENCODER,
    FORMAT_VERSION,
    LEXICONS,
    MODEL_FORMAT,
    WEIGHTS_FILE,
    check_file_name,
    combined_checksum,
    file_checksum,
    parse_description,
    part_checksums,
    part_files,
)
from coref_transforms.models.loading import read_encoder_description
from coref_transforms.models.weights_file import LINEAR_MODELS, WEIGHTS_FORMAT, weights_to_json
from schemas.errors import CorefbeamError
from schemas.weights import Weights

Folder = str | os.PathLike[str]


class _Destination(storage.Folder):
    def checksum(self, name: str) -> str | None:
        data = self.read(name)
        return None if data is None else hashlib.sha256(data).hexdigest()

    def occupied(self, name: str) -> CorefbeamError:
        return CorefbeamError(
            f"cannot save a model in {self.name}: that would replace its {name}, which "
            "`corefbeam train` did not put there. Choose another folder, or give this one as "
            "--model too if its encoder is the one to use"
        )


@dataclass
class _Plan:
    checksums: dict[str, str]  # of the new model's encoder and lexicons
    to_copy: dict[str, Path]
    to_remove: list[str]
    copied: list[str]  # the files that are our copies, after this save


def check_destination(folder: Folder, encoder_folder: Path, lexicon_folder: Path) -> None:
    """Raise what `save_model` would raise about the folder, before time is spent on training."""
    _plan(_Destination(folder), encoder_folder, lexicon_folder)


def save_model(
    folder: Folder,
    weights: Weights,
    encoder_folder: Path,
    lexicon_folder: Path,
    description: Mapping[str, Any],
) -> None:
    """Write a whole model to a folder or URL. The encoder and lexicons may already lie in it.

    `description` gives "training_data", "scores", "licences" and whatever else is worth keeping.
    The format, schemes, feature names, the encoder's own description and checksums are added.
    """
    encoder = read_encoder_description(encoder_folder, str(encoder_folder.parent))
    destination = _Destination(folder)
    plan = _plan(destination, encoder_folder, lexicon_folder)
    encoder_checksum = combined_checksum(part_checksums(plan.checksums, ENCODER))
    weights_data = weights_to_json(dataclasses.replace(weights, encoder_checksum=encoder_checksum))
    derived = {
        "format": MODEL_FORMAT,
        "format_version": FORMAT_VERSION,
        "schemes": list(weights.schemes),
        "feature_set": weights.feature_set,
        "encoder": encoder,
        "checksums": {WEIGHTS_FILE: hashlib.sha256(weights_data).hexdigest(), **plan.checksums},
        "copied_files": plan.copied,
        "feature_names": _feature_names(weights),
    }
    given = {"training_data": [], "scores": {}, "licences": {}, **description}
    description_data = (json.dumps(given | derived, indent=1) + "\n").encode()

    for name, source in plan.to_copy.items():
        destination.write(name, source.read_bytes())
    destination.write(WEIGHTS_FILE, weights_data)
    # Last, so that an interrupted save fails its checksums and never passes for a model.
    destination.write(DESCRIPTION_FILE, description_data)
    destination.remove_all(plan.to_remove)


def _plan(destination: _Destination, encoder_folder: Path, lexicon_folder: Path) -> _Plan:
    if storage.with_retries(destination.filesystem.isfile, destination.root):
        raise CorefbeamError(
            f"cannot save a model in {destination.name}: it is a file. Give a folder"
        )
    sources = part_files(encoder_folder, ENCODER) | part_files(lexicon_folder, LEXICONS)
    checksums = {name: file_checksum(path) for name, path in sources.items()}
    ours = _earlier_copies(destination)
    to_copy = {}
    for name, source in sources.items():
        check_file_name(name, destination.name)
        present = destination.checksum(name)
        if present == checksums[name]:
            continue
        if present is not None and name not in ours:
            raise destination.occupied(name)
        to_copy[name] = source
    return _Plan(
        checksums=checksums,
        to_copy=to_copy,
        to_remove=[name for name in ours if name not in sources],
        copied=[name for name in sources if name in ours or name in to_copy],
    )


def _earlier_copies(destination: _Destination) -> list[str]:
    """The files that an earlier save copied here and that nobody has changed since.

    An encoder that was trained in this folder is not among them: it may be the only copy.
    """
    data = destination.read(DESCRIPTION_FILE)
    if data is None:
        weights_data = destination.read(WEIGHTS_FILE)
        if weights_data is not None and WEIGHTS_FORMAT.encode() not in weights_data:
            raise destination.occupied(WEIGHTS_FILE)
        return []
    if MODEL_FORMAT.encode() not in data:
        raise destination.occupied(DESCRIPTION_FILE)
    earlier = parse_description(data, destination.name)
    copied = earlier.get("copied_files")
    return [
        name
        for name, checksum in earlier["checksums"].items()
        if isinstance(copied, list)
        and name in copied
        and name != WEIGHTS_FILE
        and destination.checksum(name) == checksum
    ]


def _feature_names(weights: Weights) -> dict[str, list[str]]:
    return {
        kind: sorted(
            {name for fitted in weights.schemes.values() for name in getattr(fitted, kind).weights}
        )
        for kind in LINEAR_MODELS
    }
