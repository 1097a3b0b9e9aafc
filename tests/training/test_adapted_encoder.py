"""Encoders with low-rank adapters: their export, assembly, float graph and fine-tuning."""

import dataclasses
import json
import shutil

import numpy as np
import pytest

from coref_transforms import load
from coref_transforms.analysis import Analyser
from coref_transforms.analysis.encoder import MATRICES_FILE, WORDS_FILE, open_graph, word_inputs
from coref_transforms.analysis.layout import lay_out
from coref_transforms.analysis.windows import STRETCH, make_windows
from coref_transforms.models import BUNDLED_MODEL, load_model, save_model
from coref_transforms.training.encoder.corpus import load_passages
from coref_transforms.training.encoder.recipe import Source
from pipelines.cli import run
from schemas.document import Document
from tests.training.recipes import write_recipe

ADAPTED = "adapter_rank = 4\nfrozen_layers = 1"
QUICK = "head_learning_rate = 0.01\nlearning_rate = 0.01\nstages = [{ gold = 60 }]"
TEXT = "Nora made a kite, and it flew over the hill."


@pytest.fixture(scope="module")
def model(make_runner, tmp_path_factory):
    """A tiny adapted encoder under the bundled weights, with its base beside it."""
    tmp_path = tmp_path_factory.mktemp("adapted")
    folder = tmp_path / "model"
    make_runner(tmp_path).train_and_export(
        write_recipe(tmp_path, "a.toml", QUICK, more=ADAPTED), folder / "encoder"
    )
    weights = load_model().weights
    weights.schemes = {"ontonotes": weights.schemes["ontonotes"]}
    save_model(folder, weights, folder / "encoder", BUNDLED_MODEL / "lexicons", {})
    return folder


def test_an_adapters_gradients_are_those_of_its_merged_weight(runner):
    import torch

    from coref_transforms.training.encoder.adapters import Adapted

    torch.manual_seed(0)
    layer, rows = Adapted(torch.nn.Linear(5, 7), 2), torch.randn(2, 3, 5, requires_grad=True)
    torch.nn.init.normal_(layer.up)
    plain = rows @ (layer.weight + layer.up @ layer.down).T + layer.bias
    inputs = rows, layer.up, layer.down, layer.bias
    found, wanted = (torch.autograd.grad(y.square().sum(), inputs) for y in (layer(rows), plain))
    assert all(torch.allclose(a, b, atol=1e-4) for a, b in zip(found, wanted, strict=True))


def test_the_export_agrees_with_its_network_and_can_be_made_again_from_its_base(model):
    from coref_transforms.models.assembly import assemble
    from coref_transforms.training.encoder.passage import Passage
    from coref_transforms.training.encoder.predictions import predict
    from coref_transforms.training.encoder.restoring import restore

    encoder = model / "encoder"
    matrices = (encoder / MATRICES_FILE).read_bytes()
    assert b"".join(assemble(encoder, model.parent / "bert" / "model.safetensors")) == matrices
    assert len(matrices) == 30522 * 32 + 2 * (4 * 32 * 32 + 2 * 32 * 128)

    analyser, document = Analyser(encoder), Document("", TEXT)
    passage = Passage(lay_out(document, analyser.encoder.splitter))
    window = make_windows(passage.layout, analyser.encoder.subwords, 256)[0]
    wanted = predict(restore(load_model(model)), passage)
    found, sure = analyser.encoder.read(window, "ontonotes"), wanted.mentions[:, 0] > 0.5
    assert sure.any() and not sure.all()
    assert found.mentions == pytest.approx(wanted.mentions[:, 0], abs=0.1)
    assert np.array_equal(found.edges[sure] + [0, 1], wanted.spans[sure, 0])


@pytest.mark.parametrize("count", [1, 319, 320, 321, 700])
def test_the_export_reads_the_shortest_and_the_longest_windows(model, count):
    analysis = Analyser(model / "encoder").analyse(Document("", "of " * count), "ontonotes")
    assert len(analysis.tags) == count


def test_a_teachers_int8_labels_from_two_processes_are_its_own(model, runner, monkeypatch):
    from coref_transforms.training.encoder import labelling
    from coref_transforms.training.encoder.predictions import Prediction, predict
    from coref_transforms.training.encoder.restoring import restore

    monkeypatch.setattr(labelling, "_WORDS_THAT_REPAY_INT8", 0)
    teacher = restore(load_model(model))
    teacher.shape.window = 24
    passages = load_passages(Source(files="documents/*.txt", passage_words=60), runner.data)
    labelling.label_passages(teacher, passages, runner.work, [].append, processes=2)
    assert len(passages) > 2
    for passage in passages:
        found, wanted = Prediction.load(passage.prediction_file), predict(teacher, passage)
        assert 0 < np.abs(found.mentions - wanted.mentions).mean() < 0.02


def test_the_float_graph_has_no_int8_product_and_agrees_with_the_int8_one(resolver):
    onnx = pytest.importorskip("onnx", reason="the train extra is not installed")
    from coref_transforms.analysis.float_graph import as_float_graph

    encoder = resolver.model.analyser.encoder
    graph = as_float_graph((BUNDLED_MODEL / "encoder" / WORDS_FILE).read_bytes())
    kinds = {node.op_type for node in onnx.load_from_string(graph).graph.node}
    assert not kinds & {"MatMulInteger", "DynamicQuantizeLinear"}
    layout = lay_out(Document("", TEXT), encoder.splitter)
    window = make_windows(layout, encoder.subwords, 256)[0]
    found, wanted = (
        open_graph(graph).run(None, word_inputs(window, 0)),
        encoder.read(window, "ontonotes"),
    )
    assert np.array_equal(found[1], wanted.tags)
    assert found[5] == pytest.approx(wanted.mentions, abs=0.1)


