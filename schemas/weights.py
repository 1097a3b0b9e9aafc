"""The linear models of the detector and the decoders: the pipeline's side input."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class LinearModel:
    """A weight for each named feature, and the numbers tuned beside them, such as a threshold."""

    weights: dict[str, float]
    tuned: dict[str, float] = field(default_factory=dict)


@dataclass
class SchemeWeights:
    """Everything fitted for one annotation scheme."""

    detector: LinearModel  # maximum entropy, over candidate mentions
    pairwise: LinearModel  # averaged perceptron, over pairs
    easy_first: LinearModel  # over joins
    maxent: LinearModel  # calibrated pair probabilities, for the ILP and its baselines
    confidence: LinearModel  # that a mention's link is right
    keeps_singletons: bool
    # That a rewritten pronoun gets the right name. Older models have none.
    edits: LinearModel = field(default_factory=lambda: LinearModel({}))


@dataclass
class Weights:
    """A model's weights. They name their encoder, which each worker loads for itself."""

    feature_set: str  # "classic" or "all"
    schemes: dict[str, SchemeWeights]  # the first is the default
    model_place: str | None = None  # the model's folder or URL; None for the bundled one
    encoder_checksum: str = ""
