import ast
import json
import operator

import pytest

from pipelines.cli import run
from tests.commands import corefbeam, parts, report


@pytest.fixture(scope="module")
def gold(repository):
    return repository / "examples" / "gold.jsonl"


@pytest.fixture
def score(capsys):
    def score(*arguments, status=0):
        assert run(["score", *map(str, arguments), "--json"]) == status
        captured = capsys.readouterr()
        return captured.err if status else json.loads(captured.out)

    return score


def arithmetic(node):
    if isinstance(node, ast.Constant):
        return node.value
    operators = {ast.Add: operator.add, ast.Mult: operator.mul, ast.Div: operator.truediv}
    return operators[type(node.op)](arithmetic(node.left), arithmetic(node.right))


def test_all_cases_of_the_reference_scorer(shared_data, score):
    folder = shared_data / "scorer-cases"
    cases = json.loads((folder / "conll.json").read_text())
    assert len(cases) == 36
    for name, case in cases.items():
        files = folder / case["key_file"], folder / case["response_file"]
        found = score(*files, "--singletons", "keep", "--input-format", "conll")
        for metric, figures in case["expected_metrics"].items():
            wanted = [arithmetic(ast.parse(str(each), mode="eval").body) for each in figures]
            assert list(found[metric].values()) == pytest.approx(wanted, abs=1e-4), (name, metric)


def test_evaluate_annotate_and_score_agree_in_every_format(gold, tmp_path, score):
    evaluated = json.loads(corefbeam("evaluate", gold, "--json", "--group-by", "genre").stdout)
    assert set(evaluated.pop("groups")) == {"news", "story"} and evaluated["conll"]["f1"] > 0.6
    corefbeam("annotate", gold, "-o", tmp_path / "parquet")
    assert report(tmp_path / "parquet")["metrics"] == score(gold, tmp_path / "parquet") == evaluated
    for format in ("conll", "conllu", "jsonl"):
        corefbeam("rescore", tmp_path / "parquet", "-o", tmp_path / format, "--format", format)
        assert score(gold, tmp_path / format, "--input-format", "jsonl") == evaluated
    assert score(gold, parts(tmp_path / "parquet")[0]) == evaluated
    assert score(tmp_path / "conllu", tmp_path / "parquet", "--match", "head")["conll"]["f1"] == 1


def test_gold_mentions_and_raw_text_can_be_evaluated(gold):
    assert (
        json.loads(corefbeam("evaluate", gold, "--json", "--gold-mentions").stdout)["mentions"][
            "precision"
        ]
        == 1
    )
    assert (
        json.loads(corefbeam("evaluate", gold, "--json", "--from-text").stdout)["conll"]["f1"] > 0.4
    )


def test_evaluate_needs_gold(examples):
    assert "no gold chains" in corefbeam("evaluate", examples, status=1).stderr


def test_mismatches_are_explained_and_never_scored(gold, tmp_path, score):
    response = tmp_path / "response.jsonl"
    response.write_text(gold.read_text().split("\n", 1)[1])
    assert "lacks 1 document, such as 'kite'" in score(gold, response, status=1)
    response.write_text(gold.read_text().replace('"hill"', '"big", "hill"'))
    assert "the words differ" in score(gold, response, status=1)


def test_a_few_respelled_words_get_a_warning(gold, tmp_path):
    (tmp_path / "a.jsonl").write_text(gold.read_text().replace("flew", "sold"))
    result = corefbeam("score", gold, tmp_path / "a.jsonl")
    assert "the words differ" in result.stderr and "100.00" in result.stdout


def test_a_second_response_is_tested_and_predictions_are_preferred(gold, tmp_path, score):
    response = tmp_path / "response.jsonl"
    response.write_text(
        gold.read_text().replace('"clusters"', '"predicted_clusters": [], "clusters"')
    )
    test = score(gold, gold, response)["permutation_test"]["conll"]
    assert (test["difference"], test["p_value"]) == (-1, 0.25)


def test_a_response_without_chains_is_no_silent_zero(gold, tmp_path, score):
    (tmp_path / "a.jsonl").write_text(gold.read_text().replace('"clusters"', '"predictions"'))
    assert "words but no chains" in score(gold, tmp_path / "a.jsonl", status=1)
