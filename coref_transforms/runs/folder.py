"""An output folder, local or remote.

documents/part-NAME.*        finished records
rejected/part-NAME.jsonl     what gave no record
report.json                  written last, and removed before any record comes or goes
.corefbeam/run.json          the model and settings that the folder belongs to
.corefbeam/done/NAME         a part's manifest, written before the part
.corefbeam/removed/N-NAME    a part that the Nth removal put out of sight
.corefbeam/damaged/NAME      a part that did not match its manifest
.corefbeam/order             the keys of the input's documents, in its order
.corefbeam/inputs.json       what the last finished run read
.corefbeam/work/             the current job's token and receipts, and files being written

Where a part lies is its whole state, so one rename removes it or brings it back.
"""

from __future__ import annotations

import hashlib
import os
import posixpath
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from coref_transforms.formats.inputs import STATE_FOLDER
from coref_transforms.runs.parts import Part, Stored, parse_manifest
from coref_transforms.storage import Folder, Place, is_url, locked, name_of
from schemas.errors import CorefbeamError, UsageError

REPORT = "report.json"
IDENTITY = f"{STATE_FOLDER}/run.json"
ORDER = f"{STATE_FOLDER}/order"
LAST_INPUTS = f"{STATE_FOLDER}/inputs.json"
WORK = f"{STATE_FOLDER}/work"
MANIFESTS = f"{STATE_FOLDER}/done"
REMOVED = f"{STATE_FOLDER}/removed"
DAMAGED = f"{STATE_FOLDER}/damaged"
_PART = re.compile(r"(?:documents|rejected)/part-[0-9a-f]{32}\.(?:parquet|jsonl|conllu|conll)")
_REMOVED_PART = re.compile(r".*/([0-9]+)-([0-9a-f]{32})")


def real_name(place: str) -> str:
    """The same for every spelling of a place. It ends in "/", so a prefix means containment."""
    if is_url(place) and not place.startswith(("file://", "local://")):
        return name_of(place).rstrip("/") + "/"
    return os.path.realpath(Place(place).path).replace(os.sep, "/").rstrip("/") + "/"


def keep_apart(inputs: Iterable[str], output: str) -> None:
    """A repeated run would take its own parts for input, and replace the true records."""
    root = real_name(output)
    written = f"{root}documents/", f"{root}rejected/"
    for place in inputs:
        if (name := real_name(place)) in (root, f"{root}*/") or name.startswith(written):
            raise UsageError(
                f"{name_of(place)} is an input, but the output would be written into it. Give the "
                "output a folder of its own"
            )


@dataclass
class Contents:
    parts: list[Part] = field(default_factory=list)  # those that are whole
    strays: list[str] = field(default_factory=list)  # files of ours that no whole part owns


class OutputFolder(Folder):
    scratch = WORK

    def locked(self) -> AbstractContextManager[None]:
        self.refuse_if_foreign()  # before the lock, whose file would mark the folder as our output
        return locked(self, f"{STATE_FOLDER}/lock")

    def is_unfinished(self) -> bool:
        """Whether a run is going on here, or was cut short."""
        return self.read(IDENTITY) is not None and self.read(REPORT) is None

    def refuse_if_foreign(self) -> None:
        if self.read(IDENTITY) is None and (self.read(REPORT) is not None or self.part_files()):
            raise CorefbeamError(
                f"{self.name} holds a report.json or parts, but no {IDENTITY} to show that they "
                "are corefbeam's to replace. Choose another folder, or remove them yourself"
            )

    def require_token(self, token: str) -> None:
        """A cluster's job can outlive its driver, and so the lock. The next run takes its token."""
        if self.read(f"{WORK}/{token}.token") is None:
            raise CorefbeamError(
                f"another run has taken over {self.name}, or a worker cannot see it. Give an "
                "output folder that all workers share, and no other run"
            )

    def clear_work(self) -> None:
        names = self.sizes(WORK)
        self.remove_all(name for name in names if name.endswith(".token"))
        self.remove_all(name for name in names if not name.endswith(".token"))

    def part_files(self) -> dict[str, int]:
        files = self.sizes("documents") | self.sizes("rejected")
        return {name: size for name, size in files.items() if _PART.fullmatch(name)}

    def contents(self, verify: bool = False) -> Contents:
        """A part is whole if it has its manifest's size or, with `verify`, its checksum."""
        files = self.part_files() | self.sizes(REMOVED)
        removals = {
            found[2]: int(found[1]) for found in map(_REMOVED_PART.fullmatch, files) if found
        }

        def whole_part(manifest: str) -> Part | None:
            # A failure to read says nothing of the part, and so is an error.
            part = parse_manifest(posixpath.basename(manifest), self.read(manifest) or b"")
            if part and part.file not in files:
                part.removal = removals.get(part.name)
            if not part or files.get(location(part)) != part.size:
                return None
            return part if not verify or _matches(part, self.read(location(part))) else None

        manifests = sorted(self.sizes(MANIFESTS))
        parts = list(filter(None, self.each(whole_part, manifests)))
        owned = {name for part in parts for name in (location(part), f"{MANIFESTS}/{part.name}")}
        return Contents(parts, [name for name in [*files, *manifests] if name not in owned])

    def store(self, stored: Stored) -> None:
        self.write(f"{MANIFESTS}/{stored.part.name}", stored.manifest)
        self.write(location(stored.part), stored.data)

    def fetch(self, part: Part) -> Stored:
        data = self.read(location(part))
        if data is None or not _matches(part, data):
            raise CorefbeamError(
                f"{self.name}/{location(part)} is damaged. Repeat the command that wrote it, with "
                "--verify"
            )
        return Stored(part, self.read(f"{MANIFESTS}/{part.name}") or b"", data)

    def relocate(self, part: Part, removal: int | None) -> None:
        """Put a part out of sight or, with None, in sight."""
        old, part.removal = location(part), removal
        if old != location(part):
            self.move(old, location(part))

    def discard(self, parts: Iterable[Part]) -> None:
        parts = list(parts)
        self.remove_all(map(location, parts))
        self.remove_all(f"{MANIFESTS}/{part.name}" for part in parts)

    def discard_all(self) -> None:
        self.remove_all([REPORT, LAST_INPUTS, ORDER])
        for folder in (MANIFESTS, REMOVED, DAMAGED):
            self.remove_all(self.sizes(folder))
        self.remove_all(self.part_files())


def location(part: Part) -> str:
    # Without its extension, so that no search for *.parquet finds it.
    return part.file if part.removal is None else f"{REMOVED}/{part.removal}-{part.name}"


def _matches(part: Part, data: bytes | None) -> bool:
    return hashlib.sha256(data or b"").hexdigest() == part.checksum
