"""Reading and writing the file formats."""

from coref_transforms.formats.conll_writer import format_conll
from coref_transforms.formats.conllu_writer import format_conllu
from coref_transforms.formats.inputs import Skipped
from coref_transforms.formats.reading import read_documents, read_inputs
from coref_transforms.formats.records import ReadOptions
from coref_transforms.formats.warnings import describe_warnings

__all__ = [
    "ReadOptions",
    "Skipped",
    "describe_warnings",
    "format_conll",
    "format_conllu",
    "read_documents",
    "read_inputs",
]
