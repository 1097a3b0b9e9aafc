"""Tables 2 and 3 of Stoyanov and Eisner (2012), with `classic` features, on OntoGUM and LitBank."""

from __future__ import annotations

import time
from collections.abc import Sequence

from common import analysed, f1, make_parser, print_table

from coref_transforms.decoders import Scorers
from coref_transforms.decoders.dispatch import closure, initial_scores, run_easy_first
from coref_transforms.decoders.linking import aggressive_merge
from coref_transforms.decoders.scoring import select_pairs
from coref_transforms.metrics import METRICS, Counts, permutation_test
from coref_transforms.models import load_unfitted
from coref_transforms.training.examples import Example
from coref_transforms.training.fitting import FitOptions, fit_scheme, make_examples
from coref_transforms.training.tuning import tune_halt

SHOWN = ("b_cubed_all", "b_cubed", "muc", "conll")


def three_systems(
    dev: Sequence[Example], test: Sequence[Example], scorers: Scorers
) -> dict[str, list[Counts]]:
    dev_pairs = [select_pairs(each.table, "classic") for each in dev]
    pairwise, easy_first = scorers.pairwise, scorers.easy_first
    halt, _ = tune_halt(dev, dev_pairs, scorers, pairwise)
    systems: dict[str, list[Counts]] = {}
    for example in test:
        pairs = select_pairs(example.table, "classic")
        links = aggressive_merge(pairs, initial_scores(pairs, scorers, pairwise), pairwise.halt)
        results = {
            "pairwise": closure(pairs, links),
            "easy-first, pairwise weights": run_easy_first(pairs, scorers, pairwise, halt)[
                0
            ].clusters.chains(),
            "easy-first, own training": run_easy_first(pairs, scorers, easy_first, easy_first.halt)[
                0
            ].clusters.chains(),
        }
        singletons = "drop" if example.singleton_threshold is None else "keep"
        for name, chains in results.items():
            systems.setdefault(name, []).append(example.count(chains, singletons, METRICS))
    return systems


def links_kept(examples: Sequence[Example]) -> float:
    """The share of gold chains' links that the selected pairs can still make."""
    kept = wanted = 0
    for example in examples:
        pairs = select_pairs(example.table, "classic")
        kept += len(example.table) - len(closure(pairs, example.labels(pairs).nonzero()[0]))
        wanted += sum(len(chain) - 1 for chain in example.gold)
    return 100 * kept / wanted


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "test"], help="of OntoGUM")
    parser.add_argument("--schemes", nargs="+", default=["ontonotes", "litbank"])
    parser.add_argument("--every", type=int, default=1, help="train on each nth document")
    arguments = parser.parse_args()
    model = load_unfitted()
    for scheme in arguments.schemes:
        train = analysed(arguments.data, model, scheme, "train", arguments.every)
        dev = test = analysed(arguments.data, model, scheme, "dev")
        if scheme == "litbank":  # it has no test split here, so some of train tunes the thresholds
            train, dev = [each for n, each in enumerate(train) if n % 5], train[::5]
        elif arguments.split == "test":
            test = analysed(arguments.data, model, scheme, "test")
        for gold_mentions in (False, True):
            start = time.process_time()
            weights, _ = fit_scheme(
                train, dev, model.lexicons, FitOptions("classic", gold_mentions=gold_mentions)
            )
            seconds = time.process_time() - start
            sets = [
                make_examples(part, weights, model.lexicons, gold_mentions) for part in (dev, test)
            ]
            systems = three_systems(*sets, Scorers(weights, "classic"))
            rows = [
                [name, *(f1(counts, metric) for metric in SHOWN)]
                + [
                    f"{permutation_test(systems['pairwise'], counts, metric).p_value:.4f}"
                    for metric in ("b_cubed", "muc")
                ]
                for name, counts in systems.items()
            ]
            kind = "gold" if gold_mentions else "predicted"
            title = f"{scheme}, {kind} mentions, {len(train)} documents fitted in {seconds:.0f} s"
            print_table(title, ["system", *SHOWN, "p, B-cubed", "p, MUC"], rows)
        print(f"\nThe windows keep {links_kept(sets[1]):.1f}% of the gold links.")


if __name__ == "__main__":
    main()
