"""Linking across documents: accuracy on MEANTIME, namesakes, and time and memory by size.

    python benchmarks/linking.py DATA meantime namesakes scale --work FOLDER

Archives are kept in the work folder, so a second run annotates nothing.
"""

from __future__ import annotations

import json
import random
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import large_corpus
from common import (
    COREFBEAM,
    make_parser,
    print_table,
    read_lines,
    read_report,
)

from coref_transforms.archive import read_output
from coref_transforms.linking.in_process import link_in_process
from coref_transforms.linking.lookup import Links
from coref_transforms.linking.planning import plan
from coref_transforms.linking.spellings import first_names
from coref_transforms.metrics import count_document, scores
from schemas.annotation import Annotation
from schemas.linking import LinkedMention

_PAIRS = 150
_FULL_NAME = re.compile(r"([A-Z][a-z]+) ([A-Z][a-z]{2,})")


def annotated(folder: Path, documents: Iterable[dict]) -> Path:
    if not (folder / "report.json").exists():
        source = folder.with_suffix(".jsonl")
        source.write_text("".join(json.dumps(each) + "\n" for each in documents))
        large_corpus.run([*COREFBEAM, "annotate", source, "-o", folder])
    return folder


class Linked:
    """What `link` makes of an archive, by the place of a name."""

    def __init__(self, archive: Path) -> None:
        link_in_process(*plan([archive], f"{archive}-linked", overwrite=True))
        self.mentions: dict[str, list[LinkedMention]] = defaultdict(list)
        for mention in Links(f"{archive}-linked").mentions():
            self.mentions[mention.document].append(mention)

    def entity(self, document: str, start: int, end: int) -> str | None:
        """That of the mention which overlaps the name most closely."""

        def overlap(mention: LinkedMention) -> float:
            shared = min(end, mention.end) - max(start, mention.start)
            return shared / (max(end, mention.end) - min(start, mention.start))

        best = max(self.mentions[document], key=overlap, default=None)
        return best.entity if best and overlap(best) > 0 else None


def b_cubed(gold: Sequence[Hashable], found: Sequence[Hashable]) -> list[float]:
    def chains(labels: Sequence[Hashable]) -> list[list[tuple[int, int]]]:
        by_label = defaultdict(list)
        for number, label in enumerate(labels):
            by_label[label].append((number, number + 1))
        return list(by_label.values())

    score = scores(count_document(chains(gold), chains(found), singletons="keep"))["b_cubed"]
    return [100 * score[name] for name in ("precision", "recall", "f1")]


def meantime(data: Path, work: Path) -> None:
    """Each spelling of an entity counts once a document, where it first stands."""
    documents = [
        each for path in sorted(data.glob("meantime/*.jsonl*")) for each in read_lines(path)
    ]
    linked = Linked(annotated(work / "meantime", documents))
    found: dict[tuple[str, str, str], Hashable] = {}
    for document in documents:
        for name in document["names"]:
            place = document["id"], name["start"], name["end"]
            item = document["id"], document["text"][name["start"] : name["end"]], name["entity"]
            found.setdefault(item, linked.entity(*place) or place)
    gold = [entity for _, _, entity in found]
    print_table(
        f"MEANTIME: B-cubed over {len(found)} gold names in {len(documents)} documents",
        ["grouped by", "precision", "recall", "F1"],
        [
            ["spelling", *b_cubed(gold, [spelling.lower() for _, spelling, _ in found])],
            ["link", *b_cubed(gold, list(found.values()))],
        ],
    )


class Bearer(NamedTuple):
    document: str
    text: str
    name: str

    def entity(self, linked: Linked) -> str | None:
        start = self.text.index(self.name)
        return linked.entity(self.document, start, start + len(self.name))


def bearers(annotations: Iterable[Annotation], kind: str) -> Iterator[Bearer]:
    """Those who have a chain and a name of two words."""
    for annotation in annotations:
        names = (c.name for c in annotation.chains if c.type == kind and c.name)
        for name in dict.fromkeys(names):
            parts = _FULL_NAME.fullmatch(name)
            if parts and name in annotation.text and (kind != "person" or gender(name)):
                yield Bearer(annotation.id, annotation.text, name)


def gender(name: str) -> str:
    """By a common first name; empty for any other."""
    code = first_names().get(name.split()[0].lower(), "")
    return code if code.isupper() else ""


