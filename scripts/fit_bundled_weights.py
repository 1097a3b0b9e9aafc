"""Fit the decoders of every scheme on the documents that an encoder's recipe held out.

python scripts/fit_bundled_weights.py recipes/fast.toml --data DATA -o MODEL

MODEL already holds the encoder, from `corefbeam train-encoder`.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from coref_transforms.models import load_unfitted, save_model
from coref_transforms.resolution import Settings
from coref_transforms.training.corpora import analyse_gold
from coref_transforms.training.encoder.corpus import source_documents
from coref_transforms.training.encoder.recipe import read_recipe
from coref_transforms.training.fitting import FitOptions, fit_scheme
from schemas.weights import Weights

LEXICON_LICENCES = {
    "Noun gender and number counts, by Shane Bergsma and Dekang Lin": "CC BY 3.0",
    "First names, by the US Social Security Administration": "US government data",
    "Gendered words, from the ecmonsen/gendered_words project": "CC BY 3.0 US",
    "WordNet 3.0, copyright 2006 by Princeton University": "WordNet 3.0 licence",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    recipe, model = read_recipe(arguments.recipe), load_unfitted(arguments.output)
    dev_documents = {
        scheme: source_documents(arguments.data, pattern, dev)
        for dev in recipe.dev.values()
        for scheme, pattern in dev.chains.items()
    }
    weights, scores = Weights("all", {}), {}
    for source in recipe.sources.values():
        for scheme, pattern in source.chains.items():
            if scheme in weights.schemes or not source.hold_out_every:
                continue
            held_out = source_documents(arguments.data, pattern, source, held_out=True)
            train, dev = (
                analyse_gold(documents, model, Settings(scheme))
                for documents in (held_out, dev_documents[scheme])
            )
            weights.schemes[scheme], found = fit_scheme(train, dev, model.lexicons, FitOptions())
            scores[scheme] = {name: round(score, 4) for name, score in found.items()}
            print(scheme, scores[scheme], flush=True)
    description = {
        "training_data": ["The gold documents that the encoder's recipe holds out"],
        "scores": {"dev, while tuning": scores},
        "licences": LEXICON_LICENCES,
    }
    save_model(arguments.output, weights, model.encoder_folder, model.lexicon_folder, description)


if __name__ == "__main__":
    main()
