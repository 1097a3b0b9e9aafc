"""Training a model's weights on a corpus with gold chains."""

from __future__ import annotations

from collections.abc import Sequence

from coref_transforms.formats import ReadOptions
from coref_transforms.models import Model, check_destination, save_model
from coref_transforms.resolution import Settings
from coref_transforms.training.corpora import analyse_gold, read_gold
from coref_transforms.training.fitting import FitOptions, fit_scheme
from pipelines.console import plural, say
from schemas.weights import Weights


def train(
    train_places: Sequence[str],
    dev_places: Sequence[str],
    output: str,
    model: Model,
    settings: Settings,
    options: FitOptions,
    read_options: ReadOptions,
) -> dict[str, float]:
    """`model` gives the encoder and lexicons. Return each decoder's CoNLL F1 on dev."""
    scheme = model.choose_scheme(settings.scheme)
    check_destination(output, model.encoder_folder, model.lexicon_folder)
    corpora = [read_gold(places, read_options, say) for places in (train_places, dev_places)]
    say(f"analysing {plural(sum(map(len, corpora)), 'document')}")
    train_set, dev_set = (analyse_gold(corpus, model, settings) for corpus in corpora)
    fitted, scores = fit_scheme(train_set, dev_set, model.lexicons, options, say)
    description = {
        "training_data": [f"{plural(len(train_set), 'document')} with gold chains"],
        "scores": {"dev, while tuning": {scheme: {k: round(v, 4) for k, v in scores.items()}}},
        "licences": model.description.get("licences", {}),
    }
    weights = Weights(options.feature_set, {scheme: fitted})
    save_model(output, weights, model.encoder_folder, model.lexicon_folder, description)
    return scores