def test_a_recipe_continues_a_model_with_one_more_scheme(model, runner, tmp_path):
    from coref_transforms.training.encoder.restoring import restore

    path = write_recipe(model.parent, "b.toml", 'start_from = "model"\nstages = []', more=ADAPTED)
    path.write_text(path.read_text() + '[sources.own]\nchains = { ours = "gold.jsonl" }')
    network, start = runner.train(path)[0], restore(load_model(model))
    assert network.shape.schemes == ["ontonotes", "ours"]
    assert network.scorer.output.weight.tolist() == start.scorer.output.weight.tolist() * 2
    same = dataclasses.replace(network.shape, schemes=["ontonotes"])
    assert same == start.shape


def test_two_workers_learn_as_one_does(runner, tmp_path):
    runner.workers = 2
    recipe = write_recipe(tmp_path, "a.toml", QUICK.replace("60", "120"), more=ADAPTED)
    assert runner.train(recipe)[1]["ontonotes"] > 0.5


def corrected(number, animal):
    """Under these conventions, only animals are mentions."""
    text = f"The {animal} saw {number} men, and they fed the {animal}."
    starts = text.index(animal), text.rindex(animal)
    mentions = [{"start": start, "end": start + len(animal)} for start in starts]
    return {"id": number, "text": text, "chains": [{"type": "pet", "mentions": mentions}]}


def test_fine_tuning_learns_a_new_scheme_with_its_own_types(model, tmp_path, capsys, monkeypatch):
    # So narrow a network needs a higher rate than a real one.
    monkeypatch.setattr("coref_transforms.training.encoder.fine_tuning._HEAD_LEARNING_RATE", 0.01)
    gold, tuned = tmp_path / "pets.jsonl", tmp_path / "tuned"
    records = (corrected(n, animal) for n, animal in enumerate(["cat", "dog", "hen"] * 4))
    gold.write_text("\n".join(map(json.dumps, records)))
    arguments = ["--model", model, "--scheme", "pets", "--passes", 70, "-o", tuned]
    assert run(["fine-tune", str(gold), *map(str, arguments)]) == 0

    before, after = (float(line.split()[1]) for line in capsys.readouterr().out.splitlines())
    assert before < 50 < after
    assert not tuned.with_suffix(".work").exists()
    resolver = load(tuned)
    assert resolver.model.schemes == ("pets", "ontonotes")
    (chain,) = resolver.resolve(corrected(20, "dog")["text"]).chains
    assert (chain.type, [mention.text for mention in chain.mentions]) == ("pet", ["dog", "dog"])


def test_an_encoder_without_trainable_weights_is_refused(runner, repository, tmp_path, capsys):
    shutil.copytree(BUNDLED_MODEL, tmp_path / "old")
    settings = tmp_path / "old" / "encoder" / "encoder.json"
    settings.write_text(settings.read_text().replace('"shape"', '"other"'))
    gold = repository / "examples" / "gold.jsonl"
    arguments = [gold, "--model", tmp_path / "old", "-o", tmp_path / "new"]
    assert run(["fine-tune", *map(str, arguments)]) == 1
    assert "Start from the model `accurate`" in capsys.readouterr().err


def test_int8_training_stays_close_to_float_even_with_a_huge_channel(runner):
    import torch

    from coref_transforms.training.encoder.adapters import Adapted

    torch.manual_seed(0)
    layer, rows = Adapted(torch.nn.Linear(512, 640), 2), torch.randn(9, 512)
    torch.nn.init.normal_(layer.up, std=0.1)
    rows[:, 7] *= 500
    inputs, weights = (rows.requires_grad_(), layer.up, layer.down), torch.randn(9, 640)
    found, wanted = layer.train()(rows), layer.eval()(rows)
    assert 0 < (found - wanted).abs().max() < 0.06
    gradients = (torch.autograd.grad((y * weights).sum(), inputs) for y in (found, wanted))
    assert all((a - b).norm() < 0.03 * b.norm() for a, b in zip(*gradients, strict=True))


def test_a_changed_passage_is_cut_again_where_it_outgrows_its_window(runner, tmp_path):
    from coref_transforms.training.encoder.corpus import document_passages
    from coref_transforms.training.encoder.network import Network
    from coref_transforms.training.encoder.objective import Objective
    from coref_transforms.training.encoder.recipe import read_recipe

    recipe = read_recipe(write_recipe(tmp_path, "a.toml", QUICK, more=ADAPTED))
    (passage,) = document_passages({"": Document("", "Ann met Tom. " * 120)})
    longer = ["Xyzzqvw" if word.istitle() else word for word in passage.layout.words]
    shown = dataclasses.replace(passage.layout, words=longer)
    objective = Objective(Network(recipe.shape), recipe, [])
    windows = objective._windows(passage, shown, np.random.default_rng(0))
    assert max(len(each.subwords) for each in windows) <= recipe.shape.window * STRETCH + 2
    assert sum(each.end - each.start for each in windows) == len(shown)
