"""Coreference resolution for English."""
