"""Random changes to a passage that leave its labels true, so that untidy text is no surprise."""

from __future__ import annotations

import dataclasses

import numpy as np

from coref_transforms.analysis.layout import Layout
from coref_transforms.training.encoder.corpus import Passage


def withhold_layout(passage: Passage, random: np.random.Generator) -> Layout:
    """Users' input may lack sentences, paragraphs or speakers, or give sentences alone."""
    layout = dataclasses.replace(passage.layout)
    layout.sentences = passage.sentences if random.random() < 0.5 else None
    if random.random() < 0.3:
        layout.paragraphs = np.zeros_like(layout.paragraphs)
    if random.random() < 0.1:
        layout.speakers = np.full_like(layout.speakers, -1)
    return layout
