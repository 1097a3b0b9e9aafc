"""Which names in a transcript mean its speakers."""

import dataclasses

import numpy as np
import pytest

from coref_transforms.features import MentionTable
from coref_transforms.mentions.detector import given_mentions
from coref_transforms.resolution import Settings, analyse
from schemas.document import Document


@pytest.mark.parametrize(
    ("label", "heading", "is_in_a_turn", "is_the_speaker"),
    [
        ("NoraVance", "We met Nora Vance.", True, True),
        ("nora_vance", "We met Nora Vance.", True, True),
        ("Vance", "We met Nora Vance.", False, True),
        ("Vance", "We met Nora Vance.", True, False),
        ("Vance", "We met Nora Vance. Then came Peter Vance.", False, False),
        ("Tarr", "We met Nora Vance.", False, False),
    ],
)
def test_a_label_finds_its_full_name(resolver, label, heading, is_in_a_turn, is_the_speaker):
    analysis = analyse(Document("", f"{heading} I sail."), resolver.model, Settings())
    says_i = analysis.words.index("I")
    speakers = np.where(np.arange(len(analysis.words)) < says_i, 1 if is_in_a_turn else -1, 0)
    analysis = dataclasses.replace(analysis, speakers=speakers, speaker_names=[label, "Host"])
    names = [(at - 1, at + 1) for at, word in enumerate(analysis.words) if word == "Vance"]
    mentions = given_mentions(analysis, [*names, (says_i, says_i + 1)])
    participants = MentionTable(analysis, mentions, resolver.model.lexicons).participant
    assert participants[-1] == 0
    assert (participants[0] == 0) == is_the_speaker
