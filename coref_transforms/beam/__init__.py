"""The Beam layer: thin transforms around functions that know nothing of Beam."""

from coref_transforms.beam.linking import LinkEntities
from coref_transforms.beam.reading import ReadArchive, ReadDocuments
from coref_transforms.beam.resolving import ResolveCoreference
from coref_transforms.beam.scoring import ScoreCoreference
from coref_transforms.beam.writing import WriteAnnotations

__all__ = [
    "LinkEntities",
    "ReadArchive",
    "ReadDocuments",
    "ResolveCoreference",
    "ScoreCoreference",
    "WriteAnnotations",
]
