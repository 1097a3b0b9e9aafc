"""Model folders: model.json, weights.json, encoder/ and lexicons/. They hold data only."""

from coref_transforms.models.description import BUNDLED_MODEL, FORMAT_VERSION
from coref_transforms.models.loading import Model, load_model, load_unfitted, model_for
from coref_transforms.models.saving import check_destination, save_model
from coref_transforms.models.weights_file import weights_from_json, weights_to_json

__all__ = [
    "BUNDLED_MODEL",
    "FORMAT_VERSION",
    "Model",
    "check_destination",
    "load_model",
    "load_unfitted",
    "model_for",
    "save_model",
    "weights_from_json",
    "weights_to_json",
]
