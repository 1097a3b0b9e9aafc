"""Texts whose phrases say what they mean: "{Ann|1} met {Bo|2}, and {she|1} waved"."""

import re
from itertools import combinations

_MARK = re.compile(r"\{(.*?)\|(\d)\}")


def unmarked(marked):
    return _MARK.sub(r"\1", marked)


def chain_at(annotation, start, end):
    """The chain of the mention that fits these characters best and has its head in them."""
    heads = annotation.analysis.offsets[:, 0]
    found = [
        (abs(mention.start - start) + abs(mention.end - end), chain.id)
        for chain in annotation.chains
        for mention in chain.mentions
        if start <= heads[mention.head] < end
    ]
    return min(found)[1] if found else None


def mistakes(resolver, marked):
    """The pairs of phrases that share a number and no chain, or a chain and no number."""
    annotation, phrases = resolver.resolve(unmarked(marked)), []
    for mark in _MARK.finditer(marked):
        start = len(unmarked(marked[: mark.start()]))
        phrases.append((mark[1], mark[2], chain_at(annotation, start, start + len(mark[1]))))
    return [
        (one, other)
        for (one, number, chain), (other, other_number, other_chain) in combinations(phrases, 2)
        if (number == other_number) != (chain == other_chain is not None)
    ]
