"""One system over one JSON Lines file, in a process of its own. speed.py calls this."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # spaCy's own environment may lack corefbeam

from pipelines.startup import HiddenPackages, prepare_process  # noqa: E402


def run_spacy(texts: list[str]) -> None:
    prepare_process()  # the same start-up settings as ours
    sys.meta_path.insert(0, HiddenPackages("torch"))  # spaCy would take seconds to import it
    import spacy

    for _ in spacy.load("en_core_web_sm").pipe(texts, batch_size=16):
        pass


def run_fcoref_encoder(texts: list[str]) -> None:
    """Prints the seconds of the encoder alone, a lower bound on that system's cost."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    name = "distilbert/distilroberta-base"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    windows = tokenizer(texts, truncation=True, max_length=512, return_overflowing_tokens=True)
    start = time.perf_counter()
    with torch.inference_mode():
        for ids in windows["input_ids"]:
            model(torch.tensor([ids]))
    print(time.perf_counter() - start)


def run_corefbeam(arguments: list[str]) -> None:
    """The command itself. Prints its seconds inside ONNX Runtime, in both graphs together."""
    prepare_process()
    from coref_transforms.analysis.encoder import Encoder
    from pipelines.cli import run

    spent = []

    def timed(call: Callable) -> Callable:
        def timed_call(*values: object) -> object:
            start = time.perf_counter()
            result = call(*values)
            spent.append(time.perf_counter() - start)
            return result

        return timed_call

    Encoder.read, Encoder.score = timed(Encoder.read), timed(Encoder.score)
    if status := run(arguments):
        raise SystemExit(status)
    print(sum(spent))


if __name__ == "__main__":
    if sys.argv[1] == "corefbeam":
        run_corefbeam(sys.argv[2:])
    else:
        lines = Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()
        systems = {"spacy": run_spacy, "fcoref": run_fcoref_encoder}
        systems[sys.argv[1]]([json.loads(line)["text"] for line in lines])
