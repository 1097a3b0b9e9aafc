"""Mention detection: candidate phrases, their features, and the classifier that chooses."""

from coref_transforms.mentions.detector import detect_mentions, given_mentions

__all__ = ["detect_mentions", "given_mentions"]
