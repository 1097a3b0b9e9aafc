"""Fitting everything that one scheme needs, from analysed documents with gold chains."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from coref_transforms.decoders import DecoderSettings, Scorers, decode
from coref_transforms.decoders.confidence import chain_links
from coref_transforms.decoders.feature_sets import FEATURE_SET
from coref_transforms.decoders.scoring import select_pairs
from coref_transforms.features import Lexicons, MentionTable
from coref_transforms.features.pairs import Pairs
from coref_transforms.mentions import detect_mentions, given_mentions
from coref_transforms.training.corpora import marks_singletons
from coref_transforms.training.detector import fit_detector
from coref_transforms.training.edit_confidence import fit_edit_confidence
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

_DIGITS = 5
_TRUST_IN_ALL = 3  # how much harder a scheme's weights are drawn to those from all documents


@dataclass(frozen=True)
class FitOptions:
    feature_set: str = "all"
    learner: str | None = None  # by default the feature set's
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
    *,
    background: Sequence[Labelled] = (),
    partial: Sequence[Labelled] = (),
    for_edits: Sequence[Labelled] = (),
) -> tuple[SchemeWeights, dict[str, float]]:
    """The weights, and each decoder's score on dev.

    The encoder should have seen none of the documents. Those of `background` may follow other
    schemes, or be labelled by a model; those of `partial` mark only some mentions.
    The confidence of edits is calibrated on `for_edits`, or else on `train`.
    """
    if not any(len(chain) > 1 for _, chains in train for chain in chains):
        raise CorefbeamError(
            "the training documents have no chain of two mentions. Give a corpus with gold chains"
        )
    say("fitting the mention detector")
    detector = fit_detector(train, dev, feature_set=options.feature_set, seed=options.seed)
    keeps_singletons = marks_singletons(chains for _, chains in train)
    empty = LinearModel({})
    weights = SchemeWeights(detector, empty, empty, empty, empty, keeps_singletons)
    train_set, dev_set, others, partly = (
        make_examples(part, weights, lexicons, options.gold_mentions)
        for part in (train, dev, background, partial)
    )
    fitter = _Fitter(weights, train_set, dev_set, options)
    say("fitting the pair model")
    fitter.fit_pair_model(others)
    say("fitting the pairwise and easy-first decoders")
    fitter.fit_join_models(others + [Example.by_heads(each.table, each.gold) for each in partly])
    fitter.fit_confidence()
    edits = fit_edit_confidence(for_edits or train, fitter.weights, options.feature_set, lexicons)
    return dataclasses.replace(fitter.weights, edits=edits), fitter.scores


class _Fitter:
    def __init__(
        self, weights: SchemeWeights, train: list[Example], dev: list[Example], options: FitOptions
    ) -> None:
        self.weights, self.train, self.dev, self.options = weights, train, dev, options
        self.set = FEATURE_SET[options.feature_set]
        self.random = np.random.default_rng(options.seed)
        self.scores: dict[str, float] = {}

    @property
    def scorers(self) -> Scorers:
        return Scorers(self.weights, self.options.feature_set)

    def pairs(self, examples: list[Example], closed: bool = False) -> list[Pairs]:
        feature_set = self.options.feature_set
        return [select_pairs(each.table, feature_set, closed=closed) for each in examples]

    def episodes(self, examples: list[Example]) -> list[Episode]:
        maxent, zones = self.scorers.maxent, self.set.with_zones
        return [
            Episode.begin(
                each, pairs, self.set.join_features(pairs, maxent, zones), self.set.joining
            )
            for each, pairs in zip(examples, self.pairs(examples), strict=True)
        ]

    def fit_pair_model(self, background: list[Example]) -> None:
        options, train = self.options, self.train + background
        instances = Instances.collect(
            train, self.pairs(train, closed=True), self.set.local, options.instances, options.seed
        )
        dev_pairs = self.pairs(self.dev, closed=True)
        model = instances.fit(self.set.by_context, expected=self.set.expected)
        self._set("maxent", LinearModel(calibrated(model, self.dev, dev_pairs).to_weights()))
        scorers = self.scorers
        scores = [scorers.maxent.scores(pairs) for pairs in dev_pairs]
        facts = [scorers.facts(each.table) for each in self.dev]
        for name, (threshold, score) in tune_pair_model(self.dev, dev_pairs, scores, facts).items():
            self.weights.maxent.tuned[name], self.scores[name] = threshold, score

    def fit_join_models(self, background: list[Example]) -> None:
        settings, episodes = self.options.perceptron, self.episodes(self.train)
        learner = Perceptron(
            self.set.joining, self.set.by_context, settings.rate, self.set.expected
        )
        pairwise_pass(learner, episodes, self.random)
        after_one_pass = learner.average()
        for _ in range(settings.iterations - 1):
            pairwise_pass(learner, episodes, self.random)
        self._set("pairwise", learner.model())
        dev_pairs = self.pairs(self.dev)
        halt, self.scores["pairwise"] = tune_pairwise(self.dev, dev_pairs, self.scorers)
        self.weights.pairwise.tuned["Halt"] = halt

        if (self.options.learner or self.set.learner) == "perceptron":
            learner.restart_average()
            learner.restart_from(after_one_pass)
            for _ in range(settings.iterations):
                on_policy_pass(learner, episodes, settings, self.random)
            self._set("easy_first", learner.model())
        else:
            self._set("easy_first", self._imitate(episodes, self.episodes(background)))
        scorers = self.scorers
        halt, self.scores["easy-first"] = tune_halt(
            self.dev, dev_pairs, scorers, scorers.easy_first
        )
        self.weights.easy_first.tuned["Halt"] = halt

    def _imitate(self, own: list[Episode], background: list[Episode]) -> LinearModel:
        """All the documents give the weights that the scheme's own then adjust."""
        names, expected, penalty = self.set.joining, self.set.expected, self.set.penalty
        start = expected
        if background:
            start = fit_by_imitation(own + background, names, start, expected, penalty).weights
            penalty *= _TRUST_IN_ALL
        return fit_by_imitation(own, names, start, expected, penalty)

    def fit_confidence(self) -> None:
        scorers, settings = self.scorers, DecoderSettings()
        train_links, dev_links = (
            [chain_links(each.table, decode(each.table, scorers, settings).chains) for each in part]
            for part in (self.train, self.dev)
        )
        model = Instances.collect(self.train, train_links, self.set.local).fit(False, penalty=3.0)
        self._set("confidence", LinearModel(calibrated(model, self.dev, dev_links).to_weights()))

    def _set(self, name: str, model: LinearModel) -> None:
        self.weights = dataclasses.replace(self.weights, **{name: _rounded(model)})  # type: ignore


def _rounded(model: LinearModel) -> LinearModel:
    return LinearModel({name: round(w, _DIGITS) for name, w in model.weights.items()}, model.tuned)
