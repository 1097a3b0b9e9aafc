"""The exported encoder under ONNX Runtime: one graph labels a window's words, one scores links."""

from __future__ import annotations

import json
import os
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coref_transforms.analysis.tokenizing import WordSplitter
from coref_transforms.analysis.windows import Longs, Subwords, Window
from schemas.analysis import ENTITY_TYPES
from schemas.choices import SCHEMES
from schemas.document import Floats
from schemas.errors import CorefbeamError

DESCRIPTION_FILE = "encoder.json"
TOKENIZER_FILE = "tokenizer.json"
WORD_RULES_FILE = "word-rules.json"
WORDS_FILE = "words.onnx"
LINKS_FILE = "links.onnx"
TRAINED_FILE = "trained.safetensors"  # what further training starts from
MATRICES_FILE = "matrices.bin"  # with adapters: the word graph's large matrices, ...
ASSEMBLY_FILE = "assembly.safetensors"  # ... and how to make them from the base encoder
WORD_INPUTS = ("subwords", "hints", "positions", "known_starts", "scheme")
LINK_INPUTS = ("vectors", "later", "earlier", "features")
LEAST_MENTION = 0.03  # a word that is less likely to anchor a mention gets no edges
_SLOWER_WHEN_FUSED = ["SkipLayerNormFusion"]  # its CPU kernel takes four times as long


class WordLabels(NamedTuple):
    """One row a word. Positions count from the start of the window."""

    starts: np.ndarray  # it starts a sentence
    tags: np.ndarray
    heads: np.ndarray  # a root points at itself
    relations: np.ndarray
    types: np.ndarray
    mentions: np.ndarray  # the probability that it anchors a mention
    edges: np.ndarray  # (words, 2) the first and last words of that mention
    edge_scores: np.ndarray  # the probability of both
    vectors: np.ndarray  # for the link graph


class Encoder:
    def __init__(self, folder: Path, threads: int = 1, gpu: bool = False) -> None:
        from tokenizers import Tokenizer

        self.settings: dict[str, Any] = json.loads((folder / DESCRIPTION_FILE).read_bytes())
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self.subwords = Subwords(tokenizer, self.settings["subwords_per_word"])
        self.splitter = WordSplitter(json.loads((folder / WORD_RULES_FILE).read_bytes()))
        # An encoder of format 1 has an output for each of SCHEMES, and names no entity types.
        self._schemes = self.settings["schemes"] if "entity_types" in self.settings else SCHEMES
        self.type_names = tuple(self.settings.get("entity_types", ENTITY_TYPES))
        matrices = (folder / MATRICES_FILE).read_bytes() if "base_file" in self.settings else None
        self._words = open_graph((folder / WORDS_FILE).read_bytes(), threads, gpu, matrices)
        self._links = open_graph((folder / LINKS_FILE).read_bytes(), threads, gpu)

    def read(self, window: Window, scheme: str) -> WordLabels:
        """Windows are never batched: int8 scales by what is in the batch, so results would mix."""
        return WordLabels(*self._words.run(None, word_inputs(window, self._schemes.index(scheme))))

    def score(
        self, vectors: Floats, later: Longs, earlier: Longs, features: Longs, scheme: str
    ) -> Floats:
        """A score for each pair of rows of `vectors`."""
        inputs = (vectors, *(each.astype(np.int64) for each in (later, earlier, features)))
        scores = self._links.run(None, dict(zip(LINK_INPUTS, inputs, strict=True)))[0]
        return scores[:, self._schemes.index(scheme)]


def word_inputs(window: Window, scheme: int) -> dict[str, np.ndarray]:
    values = window.subwords, window.hints, window.positions, window.known_starts
    return dict(zip(WORD_INPUTS, (*values, np.array([scheme], np.int64)), strict=True))


def open_graph(
    graph: bytes, threads: int = 1, gpu: bool = False, matrices: bytes | None = None
) -> Any:
    """Given bytes, a graph cannot name other files to read."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    providers = ["CPUExecutionProvider"]
    if gpu:
        if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
            raise CorefbeamError(
                "a GPU was asked for, but this ONNX Runtime has none. Install onnxruntime-gpu in "
                "place of onnxruntime, or run without the GPU"
            )
        providers.insert(0, "CUDAExecutionProvider")
        graph = _for_gpu(graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every length of window
    if matrices:
        options.add_external_initializers_from_files_in_memory(
            [MATRICES_FILE], [np.frombuffer(matrices, np.uint8)], [len(matrices)]
        )
    return onnxruntime.InferenceSession(
        graph, options, providers=providers, disabled_optimizers=_SLOWER_WHEN_FUSED
    )


def _for_gpu(graph: bytes) -> bytes:
    try:
        from coref_transforms.analysis.float_graph import as_float_graph
    except ImportError:
        warnings.warn(
            "most of the encoder stays on the CPU: install onnx to run it all on the GPU",
            stacklevel=2,
        )
        return graph
    return as_float_graph(graph)
