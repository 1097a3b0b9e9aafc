"""Learning links from a corpus that leaves mentions unmarked."""

from types import SimpleNamespace

import numpy as np
import pytest

from coref_transforms.analysis.layout import lay_out
from coref_transforms.training.encoder.partial import seldom_anaphoric
from schemas.analysis import Parse
from schemas.document import Document


def test_indefinites_appositions_and_predicates_need_no_antecedent(resolver):
    document = Document("", "Nora, the pilot, saw a plane. Her brother is the mayor of the town.")
    found = resolver.model.analyser.analyse(document, "ontonotes")
    layout = lay_out(document, resolver.model.analyser.encoder.splitter)
    marked = seldom_anaphoric(layout, Parse(found.tags, found.heads, found.relations))
    assert [found.words[word] for word in np.flatnonzero(marked)] == ["pilot", "plane", "mayor"]


@pytest.mark.parametrize(
    ("may_open", "wanted"), [(False, -np.log(0.2 / 0.5)), (True, -np.log(0.3 / 0.5))]
)
def test_an_unlabelled_antecedent_is_neither_right_nor_wrong(runner, may_open, wanted):
    import torch

    from coref_transforms.training.encoder.losses import _partial_loss

    # The last anchor belongs with the first. The second is another thing, the third unlabelled.
    clusters = np.array([0, 1, -1, 0])
    choices = np.array([[-1, -1, -1], [-1, -1, -1], [-1, 0, 1], [0, 1, 2]])
    alone = [1, 1e-30, 1e-30, 1e-30]
    links = torch.tensor([alone, alone, [0.1, 1e-30, 0.8, 0.1], [0.1, 0.2, 0.2, 0.5]]).log()
    network = SimpleNamespace(tensor=torch.from_numpy)
    loss = _partial_loss(network, choices, links, clusters, np.full(4, may_open))
    assert loss.item() == pytest.approx(wanted, abs=1e-5)
