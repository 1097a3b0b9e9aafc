"""One system over one JSON Lines file, in a process of its own. speed.py calls this."""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path


def run_spacy(texts: list[str]) -> None:
    from pipelines.startup import prepare_process

    prepare_process()  # the same start-up settings as ours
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


def run_our_encoder(texts: list[str]) -> None:
    """Prints the seconds inside ONNX Runtime, in the word graph and the link graph together."""
    from coref_transforms.models import load_model
    from schemas.document import Document

    analyser, spent = load_model().analyser, []

    def time_calls(name: str) -> None:
        call = getattr(analyser.encoder, name)

        def timed(*arguments: object) -> object:
            start = time.perf_counter()
            result = call(*arguments)
            spent.append(time.perf_counter() - start)
            return result

        setattr(analyser.encoder, name, timed)

    time_calls("read")
    time_calls("score")
    for text in texts:
        analyser.analyse(Document("", text), "ontonotes")
    print(sum(spent))


if __name__ == "__main__":
    systems = {"spacy": run_spacy, "fcoref": run_fcoref_encoder, "encoder": run_our_encoder}
    lines = Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()
    systems[sys.argv[1]]([json.loads(line)["text"] for line in lines])
