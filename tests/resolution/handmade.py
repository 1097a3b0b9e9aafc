"""Mention tables with a text. As in tests.builders; a word that starts with ~ has no space."""

import numpy as np

from coref_transforms.features import MentionTable
from coref_transforms.resolution.naming import choose_name
from coref_transforms.resolution.rewriting import Rewriter
from tests.builders import LEXICONS, build


def table_and_text(*sentences, links=None):
    analysis, mentions = build(*sentences, links=links)
    text, offsets = "", []
    for index, word in enumerate(analysis.words):
        text += "" if word.startswith("~") or not index else " "
        analysis.words[index] = word = word.removeprefix("~")
        offsets.append((len(text), len(text) + len(word)))
        text += word
    analysis.offsets = np.array(offsets, np.int32).reshape(-1, 2)
    return MentionTable(analysis, mentions, LEXICONS), text


def rewrite(*sentences, chains=None, **options):
    """What follows the first sentence. Unless `chains` is given, all mentions are one chain."""
    table, text = table_and_text(*sentences)
    chains = chains or [list(range(len(table)))]
    names = [choose_name(table, rows, text) for rows in chains]
    resolved, _ = Rewriter(table, text, **options).rewrite(chains, names)
    return resolved.partition(" . ")[2]
