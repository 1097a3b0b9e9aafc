"""The two transforms in a pipeline of your own: python examples/beam_pipeline.py GOLD.jsonl"""

import json
import sys
from pathlib import Path

import apache_beam as beam

from coref_transforms import Annotation, Rejection, ResolveCoreference, ScoreCoreference


def describe(result: Annotation | Rejection) -> str:
    if isinstance(result, Rejection):
        return f"rejected: {result.reason}"
    return f"{result.id}: {result.resolved_text}"


def main(path: str) -> None:
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    # Beam's default runner would first download a program. This one is pure Python.
    with beam.Pipeline("FnApiRunner") as pipeline:
        documents = pipeline | beam.Create(map(json.loads, lines))
        results = documents | ResolveCoreference(resolved_text=True)
        _ = results | beam.Map(describe) | "Texts" >> beam.Map(print)
        _ = results | ScoreCoreference() | beam.Map(lambda scores: print("CoNLL", scores["conll"]))


if __name__ == "__main__":
    main(sys.argv[1])
