"""The probability that a mention corefers with the one before it in its chain."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.features.local import LocalModel
from coref_transforms.features.odds import sigmoid
from coref_transforms.features.pairs import Pairs
from coref_transforms.knowledge.user import listed_mentions
from schemas.document import Floats


def chain_links(table: MentionTable, chains: Sequence[Sequence[int]]) -> Pairs:
    earlier = [mention for chain in chains for mention in chain[:-1]]
    later = [mention for chain in chains for mention in chain[1:]]
    return Pairs(table, np.array(earlier, np.intp), np.array(later, np.intp))


def confidences(table: MentionTable, chains: Sequence[Sequence[int]], model: LocalModel) -> Floats:
    """A chain's first mention gets that of its link to the second; a singleton, the detector's."""
    found = table.mentions.scores.copy()
    links = chain_links(table, chains)
    if len(links):
        probabilities = sigmoid(model.scores(links))
        found[links.earlier] = probabilities
        found[links.later] = probabilities
    found[list(listed_mentions(table))] = 1  # the user's word
    return found
