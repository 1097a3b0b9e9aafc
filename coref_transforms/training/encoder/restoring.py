"""A trainable network from an exported encoder, with any further schemes and entity types."""

from __future__ import annotations

from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor

from coref_transforms.analysis.encoder import TRAINED_FILE
from coref_transforms.models import Model
from coref_transforms.training.encoder.network import Network
from coref_transforms.training.encoder.pruning import prune_to_fit
from coref_transforms.training.encoder.recipe import Shape, exported_settings
from schemas.analysis import TAGS


def restore(
    model: Model, shape: Shape | None = None, like: str | None = None, cache: Path | None = None
) -> Network:
    """A scheme of `shape` that the model lacks starts as a copy of `like`, or else of its first."""
    old = Shape(**exported_settings(model)["shape"])
    state = load_file(model.whole_encoder() / TRAINED_FILE)
    network = Network(shape or old, cache)
    prune_to_fit(network.body.transformer, state, "body.transformer")
    network.load_state_dict(state | _outputs(state, old, network.shape, like), strict=False)
    return network


def _outputs(
    state: dict[str, Tensor], old: Shape, new: Shape, like: str | None
) -> dict[str, Tensor]:
    """The weights that have a row for each scheme or entity type."""
    origins = (name if name in old.schemes else like or old.schemes[0] for name in new.schemes)
    schemes = list(map(old.schemes.index, origins))
    types = [old.type_names.index(name) if name in old.type_names else 0 for name in new.type_names]
    first_type = 1 + len(TAGS)
    first_scheme = first_type + len(old.type_names)
    projected = [
        *range(first_type),
        *(first_type + row for row in types),
        *(first_scheme + row for row in schemes),
        *range(first_scheme + len(old.schemes), len(state["heads.project.bias"])),
    ]
    rows = {
        "heads.project.": projected,
        "heads.scheme_": schemes,
        "scorer.output.": schemes,
        "scorer.alone.": schemes + [len(old.schemes) + row for row in schemes],
    }
    return {
        name: tensor[chosen]
        for prefix, chosen in rows.items()
        for name, tensor in state.items()
        if name.startswith(prefix)
    }
