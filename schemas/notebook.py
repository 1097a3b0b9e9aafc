"""How an annotation shows itself in a notebook.

There is no script and no id, and each rule of style looks only within its own output, so that
outputs cannot disturb each other. Colours are inline, since untrusted notebooks lose their styles.
"""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.marking import nest, printable, show_breaks

if TYPE_CHECKING:
    from schemas.annotation import Annotation, Chain

_MOST_CHARACTERS = 20_000  # a notebook stores every output
_LISTED_CHAINS = 20
_TEXT_STYLE = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:2;margin:.4em 0"


def format_notebook(annotation: Annotation) -> str:
    text = annotation.text[:_MOST_CHARACTERS]
    chains = sorted(annotation.chains, key=lambda chain: -len(chain.mentions))
    marks = [(m.start, m.end, c) for c in chains for m in c.mentions if m.end <= len(text)]
    rules = "".join(
        f".corefbeam:has(.chain-{number}:hover) .chain-{number}{{outline:2px solid #777}}"
        for number in sorted({int(chain.id) for _, _, chain in marks})
    )
    legend = [
        f"{_opening(chain)}{_escape(_name(chain))}{_closing(chain)} ×{len(chain.mentions):,}"
        for chain in chains[:_LISTED_CHAINS]
    ]
    if len(chains) > _LISTED_CHAINS:
        legend.append(f"and {len(chains) - _LISTED_CHAINS:,} smaller chains")
    note = ""
    if len(text) < len(annotation.text):
        note = (
            f"<p>These are the first {len(text):,} of {len(annotation.text):,} characters. "
            "<code>corefbeam show --html</code> shows them all.</p>"
        )
    # The last two classes keep MathJax from reading the words between two dollar signs as TeX.
    return (
        f'<div class="corefbeam tex2jax_ignore mathjax_ignore"><style>{rules}</style>'
        f'<div dir="auto" style="{_TEXT_STYLE}">{"".join(_marked(text, marks))}</div>{note}'
        f'<div style="line-height:2;font-size:.9em">{", ".join(legend) or "No chains"}</div></div>'
    )


def format_plainly(annotation: Annotation) -> str:
    """A notebook stores this beside the HTML, and a novel's would take megabytes."""
    whole = repr(annotation)
    return whole[:_MOST_CHARACTERS] + "..." * (len(whole) > _MOST_CHARACTERS)


def _marked(text: str, marks: list[tuple[int, int, Chain]]) -> Iterator[str]:
    for event, piece, chain in nest(text, marks):
        if chain is None:
            yield _escape(piece)
        else:
            yield _opening(chain) if event == "open" else _closing(chain)


def _opening(chain: Chain) -> str:
    number = int(chain.id)
    colours = f"color:#111;background-color:hsl({(210 + number * 137) % 360},75%,86%)"
    title = _escape(f"{_name(chain)} ({chain.type})")
    return (
        f'<span class="chain-{number}" title="{title}" '
        f'style="{colours};border-radius:4px;padding:1px 2px">'
    )


def _closing(chain: Chain) -> str:
    return f'<sub style="user-select:none">{int(chain.id)}</sub></span>'


def _name(chain: Chain) -> str:
    return " ".join((chain.name or (chain.mentions[0].text if chain.mentions else "")).split())


def _escape(text: str) -> str:
    return html.escape(printable(show_breaks(text)))
