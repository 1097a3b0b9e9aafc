"""What the decoders know of mentions, of pairs of mentions, and of pairs of clusters."""

from coref_transforms.features.lexicons import Lexicons
from coref_transforms.features.selection import PairWindows
from coref_transforms.features.table import MentionTable

__all__ = ["Lexicons", "MentionTable", "PairWindows"]
