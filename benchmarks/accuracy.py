"""The model's scores by corpus, decoder and genre; its syntax; and what its confidences mean."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from common import FOLDERS, f1, make_parser, print_table

from coref_transforms.decoders import DecoderSettings
from coref_transforms.display.verdicts import KINDS, VERDICTS, judge_links
from coref_transforms.features.clusters import chains_of
from coref_transforms.features.selection import connected_components
from coref_transforms.metrics import Counts, count_annotation, count_document, scores
from coref_transforms.models import Model, load_model
from coref_transforms.resolution import Settings, annotate, build_annotation, find_mentions
from coref_transforms.training.corpora import read_gold
from schemas.analysis import Parse
from schemas.annotation import Annotation
from schemas.choices import DECODERS


def decoded_again(
    found: Sequence[Annotation], model: Model, settings: Settings
) -> list[Annotation]:
    pairs = ((each.document, each.analysis) for each in found)
    return [
        build_annotation(*pair, find_mentions(*pair, model, settings), model, settings)
        for pair in pairs
    ]


def best_antecedents(annotation: Annotation, singletons: str) -> Counts:
    """The encoder alone: each candidate takes its likeliest antecedent, or none."""
    found = annotation.analysis.candidates
    linked = np.flatnonzero(found.link_scores[:, 0] > 1 - found.link_scores.sum(axis=1))
    labels = connected_components(len(found.heads), found.antecedents[linked, 0], linked)
    chains = [rows for rows in chains_of(labels) if len(rows) > 1 or found.scores[rows[0]] > 0.5]
    spans = [[tuple(found.spans[row].tolist()) for row in rows] for rows in chains]
    return count_document(annotation.document.gold.chains, spans, singletons=singletons)


def syntax_rows(found: Sequence[Annotation], raw: Sequence[Annotation]) -> list[list[object]]:
    hits = defaultdict(list)
    for each in found:
        gold, own = Parse.of_syntax(each.document.tokens.syntax), each.analysis
        hits["tags"].append(gold.tags == own.tags)
        hits["arcs"].append(gold.heads == own.heads)
        hits["labelled arcs"].append((gold.heads == own.heads) & (gold.relations == own.relations))
    starts = [
        {
            (n, a.analysis.offsets[t, 0])
            for n, a in enumerate(side)
            for t in np.unique(a.analysis.sentences, True)[1]
        }
        for side in (found, raw)
    ]
    rows = [[name, 100 * np.concatenate(values).mean()] for name, values in hits.items()]
    return [
        *rows,
        ["sentence starts, F1", 200 * len(starts[0] & starts[1]) / sum(map(len, starts))],
    ]


def confidence_rows(found: Sequence[Annotation], model: Model) -> list[list[object]]:
    links = []
    for each in found:
        right = {v.mention for v in judge_links(each) if v.verdict == "right"}
        links += [
            (m.confidence, (m.start, m.end) in right) for c in each.chains for m in c.mentions[1:]
        ]
    rows = []
    for least in (0.0, 0.5, 0.7, 0.9):
        kept = [is_right for confidence, is_right in links if confidence >= least]
        again = decoded_again(found, model, Settings(min_confidence=least))
        muc = scores(sum(map(count_annotation, again), Counts()))["muc"]
        rows.append(
            [
                str(least),
                len(kept),
                100 * np.mean(kept),
                100 * muc["precision"],
                100 * muc["recall"],
            ]
        )
    return rows


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument(
        "--split", default="dev", choices=["dev", "test"], help="test is for releases"
    )
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    columns: dict[str, list[float]] = {}
    for scheme in filter(FOLDERS.__contains__, model.schemes):
        split, singletons = ("dev", "keep") if scheme == "litbank" else (arguments.split, "drop")
        documents = read_gold([str(arguments.data / FOLDERS[scheme] / split)])
        found = [annotate(each, model, Settings(scheme)) for each in documents]
        raw = [annotate(each, model, Settings(scheme, from_text=True)) for each in documents]
        runs = [
            decoded_again(found, model, Settings(scheme, DecoderSettings(name)))
            for name in DECODERS
        ]
        column = [
            f1(count_annotation(each, singletons=singletons) for each in run)
            for run in (*runs, raw)
        ]
        columns[f"{FOLDERS[scheme]} {split}"] = [
            *column,
            f1(best_antecedents(each, singletons) for each in found),
        ]
        limited = sum("ilp_work_limit" in each.warnings for each in runs[DECODERS.index("ilp")])
        print(f"{scheme}: the ILP reached its limit on {limited} of {len(found)} documents")
        if scheme != "ontonotes":
            continue
        genres = defaultdict(list)
        for each, other in zip(found, raw, strict=True):
            genres[each.document.metadata["genre"]].append((each, other))
        rows = (
            [name, *(f1(map(count_annotation, side)) for side in zip(*own, strict=True))]
            for name, own in sorted(genres.items())
        )
        print_table("OntoGUM by genre", ["genre", "given tokens", "raw text"], rows)
        print_table("Syntax", ["measure", "%"], syntax_rows(found, raw))
        print_table(
            "Confidence",
            ["at least", "links", "% right", "MUC precision", "MUC recall"],
            confidence_rows(found, model),
        )
        errors = Counter((v.kind, v.verdict) for each in found for v in judge_links(each))
        print_table(
            "Links",
            ["mention", *VERDICTS],
            ([kind, *(errors[kind, v] for v in VERDICTS)] for kind in KINDS),
        )
    labels = [*DECODERS, "easy-first, from raw text", "the encoder's best antecedent"]
    print_table("CoNLL F1", ["decoder", *columns], zip(labels, *columns.values(), strict=True))


if __name__ == "__main__":
    main()
