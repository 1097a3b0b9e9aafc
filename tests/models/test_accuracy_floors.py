"""Each shipped model stays above a floor on every fifth document of OntoGUM dev."""

from coref_transforms.metrics import Counts, count_annotation, scores
from coref_transforms.models import load_model
from coref_transforms.resolution import Settings, annotate
from coref_transforms.training.corpora import read_gold


def sample_score(model, data):
    files = sorted((data / "ontogum" / "dev").iterdir())[::5]
    found = (annotate(each, model, Settings("ontonotes")) for each in read_gold([*map(str, files)]))
    return scores(sum(map(count_annotation, found), Counts()))["conll"]["f1"]


def test_the_default_model(shared_data):
    assert sample_score(load_model(), shared_data) > 0.68


def test_the_accurate_model(accurate, shared_data):
    assert sample_score(accurate, shared_data) > 0.71
