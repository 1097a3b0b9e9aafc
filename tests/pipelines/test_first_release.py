"""Scripts that were written for release 0.1.0 keep working."""

import json

import pytest

from pipelines.arguments import make_parser
from tests.commands import FIXTURES, report, write_corpus

READING = "--input-format jsonl --text-field a --id-field b --encoding utf-8"
MODEL = "--model m --scheme gum --given-syntax --gpu"
DECODING = (
    "--decoder ilp --min-confidence 0.5 --window pronoun=5 --ilp-strategy loose-2 "
    "--ilp-threshold 0.4 --ilp-work-limit 2"
)
SCORING = "--singletons keep --match head --group-by genre"
RUNNING = f"{MODEL} {DECODING} {SCORING} --workers 2 --shard-words 9"
OUTPUT = "-o o --format conll --resolved-text --resolve-descriptions --overwrite --max-rejected 1"


@pytest.mark.parametrize(
    "line",
    [
        f"annotate a b {OUTPUT} {READING} {RUNNING}",
        f"rescore a {OUTPUT} {RUNNING} --max-drift 0.1 --max-loss 0.1",
        f"evaluate a b {READING} {RUNNING} --gold-mentions --from-text --json",
        f"score a b c {READING} {SCORING} --json",
        f"train a --dev b -o o {READING} {MODEL} --features all --learner imitation "
        "--instances soon --metric muc --iterations 2 --seed 1",
        "train-encoder a -o o --data d --work w",
        f"show a b {READING} {MODEL} {DECODING} --html h --limit 1 --id a --id b",
    ],
    ids=lambda line: line.split()[0],
)
def test_its_flags_are_taken(line):
    assert make_parser().parse_known_args(line.split())[1] == []


def fields(values, prefix=""):
    for name, value in values.items():
        yield prefix + name
        if isinstance(value, dict) and name != "chain_types":
            yield from fields(value, f"{prefix}{name}.")


def test_a_report_has_all_its_fields(command, tmp_path):
    earlier = json.loads((FIXTURES / "folders-v1" / "parquet" / "report.json").read_text())
    command("annotate", write_corpus(tmp_path / "a.jsonl", 4), "-o", tmp_path / "out")
    assert set(fields(earlier)) <= set(fields(report(tmp_path / "out")))
