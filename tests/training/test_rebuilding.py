"""scripts/rebuild_model.sh from end to end: the real recipes, on scraps of data and tiny bases."""

import gzip
import json
import os
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from coref_transforms.models import load_model
from tests.training.recipes import write_base

WORDNET = Path("/usr/share/wordnet")
BASES = {"FacebookAI/roberta-base": 10, "sentence-transformers/all-MiniLM-L6-v2": 6}
GUM = {"train/*_bio_*": 7, "train/*_conversation_*": 2, "dev/*_news_*": 2}
SENTENCES = {
    **{f"{corpus}/{files}": count for corpus in ("gum", "ontogum") for files, count in GUM.items()},
    "litbank/train/*": 7,
    "litbank/dev/*": 1,
    "ewt/*.conllu": 1,
}
MORE = "encyclopedia-long encyclopedia-short government non-fiction science speeches".split()
RECORDS = {
    "tne/train.jsonl.gz": 16,
    "craft/train.jsonl.gz": 11,
    "craft/dev.jsonl.gz": 2,
    "text/onestop.jsonl": 1,
    **{f"text/more/{name}.jsonl.gz": 1 for name in MORE},
}
CHARACTERS = 400


def scraps_of(data, folder):
    def write(path, text):
        target = folder / path.relative_to(data)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())

    for pattern, count in SENTENCES.items():
        for path in sorted(data.glob(pattern))[:count]:
            sentences = path.read_text("utf-8").split("\n\n")[:3]
            write(path, "\n\n".join([*sentences, "#end document\n" * (path.suffix == ".conll")]))
    for name, count in RECORDS.items():
        with (gzip.open if name.endswith(".gz") else open)(data / name, "rb") as lines:
            records = [opening(json.loads(line)) for line in islice(lines, count)]
        write(data / name, "".join(f"{json.dumps(record)}\n" for record in records))
    for pattern, count in (("gap/gap-development.tsv", 3), ("text/books/*.txt", 40)):
        path = min(data.glob(pattern))
        write(path, "".join(path.read_text("utf-8").splitlines(keepends=True)[:count]))
    for name in ("first-names.tsv", "gendered-words/gendered_words.json"):
        write(data / "lexicons" / name, (data / "lexicons" / name).read_text("utf-8"))
    write(data / "lexicons" / "bergsma-lin" / "counts.gz", "king\t900 5 5 5\n")


def opening(record):
    chains = [
        [mention for mention in chain["mentions"] if mention["end"] < CHARACTERS]
        for chain in record.pop("chains", [])
    ]
    gold = {"chains": [{"mentions": each} for each in chains if each]} if chains else {}
    return record | gold | {"text": record["text"][:CHARACTERS]}


def test_both_models_are_rebuilt(make_runner, repository, shared_data, tmp_path):
    if not WORDNET.is_dir():
        pytest.skip(f"WordNet is not in {WORDNET}")
    scraps_of(shared_data, tmp_path / "data")
    (tmp_path / "recipes").mkdir()
    for path in (repository / "recipes").glob("*.toml"):
        text = re.sub(r"(?m)^    \{ .*", one_pass_each, path.read_text())
        for name, layers in BASES.items():
            text = text.replace(name, str(write_base(tmp_path / f"base{layers}", layers=layers)))
        (tmp_path / "recipes" / path.name).write_text(text)
    settings = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "RECIPES": "recipes",
        "MODELS": "models",
        "OMP_NUM_THREADS": "1",
    }
    command = [repository / "scripts" / "rebuild_model.sh", "data", WORDNET, "work"]
    result = subprocess.run(
        command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    for name in ("accurate", "english"):
        model = load_model(tmp_path / "models" / name)
        assert model.schemes == ("ontonotes", "gum", "litbank", "biomedical")
    assert model.analyser and model.lexicons
    assert not list((tmp_path / "models").rglob("matrices.bin"))


def one_pass_each(stage):
    return re.sub(r"[\d.]+", "1", stage[0])
