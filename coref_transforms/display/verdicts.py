"""An annotation's links judged against the gold chains."""

from __future__ import annotations

from typing import NamedTuple

from coref_transforms.features.pronouns import PRONOUNS
from schemas.annotation import Annotation
from schemas.document import Span

VERDICTS = ("right", "wrong", "missed")
KINDS = ("pronoun", "name", "noun phrase")


class Verdict(NamedTuple):
    """On the link from a mention to the one before it. Spans count characters."""

    mention: Span
    antecedent: Span
    verdict: str
    kind: str


def judge_links(annotation: Annotation) -> list[Verdict] | None:
    """A found link is right or wrong; a gold link that no chain holds is missed."""
    document = annotation.document
    if document.gold is None or document.tokens is None:
        return None
    gold = document.gold.ranges(document.tokens)
    found = [[(each.start, each.end) for each in chain.mentions] for chain in annotation.chains]
    verdicts = []
    for chains, others, names in ((found, gold, ("wrong", "right")), (gold, found, ("missed", ""))):
        chain_of = {span: number for number, chain in enumerate(others) for span in chain}
        for chain in chains:
            for earlier, later in zip(chain, chain[1:], strict=False):
                if name := names[chain_of.get(earlier, -1) == chain_of.get(later, -2)]:
                    kind = guess_kind(annotation.text[slice(*later)])
                    verdicts.append(Verdict(later, earlier, name, kind))
    return verdicts


def guess_kind(text: str) -> str:
    """By its words alone, since gold mentions and JSON Lines records have no tags."""
    if text.lower() in PRONOUNS:
        return KINDS[0]
    return KINDS[1] if (text.split() or [""])[-1][:1].isupper() else KINDS[2]
