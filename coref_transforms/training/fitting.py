"""Fitting everything that one scheme needs, from analysed documents with gold chains."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from coref_transforms.decoders import DecoderSettings, Scorers, decode
from coref_transforms.decoders.confidence import chain_links
from coref_transforms.decoders.dispatch import run_easy_first
from coref_transforms.decoders.scoring import JoinModel, pair_support, select_pairs
from coref_transforms.features import Lexicons, MentionTable
from coref_transforms.features.joins import JoinFeatures
from coref_transforms.features.local import FEATURES_OF_SET
from coref_transforms.features.pairs import Pairs
from coref_transforms.mentions import detect_mentions, given_mentions
from coref_transforms.training.detector import fit_detector
from coref_transforms.training.examples import Example
from coref_transforms.training.imitation import fit_by_imitation
from coref_transforms.training.pair_model import Instances, calibrated
from coref_transforms.training.perceptron import (
    Episode,
    Perceptron,
    PerceptronSettings,
    on_policy_pass,
    pairwise_pass,
)
from coref_transforms.training.tuning import tune_halt, tune_pair_model, tune_pairwise
from schemas.analysis import Labelled
from schemas.choices import INSTANCE_METHODS
from schemas.errors import CorefbeamError
from schemas.weights import LinearModel, SchemeWeights

# Short training documents seldom hold these cases, but one mistake in them ruins a novel or an
# interview. So the `all` weights are held to these bounds, on a scale like that of log odds.
_AT_MOST = {
    "PersonNameConflict": -4.0,
    "EstablishedNamesDiffer": -8.0,
    "SpeakerConflict": -8.0,
    "Coarguments": -2.0,
    "HeAndShe": -4.0,
}
_AT_LEAST = {"SameSpeaker": 4.0, "SamePersonName": 1.0, "IAntes": 3.0, "FrequentName": 8.0}
_SPREAD = 3.0
_SINGLETON_SHARE = 0.05  # a corpus with more chains of one mention than this marks singletons
_DIGITS = 5
_ENOUGH_DOCUMENTS = 150
_MOST_ORDERS = 6


@dataclass(frozen=True)
class FitOptions:
    feature_set: str = "all"
    learner: str | None = None  # by default the perceptron for classic, and the best on dev for all
    instances: str = INSTANCE_METHODS[0]
    perceptron: PerceptronSettings = field(default_factory=PerceptronSettings)
    gold_mentions: bool = False
    seed: int = 0


def make_examples(
    documents: Sequence[Labelled], weights: SchemeWeights, lexicons: Lexicons, gold_mentions: bool
) -> list[Example]:
    least = weights.detector.tuned["singleton_threshold"] if weights.keeps_singletons else None
    examples = []
    for analysis, chains in documents:
        if gold_mentions:
            mentions = given_mentions(analysis, (span for chain in chains for span in chain))
        else:
            mentions = detect_mentions(analysis, weights.detector)
        examples.append(Example(MentionTable(analysis, mentions, lexicons), chains, least))
    return examples


def fit_scheme(
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    lexicons: Lexicons,
    options: FitOptions,
    say: Callable[[str], None] = lambda _: None,
) -> tuple[SchemeWeights, dict[str, float]]:
    """The weights, and each decoder's score on dev."""
    sizes = np.array([len(chain) for _, chains in train for chain in chains])
    if not (sizes > 1).any():
        raise CorefbeamError(
            "the training documents have no chain of two mentions. Give a corpus with gold chains"
        )
    say("fitting the mention detector")
    detector = fit_detector(train, dev, feature_set=options.feature_set, seed=options.seed)
    keeps_singletons = bool((sizes == 1).mean() > _SINGLETON_SHARE)
    empty = LinearModel({})
    weights = SchemeWeights(detector, empty, empty, empty, empty, keeps_singletons)
    train_set, dev_set = (
        make_examples(part, weights, lexicons, options.gold_mentions) for part in (train, dev)
    )
    fitter = _Fitter(weights, train_set, dev_set, options)
    say("fitting the pair model")
    fitter.fit_pair_model()
    say("fitting the pairwise and easy-first decoders")
    fitter.fit_join_models()
    fitter.fit_confidence()
    return fitter.weights, fitter.scores


