"""The accurate model: its first use, its export, and its use wherever the default one goes."""

import shutil
import sys

import pytest

from coref_transforms import CorefbeamError, load
from coref_transforms.decoders import DecoderSettings
from coref_transforms.models import BUNDLED_MODEL, load_model
from coref_transforms.models.description import ACCURATE_MODEL
from coref_transforms.resolution import Settings, annotate
from pipelines.cli import run
from schemas.choices import DECODERS
from schemas.document import Document
from tests.commands import corefbeam, records

TEXT = "Nora Vance made a kite. She flew it, and her brother watched."
NORA = ["Nora Vance", "She", "her"]


def first_chain(resolver):
    return [mention.text for mention in resolver.resolve(TEXT).chains[0].mentions]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Sets what the hub's client does, on a machine that has cached nothing."""
    pytest.importorskip("safetensors", reason="the accurate extra is not installed")
    client = pytest.importorskip("huggingface_hub", reason="the accurate extra is not installed")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return lambda download: monkeypatch.setattr(client, "hf_hub_download", download)


def test_the_package_holds_at_most_45_megabytes_of_it():
    assert sum(path.stat().st_size for path in ACCURATE_MODEL.rglob("*")) < 45e6


def test_a_folder_of_that_name_wins(tmp_path, monkeypatch):
    shutil.copytree(BUNDLED_MODEL, tmp_path / "accurate")
    monkeypatch.chdir(tmp_path)
    assert load_model("accurate").checksum == load_model().checksum


def test_the_default_model_has_a_name_too():
    assert load_model("default").weights == load_model().weights


def test_without_the_extra_the_error_names_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(CorefbeamError, match="`accurate` extra"):
        load("accurate").resolve(TEXT)


def test_without_a_network_the_error_names_the_export(hub):
    def unreachable(*_, **__):
        raise ConnectionError

    hub(unreachable)
    with pytest.raises(CorefbeamError, match="corefbeam export-model accurate"):
        load("accurate").resolve(TEXT)


def test_another_base_file_is_refused(hub, tmp_path):
    (tmp_path / "base").write_bytes(b"other weights")
    hub(lambda *_, **__: tmp_path / "base")
    with pytest.raises(CorefbeamError, match="base is not the file of FacebookAI/roberta-base"):
        load("accurate").resolve(TEXT)
    assert not list(tmp_path.rglob("matrices*"))


def test_its_export_needs_no_hub(accurate, tmp_path, monkeypatch):
    assert run(["export-model", "accurate", "-o", str(tmp_path / "model")]) == 0
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert first_chain(load(tmp_path / "model")) == NORA


def test_every_scheme_and_decoder_works(accurate):
    assert accurate.schemes == ("ontonotes", "gum", "litbank", "biomedical")
    for scheme in accurate.schemes:
        for decoder in DECODERS:
            settings = Settings(scheme, DecoderSettings(decoder))
            chain = annotate(Document("", TEXT), accurate, settings).chains[0]
            assert [mention.text for mention in chain.mentions] == NORA, (scheme, decoder)


def test_its_archive_can_be_rescored(accurate, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    corefbeam("annotate", tmp_path / "a.txt", "-o", tmp_path / "out", "--model", "accurate")
    again = ["-o", tmp_path / "ilp", "--model", "accurate", "--decoder", "ilp"]
    corefbeam("rescore", tmp_path / "out", *again)
    (record,) = records(tmp_path / "ilp")
    assert [mention["text"] for mention in record["chains"][0]["mentions"]] == NORA


def test_the_spacy_component_takes_it(accurate):
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("corefbeam", config={"model": "accurate"})
    doc = nlp(TEXT)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == NORA
