import json
import shutil

import pytest

from coref_transforms import CorefbeamError, load
from coref_transforms.models import BUNDLED_MODEL, load_model
from schemas.choices import DECODERS
from tests.commands import corefbeam


@pytest.mark.parametrize("features", ["classic", "all"])
def test_a_trained_model_repeats_and_serves_every_decoder(repository, tmp_path, features):
    gold = repository / "examples" / "gold.jsonl"
    (tmp_path / "train.jsonl").write_text(gold.read_text() * 8)
    for name in "ab":
        corefbeam(
            "train",
            tmp_path / "train.jsonl",
            "--dev",
            gold,
            "-o",
            tmp_path / name,
            "--features",
            features,
        )
    weights = (tmp_path / "a" / "weights.json").read_text()
    assert weights == (tmp_path / "b" / "weights.json").read_text()
    assert ("Encoder" in weights) == (features == "all")
    for decoder in DECODERS:
        chains = (
            load(tmp_path / "a", decoder=decoder)
            .resolve("Nora made a kite. She flew it on the hill.")
            .chains
        )
        assert ["Nora", "She"] in [[mention.text for mention in chain.mentions] for chain in chains]


def test_training_needs_gold_chains(examples, tmp_path):
    result = corefbeam("train", examples, "--dev", examples, "-o", tmp_path / "model", status=1)
    assert "no gold chains" in result.stderr and not (tmp_path / "model").exists()


def test_newer_and_damaged_models_are_refused_by_name(tmp_path):
    model = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    (model / "encoder" / "links.onnx").write_bytes(b"other")
    with pytest.raises(CorefbeamError, match="damaged: encoder/links.onnx"):
        load(model).resolve("Text.")
    description = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(description | {"format_version": 99}))
    with pytest.raises(CorefbeamError, match="format version 99"):
        load_model(model)
    description["checksums"]["encoder/../../secret"] = "0" * 64
    (model / "model.json").write_text(json.dumps(description))
    with pytest.raises(CorefbeamError, match="not a file within"):
        load_model(model)


def test_the_bundled_model_is_at_most_40_mb():
    assert sum(path.stat().st_size for path in BUNDLED_MODEL.rglob("*")) <= 40_000_000
