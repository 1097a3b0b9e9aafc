"""The whole road from recipes to an exported encoder, on a tiny transformer made here."""

import json

import numpy as np
import pytest

from coref_transforms.analysis import Analyser
from coref_transforms.formats import read_documents
from coref_transforms.models import BUNDLED_MODEL
from coref_transforms.training.encoder.corpus import load_passages
from coref_transforms.training.encoder.recipe import Source, read_recipe
from coref_transforms.training.encoder.transcripts import as_transcript
from schemas.analysis import Parse
from schemas.errors import CorefbeamError

SHAPE = """
[shape]
base = "{base}"
link_width = 16
{more}
[sources.gold]
chains = {{ ontonotes = "gold.jsonl" }}
[sources.text]
files = "documents/*.txt"
[dev.gold]
chains = {{ ontonotes = "gold.jsonl" }}
"""


@pytest.fixture
def workshop(tmp_path, repository):
    for name in ("torch", "transformers", "onnx"):
        pytest.importorskip(name, reason="the train extra is not installed")
    import torch

    from coref_transforms.training.encoder.run import Workshop

    torch.set_num_threads(1)
    return Workshop(repository / "examples", tmp_path / "work", [].append, "cpu")


def write_recipe(folder, name, head, kind="bert", more=""):
    import transformers

    base = folder / kind
    if not base.exists():
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
        config = transformers.AutoConfig.for_model(kind, intermediate_size=128, **sizes)
        transformers.AutoModel.from_config(config).save_pretrained(base)
        tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(BUNDLED_MODEL / "encoder" / "tokenizer.json")
        )
        tokenizer.save_pretrained(base)
    (folder / name).write_text(head + SHAPE.format(base=base, more=more))
    return folder / name


def test_a_pruned_student_learns_and_its_export_matches_it(workshop, tmp_path, repository):
    from coref_transforms.training.encoder.lessons import predict

    write_recipe(tmp_path, "teacher.toml", "stages = [{ gold = 3 }]", more="frozen_layers = 1")
    write_recipe(tmp_path, "first.toml", "stages = [{ gold = 2 }]")
    head = """start_from = "first.toml"\nteacher = "teacher.toml"
        neurons_kept = 0.5\nheads_kept = 0.5
        genders_swapped = 0.2\nlower_cased = 0.2\nhead_learning_rate = 0.01\nlearning_rate = 0.003
        stages = [{ gold = 1, text = 1 }, { gold = 120 }]"""
    student = write_recipe(tmp_path, "student.toml", head)
    assert workshop.train_and_export(student, tmp_path / "encoder")["ontonotes"] > 0.5

    network, _ = workshop.train(student)
    passage = load_passages(Source(files="documents/bakery.txt"), repository / "examples")[0]
    analyser = Analyser(tmp_path / "encoder")
    analysis = analyser.analyse(
        next(read_documents(str(repository / "examples/documents/bakery.txt"))), "ontonotes"
    )
    assert np.mean(analysis.tags == predict(network, passage).tags) > 0.85
    assert json.loads((tmp_path / "encoder" / "encoder.json").read_text())["schemes"] == [
        "ontonotes"
    ]


def test_another_architecture_resumes_and_exports(workshop, tmp_path, resolver):
    recipe = write_recipe(
        tmp_path, "a.toml", "stages = [{ gold = 2 }, { gold = 2 }, { gold = 2 }]", "electra"
    )

    def stop_in_the_second_stage(message):
        if message.startswith("step 4/"):
            raise KeyboardInterrupt

    workshop.say = stop_in_the_second_stage
    with pytest.raises(KeyboardInterrupt):
        workshop.train(recipe)
    messages = []
    workshop.say = messages.append
    workshop.train_and_export(recipe, tmp_path / "encoder")
    assert "resuming after step 2" in messages
    document = resolver.resolve(
        "Nora made a kite, and it flew over the hill and far away."
    ).document
    assert len(Analyser(tmp_path / "encoder").analyse(document, "ontonotes").tags) == 15


def test_the_committed_recipes_are_valid_and_a_typo_is_named(repository, tmp_path):
    assert all(read_recipe(path).stages for path in (repository / "recipes").glob("*.toml"))
    (tmp_path / "a.toml").write_text('stages = []\n[shape]\nbase = "x"\nwindwo = 3')
    with pytest.raises(CorefbeamError, match=r"a.toml: unknown setting 'windwo' in \[shape\]"):
        read_recipe(tmp_path / "a.toml")


def test_a_transcripts_labels_join_their_speakers_chains(repository):
    passage = load_passages(Source({"ontonotes": "gold.jsonl"}), repository / "examples")[2]
    blank = np.zeros(len(passage.layout), np.int32)
    passage.parse = Parse(blank, blank - 1, blank)
    transcript = as_transcript(passage)
    words = transcript.layout.words
    assert " ".join(words).startswith("Ida : Did you cook this soup ? Max : Yes")
    chains = [[words[start] for start, _ in chain] for chain in transcript.chains["ontonotes"]]
    assert chains == [["you", "I", "Max"], ["this", "it", "it"], ["you", "I", "Ida", "Ida"]]
