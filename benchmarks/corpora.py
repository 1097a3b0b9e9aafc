"""One model's headline score on each corpus, and what easy-first adds to best-first there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from accuracy import decoded_again
from common import f1, make_parser, print_table
from gender import gap

from coref_transforms import Annotation, load
from coref_transforms.analysis.heads import span_heads
from coref_transforms.decoders import DecoderSettings
from coref_transforms.metrics import Counts, count_annotation, count_document
from coref_transforms.models import load_model
from coref_transforms.resolution import Settings, annotate
from coref_transforms.training.corpora import read_gold


def among_labelled_heads(annotation: Annotation) -> Counts:
    """For a corpus that leaves mentions unmarked: each mention counts as its head word.

    Ours count only where the corpus labels that head. Singletons are dropped.
    """
    analysis, seen = annotation.analysis, set()
    key = []
    for chain in annotation.document.gold.chains:
        heads = span_heads(np.array(chain, np.int32), analysis.heads, analysis.relations).tolist()
        key.append(set(heads) - seen)
        seen.update(heads)
    response = []
    for chain in annotation.chains:
        response.append({mention.head for mention in chain.mentions} & seen)
        seen -= response[-1]
    return count_document(filter(None, key), filter(None, response))


def with_singletons(annotation: Annotation) -> Counts:
    return count_annotation(annotation, singletons="keep")


# The files, the scheme, and how a document is counted. Only OntoGUM, GUM and TNE have a test set.
CORPORA: dict[str, tuple[str, str, Callable[[Annotation], Counts]]] = {
    "ontogum": ("ontogum/{split}", "ontonotes", count_annotation),
    "gum": ("gum/{split}", "gum", count_annotation),
    "litbank": ("litbank/dev", "litbank", with_singletons),
    "craft": ("craft/dev.jsonl.gz", "biomedical", count_annotation),
    "tne": ("tne/{split}.jsonl.gz", "gum", among_labelled_heads),
}


def score(data: Path, name: str, split: str, place: str | None) -> list[object]:
    files, scheme, count = CORPORA[name]
    files, model = files.format(split=split), load_model(place)
    settings = Settings(scheme if scheme in model.schemes else "gum", from_text=name == "craft")
    found = [annotate(each, model, settings) for each in read_gold([str(data / files)])]
    baseline = decoded_again(
        found, model, replace(settings, decoding=DecoderSettings("best-first"))
    )
    return [files, settings.scheme, f1(map(count, found)), f1(map(count, baseline))]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--model")
    parser.add_argument(
        "--split", default="dev", choices=["dev", "test"], help="test is for releases"
    )
    parser.add_argument("--only", nargs="+", default=[*CORPORA, "gap"], choices=[*CORPORA, "gap"])
    arguments = parser.parse_args()
    names = [name for name in CORPORA if name in arguments.only]
    rows = (score(arguments.data, name, arguments.split, arguments.model) for name in names)
    print_table("CoNLL F1", ["corpus", "scheme", "easy-first", "best-first"], rows)
    if "gap" in arguments.only:
        found = gap(load(arguments.model), arguments.data / "gap" / "gap-validation.tsv")
        print_table("GAP validation, F1", list(found), [list(found.values())])


if __name__ == "__main__":
    main()
