"""The word tables of a model, which scripts/build_lexicons.py makes. Each loads on first use."""

from __future__ import annotations

import gzip
from functools import cached_property
from pathlib import Path

SENSES = 4  # of a noun, the most frequent first


class Lexicons:
    """Keys are in lower case. Genders are m, f, n (neuter), p (plural) or a (m or f)."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def noun_genders(self) -> dict[str, str]:
        return dict(self._rows("noun-genders"))

    @cached_property
    def person_nouns(self) -> dict[str, str]:
        return dict(self._rows("person-nouns"))

    @cached_property
    def first_names(self) -> dict[str, str]:
        """The gender is in capitals for a common name."""
        return dict(self._rows("first-names"))

    @cached_property
    def demonyms(self) -> dict[str, str]:
        """The main name of a place, by each of its names and adjectives."""
        return dict(self._rows("demonyms"))

    @cached_property
    def capitals(self) -> dict[str, str]:
        """The country of each capital."""
        return dict(self._rows("capitals"))

    @cached_property
    def synsets(self) -> list[tuple[int, int]]:
        """Each WordNet noun synset's class and first hypernym, -1 at the root."""
        return [(int(group), int(parent)) for group, parent in self._rows("synsets")]

    @cached_property
    def _senses(self) -> dict[str, str]:
        return dict(self._rows("senses"))

    def senses(self, noun: str) -> list[int]:
        for form in (noun, noun.removesuffix("s"), noun.removesuffix("es"), noun[:-3] + "y"):
            if form in self._senses and (form == noun or noun.endswith("s")):
                return list(map(int, self._senses[form].split()))
        return []

    def _rows(self, name: str) -> list[tuple[str, str]]:
        text = gzip.decompress((self.folder / f"{name}.tsv.gz").read_bytes()).decode()
        cells = text.replace("\n", "\t").split("\t")
        return list(zip(cells[::2], cells[1::2], strict=False))
