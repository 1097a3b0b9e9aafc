"""Walking through a text with its mentions opening and closing in proper order."""

from schemas.marking import nest

__all__ = ["nest"]
