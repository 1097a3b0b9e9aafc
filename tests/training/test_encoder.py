"""The whole road from recipes to an exported encoder, on a tiny transformer made here."""

import json

import numpy as np
import pytest

from coref_transforms.analysis import Analyser
from coref_transforms.analysis.layout import lay_out
from coref_transforms.analysis.tokenizing import WordSplitter, spacy_rules
from coref_transforms.analysis.windows import make_windows
from coref_transforms.formats import read_documents
from coref_transforms.training.encoder.corpus import load_passages
from coref_transforms.training.encoder.recipe import Source, read_recipe
from coref_transforms.training.encoder.transcripts import as_transcript
from schemas.analysis import Parse
from schemas.document import Document
from schemas.errors import CorefbeamError
from tests.training.recipes import write_recipe

LIGHT = 'light_subwords = ["read", "absent"]'


def test_a_pruned_student_learns_and_its_export_matches_it(runner, tmp_path, repository):
    from coref_transforms.training.encoder.predictions import predict

    write_recipe(tmp_path, "teacher.toml", "stages = [{ gold = 3 }]", more="frozen_layers = 1")
    write_recipe(tmp_path, "first.toml", "stages = [{ gold = 2 }]")
    head = """start_from = "first.toml"\nteacher = "teacher.toml"
        neurons_kept = 0.5\nheads_kept = 0.5
        genders_swapped = 0.2\nlower_cased = 0.2\nhead_learning_rate = 0.01\nlearning_rate = 0.003
        stages = [{ gold = 1, text = 1 }, { gold = 120 }]"""
    student = write_recipe(tmp_path, "student.toml", head, more=LIGHT)
    assert runner.train_and_export(student, tmp_path / "encoder")["ontonotes"] > 0.5

    network, _ = runner.train(student)
    passage = load_passages(Source(files="documents/bakery.txt"), repository / "examples")[0]
    analyser = Analyser(tmp_path / "encoder")
    analysis = analyser.analyse(
        next(read_documents(str(repository / "examples/documents/bakery.txt"))), "ontonotes"
    )
    assert np.mean(analysis.tags == predict(network, passage).tags) > 0.85
    assert json.loads((tmp_path / "encoder" / "encoder.json").read_text())["schemes"] == [
        "ontonotes"
    ]


def test_another_architecture_resumes_and_exports(runner, tmp_path, resolver):
    recipe = write_recipe(
        tmp_path, "a.toml", "stages = [{ gold = 2 }, { gold = 2 }, { gold = 2 }]", "electra"
    )

    def stop_in_the_second_stage(message):
        if message.startswith("step 4/"):
            raise KeyboardInterrupt

    runner.say = stop_in_the_second_stage
    with pytest.raises(KeyboardInterrupt):
        runner.train(recipe)
    messages = []
    runner.say = messages.append
    runner.train_and_export(recipe, tmp_path / "encoder")
    assert "resuming after step 2" in messages
    document = resolver.resolve(
        "Nora made a kite, and it flew over the hill and far away."
    ).document
    assert len(Analyser(tmp_path / "encoder").analyse(document, "ontonotes").tags) == 15


@pytest.mark.parametrize("roles", [[], ["read", "updated"], ["updated", "absent"], ["absent"] * 2])
def test_a_batch_of_windows_reads_as_each_does_alone(runner, tmp_path, roles):
    import torch

    network = network_of(tmp_path, roles)
    windows = windows_of(network, "The baker of Ely, who is up at six, sold it.", "Zyx left")
    together = network.body.read(windows)
    for window, found in zip(windows, together, strict=True):
        alone = network.body(*(network.tensor(a)[None] for a in (window.subwords, window.hints)))
        wanted = alone[0, window.positions]
        assert torch.allclose(found[: len(wanted)], wanted, atol=1e-5)


@pytest.mark.parametrize(
    ("role", "word", "is_heard"),
    [("read", "will", True), ("absent", "will", False), ("absent", "Will", True)],
)
def test_only_an_absent_light_word_is_not_heard(runner, tmp_path, role, word, is_heard):
    network = network_of(tmp_path, [role] * 2)
    one, other = network.body.read(windows_of(network, f"Ann {word} go", "Ann can go"))
    assert bool((one[0] - other[0]).abs().max() > 1e-5) == is_heard


def network_of(folder, roles):
    from coref_transforms.training.encoder.network import Network

    path = write_recipe(folder, "a.toml", "stages = []", more=f"light_subwords = {roles}")
    return Network(read_recipe(path).shape).eval()


def windows_of(network, *texts):
    layouts = (lay_out(Document("", text), WordSplitter(spacy_rules())) for text in texts)
    return [make_windows(layout, network.subwords, 256)[0] for layout in layouts]


def test_light_subwords_need_a_known_role_for_each_layer(runner, tmp_path):
    with pytest.raises(CorefbeamError, match="a role for each of the 2 layers"):
        network_of(tmp_path, ["read"])
    with pytest.raises(CorefbeamError, match=r"light_subwords\] is 'skip'.*'absent'"):
        network_of(tmp_path, ["read", "skip"])


def test_a_recipe_keeps_its_parents_sources_but_cannot_be_its_own_parent(tmp_path):
    shape = 'stages = []\n[shape]\nbase = "x"\n[sources.text]\n'
    (tmp_path / "a.toml").write_text(f'{shape}files = "*.txt"\nmost_words = 5')
    (tmp_path / "b.toml").write_text(f'start_from = "a.toml"\n{shape}most_words = 9')
    assert read_recipe(tmp_path / "b.toml").sources == {"text": Source(files="*.txt", most_words=9)}
    (tmp_path / "a.toml").write_text(f'teacher = "b.toml"\n{shape}')
    with pytest.raises(CorefbeamError, match="b.toml depends on itself"):
        read_recipe(tmp_path / "b.toml")


def test_the_committed_recipes_are_valid_and_a_typo_is_named(repository, tmp_path):
    for path in (repository / "recipes").glob("*.toml"):  # the teacher's recipe stands for it
        (tmp_path / path.name).write_text(path.read_text().replace('"accurate"', '"accurate.toml"'))
    assert all(read_recipe(path).stages for path in tmp_path.glob("*.toml"))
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
