"""Decoders are fitted only on what the encoder has not seen."""

import json

import pytest

from coref_transforms.training.encoder.corpus import source_documents
from coref_transforms.training.encoder.recipe import Recipe, Shape, Source, read_recipe
from coref_transforms.training.held_out import gather
from schemas.errors import CorefbeamError

CHAINS = [{"mentions": [{"start": 0, "end": 4}, {"start": 13, "end": 16}]}]


def gathered(folder, ids, dev_words=1000, **settings):
    lines = (json.dumps({"id": n, "text": "Nora smiled. She left.", "chains": CHAINS}) for n in ids)
    (folder / "gold.jsonl").write_text("\n".join(lines))
    chains = {"own": "gold.jsonl"}
    source, dev = Source(chains, **settings), {"dev": Source(chains)} if dev_words else {}
    recipe = Recipe(Shape("none"), {"gold": source}, [], dev)
    found = gather(recipe, folder, ["own"], lambda document, _: document.id, 1000, dev_words)
    seen = [each.id for each in source_documents(folder, "gold.jsonl", source)]
    return found.train["own"], found.dev["own"], seen


def test_only_unseen_documents_that_are_free_to_use_are_taken(tmp_path):
    ids = ["a", "b", "c", "GUM_fiction_veil", "e", "GUM_news_flood"]
    train, _, seen = gathered(tmp_path, ids, hold_out_every=2)
    assert (train, seen) == (["b", "GUM_news_flood"], ["a", "c", "e"])


def test_a_large_dev_set_is_sampled_evenly(tmp_path):
    assert gathered(tmp_path, "abcdef", dev_words=8, hold_out_every=2)[1] == ["a", "d"]


def test_a_scheme_without_a_dev_set_spares_some_of_its_documents(tmp_path):
    train, dev, _ = gathered(tmp_path, "abcdefgh", dev_words=0, hold_out_every=2)
    assert (train, dev) == (["b", "f", "h"], ["d"])


def test_a_recipe_that_holds_nothing_out_is_refused(tmp_path):
    with pytest.raises(CorefbeamError, match="hold_out_every"):
        gathered(tmp_path, "abc")


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_the_shipped_recipes_keep_the_same_documents_back_in_every_source(repository, name):
    """The default model's decoders may not be fitted on what it, or its teacher, has seen."""
    sources = read_recipe(repository / "recipes" / f"{name}.toml").sources.values()
    every = {"gum": 7, "ontogum": 7, "litbank": 7, "craft": 11}
    for source in sources:
        for files in source.chains.values():
            corpus = files.partition("/")[0]
            assert source.hold_out_every == every[corpus]
            assert len(source.leave_out) == (5 if corpus.endswith("gum") else 0)
