"""Annotations as one self-contained HTML page."""

from __future__ import annotations

import base64
import hashlib
import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files

from coref_transforms.display.escaping import printable
from coref_transforms.display.nesting import nest
from coref_transforms.display.verdicts import KINDS, VERDICTS, Verdict, judge_links
from schemas.annotation import Annotation, Chain, Mention
from schemas.document import Span

_LISTED_CHAINS = 300
_BLOCK_CHARACTERS = 4000  # the browser lays out only the blocks in view, which a novel needs
_BREAK = re.compile(r"((?:\r?\n)+)")


def format_page(annotations: Sequence[Annotation], notes: Sequence[str] = ()) -> str:
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    verdicts = [judge_links(annotation) for annotation in annotations]
    judged = [verdict for own in verdicts for verdict in own or ()]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>Coreference chains</title><style>{style}</style>",
            "<header><h1>Coreference chains</h1>",
            "<p>Point at a mention to light its chain. Click to keep it lit.</p>",
            *(f'<p class="note">{_text(note)}</p>' for note in notes),
            _error_table(judged) if any(own is not None for own in verdicts) else "",
            "</header>",
            *map(_section, annotations, verdicts),
            f'<div id="why" role="tooltip" hidden></div><script>{script}</script></html>\n',
        ]
    )


def _text(text: str) -> str:
    return html.escape(printable(text))


def _error_table(verdicts: list[Verdict]) -> str:
    counts = Counter((each.kind, each.verdict) for each in verdicts)
    head = "".join(f'<th><span class="{name}">{name}</span></th>' for name in VERDICTS)
    rows = [f"<th>Links against gold</th>{head}"]
    for kind in KINDS:
        rows.append(f"<th>{kind}</th>" + "".join(f"<td>{counts[kind, v]:,}</td>" for v in VERDICTS))
    return f'<table id="errors"><tr>{"</tr><tr>".join(rows)}</tr></table>'


def _section(annotation: Annotation, verdicts: list[Verdict] | None) -> str:
    chains = sorted(annotation.chains, key=lambda chain: -len(chain.mentions))
    entries = [
        f"<li><button {_chain_attributes(chain)}>{_text(chain.name or chain.mentions[0].text)}"
        f"<small>{_text(chain.type)}, {len(chain.mentions):,}</small></button></li>"
        for chain in chains[:_LISTED_CHAINS]
    ]
    if len(chains) > _LISTED_CHAINS:
        entries.append(f"<li>and {len(chains) - _LISTED_CHAINS:,} smaller chains</li>")
    return (
        f"<section><h2>{_text(annotation.id)}</h2>"
        f"<article><div>{''.join(_marked_text(annotation, verdicts or []))}</div></article>"
        f"<aside><ol>{''.join(entries) or '<li>No chains</li>'}</ol></aside></section>"
    )


def _chain_attributes(chain: Chain) -> str:
    return f'data-chain="{int(chain.id)}" style="--hue:{int(chain.id) * 137 % 360}"'


def _marked_text(annotation: Annotation, verdicts: list[Verdict]) -> Iterator[str]:
    text = annotation.text
    faults: dict[Span, list[Verdict]] = {}
    for verdict in verdicts:
        if verdict.verdict != "right":
            faults.setdefault(verdict.mention, []).append(verdict)
    found = {(m.start, m.end): (chain, m) for chain in annotation.chains for m in chain.mentions}
    depth = length = 0
    for event, piece, span in nest(text, [(*span, span) for span in found.keys() | faults.keys()]):
        depth += (event == "open") - (event == "close")
        if event == "close":
            yield "</span>"
        elif span:
            yield _opening_tag(annotation, found.get(span), faults.get(span, []))
        else:
            for number, part in enumerate(_BREAK.split(piece)):
                length += len(part)
                if number % 2 and not depth and length > _BLOCK_CHARACTERS:
                    length = 0
                    yield f"{_text(part)}</div><div>"
                else:
                    yield _text(part)


def _opening_tag(
    annotation: Annotation, found: tuple[Chain, Mention] | None, faults: list[Verdict]
) -> str:
    """`found` is None for a gold mention that no chain holds."""
    lines = _reasons(annotation, *found) if found else []
    for fault in faults:
        antecedent = _quoted(annotation.text, fault.antecedent)
        lines.append(f"{fault.verdict.capitalize()} link to {antecedent}")
    attributes = _chain_attributes(found[0]) if found else ""
    classes = " ".join(fault.verdict for fault in faults)
    why = _text("\n".join(lines))
    return f'<span {attributes} class="{classes}" data-why="{why}">'


def _reasons(annotation: Annotation, chain: Chain, mention: Mention) -> list[str]:
    lines = [f"{chain.name or 'No name'} ({chain.type}), confidence {mention.confidence:.2f}"]
    if explanation := annotation.explanations.get((mention.token_start, mention.token_end)):
        offsets, (start, end) = annotation.analysis.offsets, explanation.other
        other = _quoted(annotation.text, (offsets[start, 0], offsets[end - 1, 1]))
        lines.append(f"Step {explanation.step}: joined with {other}, score {explanation.score:.2f}")
        lines += [f"  {name} {share:+.2f}" for name, share in explanation.reasons]
    return lines


def _quoted(text: str, span: Span) -> str:
    words = " ".join(text[span[0] : span[1]].split())
    return f"“{words[:50]}{'…' * (len(words) > 50)}”"
