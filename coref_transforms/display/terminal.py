"""An annotation as text for a terminal."""

from __future__ import annotations

from collections import Counter

from coref_transforms.display.escaping import printable
from coref_transforms.display.nesting import nest
from schemas.annotation import Annotation, Chain
from schemas.marking import show_breaks

_COLOURS = (32, 33, 34, 35, 36, 31, 92, 93, 94, 95, 96, 91)
_LISTED_CHAINS = 30
_LISTED_FORMS = 8


def format_annotation(annotation: Annotation, colour: bool) -> str:
    """The text with each mention in [brackets]N, the largest chains, and any rewritten text."""

    def paint(text: str, chain: Chain | None) -> str:
        if not colour or chain is None or not text:
            return text
        return f"\x1b[{_COLOURS[chain.id % len(_COLOURS)]}m{text}\x1b[0m"

    pieces = []
    inside: list[Chain | None] = [None]
    marks = [
        (each.start, each.end, chain) for chain in annotation.chains for each in chain.mentions
    ]
    for event, text, chain in nest(annotation.text, marks):
        if event == "open":
            inside.append(chain)
        shown = (
            "[" if event == "open" else f"]{chain.id}" if chain else printable(show_breaks(text))
        )
        pieces.append(paint(shown, inside[-1]))
        if event == "close":
            inside.pop()

    lines = [f"== {_one_line(annotation.id)}", "".join(pieces).strip(), ""]
    chains = sorted(annotation.chains, key=lambda chain: -len(chain.mentions))
    for chain in chains[:_LISTED_CHAINS]:
        forms = Counter(_one_line(mention.text) for mention in chain.mentions)
        listed = [form + f" ({count})" * (count > 1) for form, count in forms.items()]
        title = paint(f"{chain.id:>3} {_one_line(chain.name or '(no name)')}", chain)
        more = " | ..." * (len(listed) > _LISTED_FORMS)
        lines.append(f"{title}, {chain.type}: {' | '.join(listed[:_LISTED_FORMS])}{more}")
    if len(chains) > _LISTED_CHAINS:
        lines.append(f"... and {len(chains) - _LISTED_CHAINS:,} smaller chains")
    if not chains:
        lines.append("No chains.")
    if annotation.resolved_text is not None:
        lines += ["", "-- resolved", printable(show_breaks(annotation.resolved_text)).strip()]
    for number, chunk in enumerate(annotation.chunks, 1):
        lines += ["", f"-- chunk {number}", printable(show_breaks(chunk.text)).strip()]
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
