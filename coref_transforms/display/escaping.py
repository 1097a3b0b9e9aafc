"""Keeping users' text from acting on a terminal."""

from schemas.marking import printable

__all__ = ["printable"]
