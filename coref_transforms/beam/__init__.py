"""The Beam layer: thin transforms around functions that know nothing of Beam."""

from coref_transforms.beam.public import ResolveCoreference, ScoreCoreference
from coref_transforms.beam.shards import ProcessShards

__all__ = ["ProcessShards", "ResolveCoreference", "ScoreCoreference"]
