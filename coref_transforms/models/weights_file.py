"""weights.json: the linear models as plain JSON."""

from __future__ import annotations

import dataclasses
import json
import sys
from collections.abc import Mapping
from typing import Any

from coref_transforms.models.description import (
    FORMAT_VERSION,
    WEIGHTS_FILE,
    check_format,
    damaged,
    parse_json_object,
)
from schemas.choices import FEATURE_SETS
from schemas.errors import CorefbeamError
from schemas.weights import LinearModel, SchemeWeights, Weights

WEIGHTS_FORMAT = "corefbeam-weights"
LINEAR_MODELS = tuple(
    field.name for field in dataclasses.fields(SchemeWeights) if field.type == "LinearModel"
)
_OPTIONAL: dict[str, Any] = {"edits": {"weights": {}, "tuned": {}}}


def weights_to_json(weights: Weights) -> bytes:
    """The same weights give the same bytes. The model's place is left out: folders move."""
    schemes = {}
    for scheme, fitted in weights.schemes.items():
        entry: dict[str, Any] = {"keeps_singletons": bool(fitted.keeps_singletons)}
        for name in LINEAR_MODELS:
            model: LinearModel = getattr(fitted, name)
            entry[name] = {"weights": _floats(model.weights), "tuned": _floats(model.tuned)}
        schemes[scheme] = entry
    content = {
        "format": WEIGHTS_FORMAT,
        "format_version": FORMAT_VERSION,
        "feature_set": weights.feature_set,
        "encoder_checksum": weights.encoder_checksum,
        "schemes": schemes,
    }
    try:
        return (json.dumps(content, indent=1, allow_nan=False) + "\n").encode()
    except ValueError as error:
        raise CorefbeamError(
            "training gave a weight that is not a finite number, so no model was saved. "
            "Train on more documents"
        ) from error


def weights_from_json(data: bytes, place: str) -> Weights:
    """Read weights.json. `place` names the model in errors."""
    content = parse_json_object(data, place, WEIGHTS_FILE)
    check_format(content, WEIGHTS_FORMAT, place, WEIGHTS_FILE)
    feature_set = content.get("feature_set")
    if feature_set not in FEATURE_SETS:
        raise damaged(place, f"{WEIGHTS_FILE} names the unknown feature set {feature_set!r}")
    schemes = content.get("schemes")
    if not isinstance(schemes, dict) or not schemes:
        raise damaged(place, f"{WEIGHTS_FILE} holds no scheme")
    encoder_checksum = content.get("encoder_checksum")
    if not isinstance(encoder_checksum, str):
        raise damaged(place, f"{WEIGHTS_FILE} does not name its encoder")
    return Weights(
        feature_set=feature_set,
        schemes={name: _scheme_weights(name, entry, place) for name, entry in schemes.items()},
        encoder_checksum=encoder_checksum,
    )


def _floats(numbers: Mapping[str, float]) -> dict[str, float]:
    return {name: float(number) for name, number in numbers.items()}


def _scheme_weights(scheme: str, entry: Any, place: str) -> SchemeWeights:
    if not isinstance(entry, dict) or not isinstance(entry.get("keeps_singletons"), bool):
        raise damaged(place, f"{WEIGHTS_FILE} does not say whether {scheme} keeps singletons")
    models = {}
    for name in LINEAR_MODELS:
        model = entry.get(name, _OPTIONAL.get(name))
        if not isinstance(model, dict) or not all(
            _holds_numbers(model.get(key)) for key in ("weights", "tuned")
        ):
            raise damaged(place, f"{WEIGHTS_FILE} lacks finite {name} weights for {scheme}")
        models[name] = LinearModel(_floats(model["weights"]), _floats(model["tuned"]))
    return SchemeWeights(**models, keeps_singletons=entry["keeps_singletons"])


def _holds_numbers(table: Any) -> bool:
    return isinstance(table, dict) and all(
        type(number) in (int, float) and abs(number) <= sys.float_info.max
        for number in table.values()
    )
