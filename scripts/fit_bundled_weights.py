"""Fit every scheme of a model on the documents that its encoder's recipe held out.

python scripts/fit_bundled_weights.py RECIPE --data DATA --work WORK -o MODEL

MODEL already holds the encoder, from `corefbeam train-encoder`.
"""

from __future__ import annotations

import argparse
import hashlib
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from coref_transforms.features import Lexicons
from coref_transforms.models import Model, load_unfitted, save_model
from coref_transforms.resolution import Settings
from coref_transforms.training.corpora import analyse_gold
from coref_transforms.training.encoder.recipe import read_recipe
from coref_transforms.training.held_out import fit_held_out, gather
from schemas.analysis import Labelled
from schemas.document import Document
from schemas.weights import Weights

LEXICON_LICENCES = {
    "Noun gender and number counts, by Shane Bergsma and Dekang Lin": "CC BY 3.0",
    "First names, by the US Social Security Administration": "US government data",
    "Gendered words, from the ecmonsen/gendered_words project": "CC BY 3.0 US",
    "WordNet 3.0, copyright 2006 by Princeton University": "WordNet 3.0 licence",
}


def analysed(model: Model, work: Path, document: Document, scheme: str) -> Labelled:
    """The encoder takes most of the time, so a second fit finds its results in `work`."""
    key = repr((model.weights.encoder_checksum, scheme, document.text, document.gold))
    path = work / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.pickle"
    if not path.exists():
        (labelled,) = analyse_gold([document], model, Settings(scheme))
        path.with_suffix(".part").write_bytes(pickle.dumps(labelled))
        path.with_suffix(".part").replace(path)
    return pickle.loads(path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="your own folder, for analyses")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--partial-words", type=int, default=35_000, help="from each such source")
    parser.add_argument("--dev-words", type=int, default=35_000, help="for each scheme")
    parser.add_argument("--cores", type=int, default=1)
    arguments = parser.parse_args()
    model = load_unfitted(arguments.output, threads=arguments.cores)
    arguments.work.mkdir(parents=True, exist_ok=True)
    held_out = gather(
        read_recipe(arguments.recipe),
        arguments.data,
        model.schemes,
        partial(analysed, model, arguments.work),
        arguments.partial_words,
        arguments.dev_words,
    )
    counts = [f"{len(own)} under {scheme}" for scheme, own in held_out.train.items()]
    counts.append(f"{len(held_out.partial)} with partial chains")
    summary = f"Documents that the encoder has not seen: {', '.join(counts)}"
    print(summary, flush=True)
    weights, scores = Weights("all", {}), {}
    fit = partial(fit_held_out, held_out, Lexicons(model.lexicon_folder))
    with ProcessPoolExecutor(arguments.cores, get_context("spawn")) as pool:
        for scheme, (own, found) in zip(model.schemes, pool.map(fit, model.schemes), strict=True):
            weights.schemes[scheme] = own
            scores[scheme] = {name: round(score, 4) for name, score in found.items()}
            print(scheme, scores[scheme], flush=True)
    description = {
        "training_data": [summary, *held_out.credits],
        "scores": {"dev, while tuning": scores},
        "licences": held_out.credits | LEXICON_LICENCES,
    }
    save_model(arguments.output, weights, model.encoder_folder, model.lexicon_folder, description)


if __name__ == "__main__":
    main()
