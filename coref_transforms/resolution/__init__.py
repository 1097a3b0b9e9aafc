"""The steps from a document to its annotation, which the pipeline and the API share."""

from coref_transforms.resolution.settings import Settings
from coref_transforms.resolution.steps import analyse, annotate, build_annotation, find_mentions

__all__ = ["Settings", "analyse", "annotate", "build_annotation", "find_mentions"]
