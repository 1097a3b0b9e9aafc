"""Mention detection: candidate phrases, their features, and the classifier that chooses."""

from coref_transforms.mentions.detector import apply_detector, detect_mentions, given_mentions

__all__ = ["apply_detector", "detect_mentions", "given_mentions"]