def renamed(bearer: Bearer, name: str) -> Bearer:
    """With the whole name replaced, and each of its words where it stands alone."""
    new = dict(zip(bearer.name.split(), name.split(), strict=True))
    text = re.sub(rf"\b({'|'.join(new)})\b", lambda found: new[found[0]], bearer.text)
    return Bearer(bearer.document, text, name)


def pairs_of(people: list[Bearer], others: list[Bearer], most: int) -> list[tuple[Bearer, Bearer]]:
    """Each of a pair in a document of its own, the second with the first one's name."""
    people, others = (random.Random(n).sample(e, len(e)) for n, e in enumerate((people, others)))
    pairs, used = [], set()
    for one in people:
        for other in others if used.isdisjoint((one.document, one.name)) else ():
            is_free = used.isdisjoint((other.document, other.name))
            is_unrelated = one.name.split()[1] not in other.text
            is_unrelated &= other.name.split()[1] not in one.text
            if is_free and is_unrelated and gender(other.name) in ("", gender(one.name)):
                pairs.append((one, renamed(other, one.name)))
                used |= {one.document, one.name, other.document, other.name}
                break
    return pairs[:most]


def namesakes(data: Path, work: Path) -> None:
    """How often two bearers of one name stay apart, and what that costs one who is in two texts."""
    archive = annotated(work / "wikinews", read_lines(data / "text/wikinews.jsonl"))
    annotations = sorted(read_output(archive), key=lambda each: each.id)
    people = list(bearers(annotations, "person"))
    firms = [each for each in bearers(annotations, "organization") if not gender(each.name)]
    rows = []
    for what, others, most in (("people", people, _PAIRS), ("person-firm", firms, _PAIRS // 3)):
        pairs = pairs_of(people, others, most)
        texts = [{"id": each.document, "text": each.text} for pair in pairs for each in pair]
        linked = Linked(annotated(work / f"wikinews-{what}", texts))
        rows.append([f"{what}: apart", *_share(pairs, linked, should_join=False)])

    by_name = defaultdict(list)
    for person in people:
        by_name[person.name].append(person)
    same = [(each[0], each[1]) for each in by_name.values() if each[1:]]
    rows.append(["one person: joined", *_share(same, Linked(archive), should_join=True)])
    print_table("One name in two news items", ["bearers", "pairs", "%"], rows)


def _share(pairs: list[tuple[Bearer, Bearer]], linked: Linked, should_join: bool) -> list[object]:
    """A name that was not found counts as wrong."""
    found = [(one.entity(linked), other.entity(linked)) for one, other in pairs]
    right = sum(None not in pair and (pair[0] == pair[1]) == should_join for pair in found)
    return [len(pairs), 100 * right / len(pairs)]


def scale(data: Path, work: Path, sizes: Sequence[int], largest: int) -> None:
    rows = []
    for size in sizes:
        archive, annotating = large_corpus.annotated(data, work, size)
        output = work / f"linked-{size}"
        command = [*COREFBEAM, "link", archive, "-o", output, "--overwrite"]
        for workers, flags in (("1", ["--workers", 1]), ("default", [])):
            cost = large_corpus.run([*command, *flags])
            rows.append(
                [
                    *(size, read_report(output)["counts"]["entities"], workers),
                    *(cost.seconds, 100 * cost.seconds / annotating.seconds),
                    cost.processor_seconds,
                    100 * cost.processor_seconds / annotating.processor_seconds,
                    round(cost.megabytes),
                ]
            )
    times = ["seconds", "% of annotate", "processor seconds", "% of annotate"]
    header = ["words", "entities", "workers", *times, "largest process, MB"]
    print_table("Start-up included; annotate has two workers", header, rows)
    print_table(
        "The largest entities",
        ["name", "type", "documents", "mentions", "aliases"],
        (
            [e.name, e.type, e.documents, e.mentions, "; ".join(a.text for a in e.aliases[:8])]
            for e in Links(output).entities()[:largest]
        ),
    )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("parts", nargs="+", choices=("meantime", "namesakes", "scale"))
    parser.add_argument("--work", type=Path, required=True, help="a folder for the archives")
    parser.add_argument("--words", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--largest", type=int, default=50, help="entities to list")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    if "meantime" in arguments.parts:
        meantime(arguments.data, arguments.work)
    if "namesakes" in arguments.parts:
        namesakes(arguments.data, arguments.work)
    if "scale" in arguments.parts:
        scale(arguments.data, arguments.work, sorted(arguments.words), arguments.largest)


if __name__ == "__main__":
    main()
