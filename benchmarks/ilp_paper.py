"""Tables 1 to 5 of Li, Wang and Qi (2011), `classic` on OntoGUM, and the ILP's speed."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from common import analysed, f1, make_parser, print_table
from pair_corpus import Corpus

from coref_transforms.decoders import DecoderSettings
from coref_transforms.decoders.dispatch import pose_ilp
from coref_transforms.decoders.ilp import solve
from coref_transforms.decoders.ilp.plain import solve_plainly
from coref_transforms.decoders.linking import LINKERS
from coref_transforms.features.local import (
    CLASSIC,
    DETECTOR,
    SOON,
    LocalModel,
    column_names,
    feature_matrix,
)
from coref_transforms.mentions import detect_mentions, given_mentions
from coref_transforms.metrics import Counts
from coref_transforms.models import load_unfitted
from coref_transforms.training.detector import RECIPES, DetectorExamples, tune_detector
from coref_transforms.training.pair_model import Instances, calibrated
from coref_transforms.training.selection import select_forward
from coref_transforms.training.tuning import tune_ilp, tune_linker
from schemas.analysis import Labelled
from schemas.choices import INSTANCE_METHODS
from schemas.weights import LinearModel

SHOWN = ("muc", "b_cubed", "ceaf_m", "ceaf_e", "blanc", "conll")
WITHOUT_DETECTOR = [name for name in CLASSIC if name not in DETECTOR]


def figures(counts: list[Counts]) -> list[float]:
    return [f1(counts, metric) for metric in SHOWN]


def ratio_table(examples: DetectorExamples, dev: Sequence[Labelled]) -> LinearModel:
    """Returns the detector of the last ratio, which uses every negative example."""
    rows = []
    for ratio in (0.2, 0.4, 0.6, 0.8, 1.0):
        detector = examples.fit(ratio=ratio)
        found = [
            set(map(tuple, detect_mentions(own, detector, threshold=0.5).spans.tolist()))
            for own, _ in dev
        ]
        gold = [{span for chain in chains for span in chain} for _, chains in dev]
        hits, sizes = (
            sum(len(a & b) for a, b in zip(found, gold, strict=True)),
            [sum(map(len, s)) for s in (gold, found)],
        )
        rows.append([ratio, 100 * hits / sizes[0], 100 * hits / sizes[1], 200 * hits / sum(sizes)])
    print_table(
        "Table 1: the share of negative examples", ["ratio", "recall", "precision", "F1"], rows
    )
    print("Highest gain ratios:", ", ".join(list(examples.gain_ratios())[:10]))
    return tune_detector(detector, dev, RECIPES["classic"])


def baseline_table(train: Corpus, dev: Corpus, most_features: int) -> None:
    matrices = [feature_matrix(pairs, WITHOUT_DETECTOR) for pairs in dev.pairs]
    rows = [
        [method, *row]
        for method in INSTANCE_METHODS
        for row in baseline_rows(
            Instances.collect(train.examples, train.pairs, WITHOUT_DETECTOR, method),
            dev,
            matrices,
            most_features,
        )
    ]
    print_table(
        "Table 2: the nine baselines", ["instances", "clusterer", *SHOWN, "features added"], rows
    )


def baseline_rows(
    instances: Instances, dev: Corpus, matrices: list[np.ndarray], most_features: int
) -> Iterator[list[object]]:
    """Features are chosen on a sample of the instances, and then fitted on them all."""
    names, sample, known = column_names(WITHOUT_DETECTOR), instances.sample(12_000), {}

    def odds(source: Instances, features: list[str]) -> list[np.ndarray]:
        model = source.only(features).fit(by_context=False)
        columns = [names.index(name) for name in model.columns]
        return [matrix[:, columns] @ model.weights[0] for matrix in matrices]

    def evaluate(linker: str, features: list[str]) -> float:
        if len(features) > len(SOON) + most_features:
            return 0.0
        if (key := frozenset(features)) not in known:
            known[key] = odds(sample, features)
        return f1(dev.linked(known[key], linker, metrics=["conll"]))

    for linker in LINKERS:
        chosen, _ = select_forward(SOON, WITHOUT_DETECTOR, partial(evaluate, linker), shortlist=4)
        counts = dev.linked(odds(instances, chosen), linker)
        yield [linker, *figures(counts), " ".join(chosen[len(SOON) :])]


def threshold_table(dev: Corpus, odds: list[np.ndarray]) -> None:
    settings = [DecoderSettings(ilp_strategy="full", ilp_threshold=0)]
    settings += [
        DecoderSettings(ilp_strategy=s, ilp_threshold=t)
        for t in (0.02, 0.06, 0.1)
        for s in ("loose-1", "loose-2")
    ]
    runs = ((each, *dev.solved(odds, each)) for each in settings)
    rows = (
        [str(s.ilp_threshold), s.ilp_strategy, *figures(counts), f"{seconds:.2f}"]
        for s, counts, seconds in runs
    )
    print_table(
        "Table 3: threshold and strategy", ["threshold", "strategy", *SHOWN, "seconds"], rows
    )


def speed_table(dev: Corpus, odds: list[np.ndarray], documents: int) -> None:
    rows = []
    small = [
        (pairs, own) for pairs, own in zip(dev.pairs, odds, strict=True) if len(pairs.table) < 150
    ]
    for pairs, own in sorted(small, key=lambda each: len(each[0].table))[:documents]:
        problem = pose_ilp(pairs, own, DecoderSettings())
        start = time.process_time()
        fast = solve(problem, np.arange(problem.count), 10)
        middle = time.process_time()
        plain = solve_plainly(problem, work_limit=10)
        seconds = middle - start, time.process_time() - middle
        same = (
            problem.value(fast.linked) == problem.value(plain.linked) if plain.proven else "stopped"
        )
        rows.append(
            [
                problem.count,
                f"{seconds[0]:.4f}",
                seconds[1],
                round(seconds[1] / seconds[0]),
                str(same),
            ]
        )
    print_table(
        "Against all triangles", ["mentions", "ours, s", "plain, s", "ratio", "same optimum"], rows
    )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "test"], help="for Table 5")
    parser.add_argument("--every", type=int, default=1, help="train on each nth document")
    parser.add_argument("--most-features", type=int, default=99, help="that selection may add")
    parser.add_argument("--plain", type=int, default=2, help="documents to solve plainly")
    arguments = parser.parse_args()
    model = load_unfitted()
    train = analysed(arguments.data, model, "ontonotes", "train", arguments.every)
    splits = {
        name: analysed(arguments.data, model, "ontonotes", name)
        for name in dict.fromkeys(["dev", arguments.split])
    }
    detector = ratio_table(DetectorExamples(train, RECIPES["classic"]), splits["dev"])

    def system(
        find: Callable, features: Sequence[str]
    ) -> tuple[Corpus, dict[str, Corpus], LocalModel]:
        own = Corpus.of(train, model.lexicons, find)
        others = {name: Corpus.of(part, model.lexicons, find) for name, part in splits.items()}
        fitted = Instances.collect(own.examples, own.pairs, features).fit(by_context=True)
        return own, others, calibrated(fitted, others["dev"].examples, others["dev"].pairs)

    def detected(threshold: float | None) -> Callable:
        return lambda analysis, _: detect_mentions(analysis, detector, threshold=threshold)

    rows = []
    for label, threshold, features in (
        ("feature", 0.0, CLASSIC),
        ("cascade", 0.5, WITHOUT_DETECTOR),
        ("both", None, CLASSIC),
    ):
        own, others, fitted = system(detected(threshold), features)
        dev, odds = others["dev"], others["dev"].odds(fitted)
        best, _ = tune_linker(dev.examples, dev.pairs, odds, LINKERS["best-first"])
        rows.append([f"{label}, best-first", *figures(dev.linked(odds, "best-first", best))])
    shift, _ = tune_ilp(dev.examples, dev.pairs, odds, DecoderSettings())
    odds = [each - shift for each in odds]
    rows.append(["both, ILP", *figures(dev.solved(odds, DecoderSettings())[0])])
    baseline_table(own, dev, arguments.most_features)
    threshold_table(dev, odds)
    print_table("Table 4: uses of the detector", ["system", *SHOWN], rows)

    given = system(
        lambda own, gold: given_mentions(own, (span for chain in gold for span in chain)), CLASSIC
    )
    rows = [
        [
            split,
            label,
            *figures(part.solved([each - shift for each in part.odds(fit)], DecoderSettings())[0]),
        ]
        for label, parts, fit in (("predicted", others, fitted), ("gold", *given[1:]))
        for split, part in parts.items()
    ]
    print_table("Table 5: the ILP", ["split", "mentions", *SHOWN], rows)
    speed_table(dev, odds, arguments.plain)


if __name__ == "__main__":
    main()
