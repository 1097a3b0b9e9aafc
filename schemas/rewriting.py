"""The choices about rewriting. The command line's help reads them, so nothing is imported."""

RESOLVE_STYLES = ("replace", "gloss")
DEFAULT_RESOLVE_CONFIDENCE = 0.55
