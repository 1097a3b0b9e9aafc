import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

import coref_transforms
from coref_transforms import CorefbeamError, load
from coref_transforms.models import BUNDLED_MODEL

TEXT = "Nora made a kite. She flew it."
WORDS = [["Nora", "made", "a", "kite", "."], ["She", "flew", "it", "."]]
CHAINS = [["Nora", "She"], ["a kite", "it"]]


def texts(annotation):
    return [[mention.text for mention in chain.mentions] for chain in annotation.chains]


def python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True
    ).stdout


def test_raw_and_tokenised_text_and_records_are_resolved(resolver):
    found = list(resolver.resolve_many(iter([TEXT, WORDS, {"id": "k", "text": TEXT, "year": 1}])))
    assert [texts(each) for each in found] == [CHAINS] * 3
    assert [each.id for each in found] == ["0", "1", "k"] and found[2].document.metadata == {
        "year": 1
    }
    assert [(chain.name, chain.type) for chain in found[0].chains] == [
        ("Nora", "person"),
        ("a kite", "object"),
    ]


@pytest.mark.parametrize("wrong", [None, b"bytes", ["flat", "words"], {"title": "no text"}])
def test_wrong_input_is_explained(resolver, wrong):
    with pytest.raises(CorefbeamError, match="document 0"):
        resolver.resolve(wrong)


def test_min_confidence_only_removes_mentions(resolver, examples):
    text = (examples / "bakery.txt").read_text()
    every = [m for chain in resolver.resolve(text).chains for m in chain.mentions]
    least = sorted(mention.confidence for mention in every)[len(every) // 2]
    kept = [m for chain in load(min_confidence=least).resolve(text).chains for m in chain.mentions]
    assert 0 < len(kept) < len(every) and all(m in every and m.confidence >= least for m in kept)


def test_load_takes_the_options_of_rewriting_and_of_chunks():
    assert load(resolve_style="gloss").resolve(TEXT).resolved_text.count("She [Nora]") == 1
    assert load(resolve_confidence=1).resolve(TEXT).resolved_text == TEXT
    annotation = load(chunk_words=4, resolve_confidence=0.5).resolve(TEXT)
    assert list(map(str, annotation.chunks)) == ["Nora made a kite.", "Nora flew the kite."]
    assert annotation.resolved_text is None


def test_the_api_imports_neither_beam_nor_spacy():
    code = "import sys, coref_transforms as c; c.load().resolve('Hi.'); print(*sys.modules)"
    assert not {"apache_beam", "spacy", "torch"} & set(python("-c", code).split())


def test_every_public_name_exists():
    assert all(getattr(coref_transforms, name) for name in coref_transforms.__all__)


def test_the_beam_example_resolves_rejects_and_scores(repository, tmp_path):
    (tmp_path / "a.jsonl").write_text((repository / "examples" / "gold.jsonl").read_text() + "{}\n")
    output = python(repository / "examples" / "beam_pipeline.py", tmp_path / "a.jsonl")
    assert "kite: Nora made a kite. Nora flew" in output
    assert "rejected: " in output and "CoNLL {'f1': " in output


def test_the_beam_transform_refuses_a_damaged_model_at_once(tmp_path):
    model = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    next((model / "lexicons").iterdir()).write_bytes(b"other")
    with pytest.raises(CorefbeamError, match="damaged: lexicons/"):
        coref_transforms.ResolveCoreference(model)


def test_the_spacy_component_keeps_the_tokens_and_serialises():
    nlp = spacy.blank("en")
    nlp.add_pipe("corefbeam")
    words = ["Nora", "made", "\n", "a kite", ".", "She", "flew", "it", "."]
    doc = Doc(nlp.vocab, words=words)
    doc.spans["coref_clusters_9"] = doc.spans["coref_clusters_gold"] = [doc[:1]]
    doc = nlp(doc)
    assert "coref_clusters_gold" in doc.spans and "coref_clusters_9" not in doc.spans
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [token.text for token in copy] == words
    assert [span.text for span in copy.spans["coref_clusters_1"]] == ["Nora", "She"]
    assert copy.spans["coref_clusters_1"].attrs["name"] == "Nora"
    assert not nlp("").spans
