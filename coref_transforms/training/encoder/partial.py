"""Learning links from a corpus that marks only some mentions, and bounds them in its own way."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from coref_transforms.analysis.layout import Layout
from schemas.analysis import RELATION, TAG, Parse

_DEFINITE = frozenset("the this that these those both".split())
_NOT_REFERRING = [RELATION[name] for name in ("appos", "compound", "amod", "nmod:desc", "xcomp")]
_COMMON_NOUNS = [TAG[name] for name in ("NN", "NNS", "CD")]


def seldom_anaphoric(layout: Layout, parse: Parse) -> NDArray[np.bool_]:
    """The words that head an indefinite, an apposition, a modifier or a predicate.

    OntoNotes gives these no antecedent, where other corpora do.
    """

    def governs(dependents: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.isin(np.arange(len(layout)), parse.heads[dependents])

    is_article = np.array([word.lower() in _DEFINITE for word in layout.words])
    is_definite = governs(is_article & (parse.relations == RELATION["det"]))
    is_definite |= governs(parse.relations == RELATION["nmod:poss"])
    is_indefinite = np.isin(parse.tags, _COMMON_NOUNS) & ~is_definite
    is_predicate = governs(parse.relations == RELATION["cop"])
    return is_indefinite | is_predicate | np.isin(parse.relations, _NOT_REFERRING)
