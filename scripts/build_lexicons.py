"""Build the compact lexicon tables of a model from the public sources.

python scripts/build_lexicons.py DATA/lexicons /usr/share/wordnet -o MODEL/lexicons
"""

from __future__ import annotations

import argparse
import csv
import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from coref_transforms.features.lexicons import SENSES

Rows = Iterable[tuple[str, str]]

LEAST_COUNT = 60  # of Bergsma and Lin's pronoun patterns; rarer words are mostly noise
LEAST_BIRTHS = 400
COMMON_BIRTHS = 8000  # a name this common is taken for a first name even where it stands alone
NATIONAL_CAPITAL = "08691669"


@dataclass
class Synset:
    group: int  # the lexicographer's file, such as 18 for people
    words: list[str]
    pointers: list[tuple[str, str]]

    def targets(self, *symbols: str) -> list[str]:
        return [target for symbol, target in self.pointers if symbol in symbols]


def noun_genders(folder: Path) -> Rows:
    """m, f, n (neuter), p (plural), or a: animate, of either gender."""
    for path in sorted((folder / "bergsma-lin").glob("*.gz")):
        with gzip.open(path, "rt", encoding="utf-8", errors="replace") as lines:
            for line in lines:
                word, _, figures = line.partition("\t")
                if not word.isalpha():
                    continue
                counts = dict(zip("mfnp", map(int, figures.split()), strict=False))
                total = sum(counts.values())
                if total < LEAST_COUNT:
                    continue
                best = max(counts, key=counts.__getitem__)
                if counts[best] > (0.85 if best in "mf" else 0.6) * total:
                    yield word, best
                elif counts["m"] + counts["f"] > 0.6 * total:
                    yield word, "a"


def person_nouns(folder: Path) -> Rows:
    entries = json.loads((folder / "gendered-words" / "gendered_words.json").read_text("utf-8"))
    for entry in entries:
        if entry["word"].isalpha() and entry.get("wordnet_senseno", ".01").endswith(".01"):
            yield entry["word"].lower(), entry["gender"] if entry["gender"] in "mf" else "a"


def first_names(folder: Path) -> Rows:
    """m, f or a; in capitals for a common name."""
    with (folder / "first-names.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            female, births = int(row["female"]), int(row["female"]) + int(row["male"])
            if births >= LEAST_BIRTHS:
                code = "f" if female > 0.88 * births else "m" if female < 0.12 * births else "a"
                yield row["name"].lower(), code.upper() if births >= COMMON_BIRTHS else code


def read_synsets(path: Path) -> dict[str, Synset]:
    synsets = {}
    for fields in _entries(path):
        count = int(fields[3], 16)
        first = 5 + 2 * count
        pointers = fields[first : first + 4 * int(fields[first - 1])]
        words = [word.partition("(")[0].replace("_", " ") for word in fields[4 : first - 1 : 2]]
        links = list(zip(pointers[::4], pointers[1::4], strict=True))
        synsets[fields[0]] = Synset(int(fields[1]), words, links)
    return synsets


def _entries(path: Path) -> Iterator[list[str]]:
    lines = path.read_text("utf-8").splitlines()
    return (line.split() for line in lines if not line.startswith(" "))


def wordnet_tables(folder: Path) -> Iterator[tuple[str, Rows]]:
    nouns = read_synsets(folder / "data.noun")
    number = {offset: str(index) for index, offset in enumerate(nouns)}
    senses = {
        fields[0]: " ".join(number[offset] for offset in fields[-int(fields[2]) :][:SENSES])
        for fields in _entries(folder / "index.noun")
        if fields[0].isalpha()
    }
    irregular = {f[0]: senses[f[1]] for f in _entries(folder / "noun.exc") if f[1] in senses}
    yield "senses", (irregular | senses).items()

    def parent(synset: Synset) -> str:
        return number.get(next(iter(synset.targets("@", "@i")), ""), "-1")

    yield "synsets", ((str(synset.group), parent(synset)) for synset in nouns.values())

    places: dict[str, str] = {}
    for adjective in read_synsets(folder / "data.adj").values():
        for offset in adjective.targets("\\"):
            if offset in nouns and nouns[offset].group == 15 and adjective.words[0][0].isupper():
                for word in adjective.words + nouns[offset].words:
                    places.setdefault(word.lower().replace(".", ""), nouns[offset].words[0].lower())
    yield "demonyms", places.items()
    yield (
        "capitals",
        (
            (city.words[0].lower(), nouns[country].words[0].lower())
            for city in nouns.values()
            if NATIONAL_CAPITAL in city.targets("@i")
            for country in city.targets("#p")[-1:]
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lexicons", type=Path)
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    tables = [
        ("noun-genders", noun_genders(arguments.lexicons)),
        ("person-nouns", person_nouns(arguments.lexicons)),
        ("first-names", first_names(arguments.lexicons)),
        *wordnet_tables(arguments.wordnet),
    ]
    for name, rows in tables:
        text = "".join(f"{key}\t{value}\n" for key, value in rows)
        (arguments.output / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
