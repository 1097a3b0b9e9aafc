"""The exported encoder under ONNX Runtime: one graph labels a window's words, one scores links."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coref_transforms.analysis.tokenizing import WordSplitter
from coref_transforms.analysis.windows import Longs, Subwords, Window
from schemas.choices import SCHEMES
from schemas.document import Floats
from schemas.errors import CorefbeamError

DESCRIPTION_FILE = "encoder.json"
TOKENIZER_FILE = "tokenizer.json"
WORD_RULES_FILE = "word-rules.json"
WORDS_FILE = "words.onnx"
LINKS_FILE = "links.onnx"
WORD_INPUTS = ("subwords", "hints", "positions", "known_starts", "scheme")
LINK_INPUTS = ("vectors", "later", "earlier", "features")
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
        self._words = _open_graph(folder / WORDS_FILE, threads, gpu)
        self._links = _open_graph(folder / LINKS_FILE, threads, gpu)

    def read(self, window: Window, scheme: str) -> WordLabels:
        """Windows are never batched: int8 scales by what is in the batch, so results would mix."""
        values = window.subwords, window.hints, window.positions, window.known_starts
        inputs = (*values, np.array([SCHEMES.index(scheme)], np.int64))
        return WordLabels(*self._words.run(None, dict(zip(WORD_INPUTS, inputs, strict=True))))

    def score(self, vectors: Floats, later: Longs, earlier: Longs, features: Longs) -> Floats:
        """For pairs of rows of `vectors`, a score under each scheme."""
        inputs = (vectors, *(each.astype(np.int64) for each in (later, earlier, features)))
        return self._links.run(None, dict(zip(LINK_INPUTS, inputs, strict=True)))[0]


def _open_graph(path: Path, threads: int, gpu: bool) -> Any:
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
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every length of window
    # Given bytes, the graph cannot name other files to read.
    return onnxruntime.InferenceSession(
        path.read_bytes(), options, providers=providers, disabled_optimizers=_SLOWER_WHEN_FUSED
    )
