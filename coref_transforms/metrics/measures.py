"""The metrics' definitions, as functions of the overlaps between key and response chains.

MUC: Vilain et al. 1995. B-cubed: Bagga and Baldwin 1998; its "all" variant: Stoyanov et al. 2009.
CEAF: Luo 2005. BLANC: Luo et al. 2014. LEA: Moosavi and Strube 2016. Mentions that only one side
has are treated as in version 8.01 of the CoNLL reference scorer.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from math import fsum

from coref_transforms.metrics.alignment import Edge, best_alignment
from coref_transforms.metrics.counts import Tally


@dataclass
class Overlaps:
    """All that the metrics need to know of a document."""

    key_sizes: list[int]
    response_sizes: list[int]
    shared: dict[Edge, int]  # mentions that a key chain and a response chain both have; never 0

    @classmethod
    def between(
        cls, key: Sequence[Sequence[Hashable]], response: Sequence[Sequence[Hashable]]
    ) -> Overlaps:
        """Compare two lists of chains, in neither of which a mention occurs twice."""
        chain_of = {mention: index for index, chain in enumerate(response) for mention in chain}
        shared = Counter(
            (index, chain_of[mention])
            for index, chain in enumerate(key)
            for mention in chain
            if mention in chain_of
        )
        return cls([len(chain) for chain in key], [len(chain) for chain in response], shared)

    def sizes(self, side: int) -> list[int]:
        """Chain sizes of the key (side 0) or the response (side 1)."""
        return self.response_sizes if side else self.key_sizes

    def matched(self, side: int) -> list[int]:
        """For each chain of one side, how many of its mentions the other side has."""
        found = [0] * len(self.sizes(side))
        for edge, count in self.shared.items():
            found[edge[side]] += count
        return found


def _links(mentions: int) -> int:
    return mentions * (mentions - 1) // 2


def _over_mentions(overlaps: Overlaps, recalled: float, precise: float) -> Tally:
    return Tally.of(recalled, sum(overlaps.key_sizes), precise, sum(overlaps.response_sizes))


def mentions(overlaps: Overlaps) -> Tally:
    found = sum(overlaps.shared.values())
    return _over_mentions(overlaps, found, found)


def muc(overlaps: Overlaps) -> Tally:
    kept = sum(overlaps.shared.values()) - len(overlaps.shared)
    key_links = sum(overlaps.key_sizes) - len(overlaps.key_sizes)
    response_links = sum(overlaps.response_sizes) - len(overlaps.response_sizes)
    return Tally.of(kept, key_links, kept, response_links)


def b_cubed(overlaps: Overlaps, credit_twinless: bool = False) -> Tally:
    """With `credit_twinless`, a mention that the other side lacks overlaps with itself."""
    numerators = []
    for side in (0, 1):
        sizes = overlaps.sizes(side)
        credits = [count * count / sizes[edge[side]] for edge, count in overlaps.shared.items()]
        if credit_twinless:
            matched = overlaps.matched(side)
            credits += [(size - found) / size for size, found in zip(sizes, matched, strict=True)]
        numerators.append(fsum(credits))
    return _over_mentions(overlaps, *numerators)


def ceaf_m(overlaps: Overlaps) -> Tally:
    aligned = sum(overlaps.shared[edge] for edge in best_alignment(overlaps.shared))
    return _over_mentions(overlaps, aligned, aligned)


def ceaf_e(overlaps: Overlaps) -> Tally:
    similarity = {
        (key, response): 2 * count / (overlaps.key_sizes[key] + overlaps.response_sizes[response])
        for (key, response), count in overlaps.shared.items()
    }
    aligned = fsum(similarity[edge] for edge in best_alignment(similarity))
    return Tally.of(aligned, len(overlaps.key_sizes), aligned, len(overlaps.response_sizes))


def lea(overlaps: Overlaps) -> Tally:
    credits: tuple[list[float], list[float]] = ([], [])
    for (key, response), count in overlaps.shared.items():
        sizes = (overlaps.key_sizes[key], overlaps.response_sizes[response])
        for side, size in enumerate(sizes):
            if size > 1:
                credits[side].append(size * _links(count) / _links(size))
            elif sizes == (1, 1):  # a singleton's self-link is found only in another singleton
                credits[side].append(1.0)
    return _over_mentions(overlaps, fsum(credits[0]), fsum(credits[1]))


def coreference_links(overlaps: Overlaps) -> Tally:
    common = sum(map(_links, overlaps.shared.values()))
    key_links, response_links = (sum(map(_links, overlaps.sizes(side))) for side in (0, 1))
    return Tally.of(common, key_links, common, response_links)


def non_coreference_links(overlaps: Overlaps) -> Tally:
    # Pairs of shared mentions that neither side links, by inclusion and exclusion.
    common = _links(sum(overlaps.shared.values())) + sum(map(_links, overlaps.shared.values()))
    totals = []
    for side in (0, 1):
        common -= sum(map(_links, overlaps.matched(side)))
        sizes = overlaps.sizes(side)
        totals.append(_links(sum(sizes)) - sum(map(_links, sizes)))
    return Tally.of(common, totals[0], common, totals[1])


MEASURES: dict[str, Callable[[Overlaps], Tally]] = {
    "mentions": mentions,
    "muc": muc,
    "b_cubed": b_cubed,
    "b_cubed_all": partial(b_cubed, credit_twinless=True),
    "ceaf_m": ceaf_m,
    "ceaf_e": ceaf_e,
    "lea": lea,
    "coreference_links": coreference_links,
    "non_coreference_links": non_coreference_links,
}