class _Fitter:
    def __init__(
        self, weights: SchemeWeights, train: list[Example], dev: list[Example], options: FitOptions
    ) -> None:
        self.weights, self.train, self.dev, self.options = weights, train, dev, options
        self.features = FEATURES_OF_SET[options.feature_set]
        self.is_classic = options.feature_set == "classic"
        self.scores: dict[str, float] = {}

    @property
    def scorers(self) -> Scorers:
        return Scorers(self.weights, self.options.feature_set)

    def pairs(self, examples: list[Example], closed: bool = False) -> list[Pairs]:
        feature_set = self.options.feature_set
        return [select_pairs(each.table, feature_set, closed=closed) for each in examples]

    def fit_pair_model(self) -> None:
        options, selected = self.options, self.pairs(self.train, closed=True)
        instances = Instances.collect(
            self.train, selected, self.features, options.instances, options.seed
        )
        dev_pairs = self.pairs(self.dev, closed=True)
        model = calibrated(instances.fit(self.is_classic), self.dev, dev_pairs)
        self._set("maxent", LinearModel(model.to_weights()))
        maxent = self.scorers.maxent
        scores = [maxent.scores(pairs) for pairs in dev_pairs]
        for name, (threshold, score) in tune_pair_model(self.dev, dev_pairs, scores).items():
            self.weights.maxent.tuned[name], self.scores[name] = threshold, score

    def fit_join_models(self) -> None:
        options, settings = self.options, self.options.perceptron
        maxent = self.scorers.maxent
        episodes = []
        for example, pairs in zip(self.train, self.pairs(self.train), strict=True):
            support = pair_support(pairs, options.feature_set, maxent)
            features = JoinFeatures(pairs, support, with_zones=self.is_classic)
            episodes.append(Episode.begin(example, pairs, features, self.features))
        random = np.random.default_rng(options.seed)
        learner = Perceptron(self.features, self.is_classic, settings.rate)
        pairwise_pass(learner, episodes, random)
        after_one_pass = learner.average()
        for _ in range(settings.iterations - 1):
            pairwise_pass(learner, episodes, random)
        self._set("pairwise", learner.model())
        dev_pairs = self.pairs(self.dev)
        halt, self.scores["pairwise"] = tune_pairwise(self.dev, dev_pairs, self.scorers)
        self.weights.pairwise.tuned["Halt"] = halt

        trained = {}
        if options.learner != "imitation":
            learner.restart_average()
            for _ in range(self._orders()):
                learner.restart_from(after_one_pass)
                for _ in range(settings.iterations):
                    on_policy_pass(learner, episodes, settings, random)
            trained["perceptron"] = _rounded(learner.model())
        if options.learner == "imitation" or not (options.learner or self.is_classic):
            model = fit_by_imitation(episodes, self.features, maxent, settings.metric)
            trained["imitation"] = _rounded(model)
        if not self.is_classic:
            trained = {name: self._bounded(model, dev_pairs) for name, model in trained.items()}
        for name, model in trained.items():
            halt, score = tune_halt(self.dev, dev_pairs, self.scorers, JoinModel.of(model))
            model.tuned["Halt"], self.scores[f"easy-first by {name}"] = halt, score
        best = max(trained, key=lambda name: self.scores[f"easy-first by {name}"])
        self._set("easy_first", trained[best])
        self.scores["easy-first"] = self.scores[f"easy-first by {best}"]

    def _orders(self) -> int:
        """On few documents, their order alone moves the score by half a point. So several
        runs are averaged, except for the paper's own system."""
        wanted = _ENOUGH_DOCUMENTS // len(self.train)
        return 1 if self.is_classic else min(max(wanted, 1), _MOST_ORDERS)

    def _bounded(self, model: LinearModel, selected: Sequence[Pairs]) -> LinearModel:
        """Each learner has a scale of its own, so the scores are first given a common spread."""
        scorers, compiled = self.scorers, JoinModel.of(model)
        runs = (run_easy_first(pairs, scorers, compiled, -np.inf)[1] for pairs in selected)
        spread = float(np.std([0.0, *(step.score for steps in runs for step in steps)]))
        weights = {name: w * _SPREAD / (spread or 1) for name, w in model.weights.items()}
        weights |= {name: min(weights[name], most) for name, most in _AT_MOST.items()}
        weights |= {name: max(weights[name], least) for name, least in _AT_LEAST.items()}
        return _rounded(LinearModel(weights))

    def fit_confidence(self) -> None:
        scorers, settings = self.scorers, DecoderSettings()
        train_links, dev_links = (
            [chain_links(each.table, decode(each.table, scorers, settings).chains) for each in part]
            for part in (self.train, self.dev)
        )
        model = Instances.collect(self.train, train_links, self.features).fit(False, penalty=3.0)
        self._set("confidence", LinearModel(calibrated(model, self.dev, dev_links).to_weights()))

    def _set(self, name: str, model: LinearModel) -> None:
        self.weights = dataclasses.replace(self.weights, **{name: _rounded(model)})  # type: ignore


def _rounded(model: LinearModel) -> LinearModel:
    return LinearModel({name: round(w, _DIGITS) for name, w in model.weights.items()}, model.tuned)
