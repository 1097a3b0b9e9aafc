"""An output folder, local or remote. A file appears in it whole or not at all.

documents/part-NAME.*   a shard's records. NAME is a hash of the shard's input
rejected/*.jsonl        what gave no record
report.json             written last
.corefbeam/run.json     the model and settings that the folder belongs to
.corefbeam/done/NAME    a finished shard's summary, written after its parts
.corefbeam/work/        the current run's ticket, shards that wait, and files being written
"""

from __future__ import annotations

import json
import os
import posixpath
import re
import uuid
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from coref_transforms.archive.columns import encode_text
from coref_transforms.archive.documents import to_json
from coref_transforms.formats.inputs import STATE_FOLDER, full_name, open_place
from coref_transforms.runs.summary import Summary
from schemas.arrow import FORMAT_VERSION
from schemas.document import Rejection
from schemas.errors import CorefbeamError

REPORT = "report.json"
WORK = f"{STATE_FOLDER}/work"
_IDENTITY = f"{STATE_FOLDER}/run.json"
_DONE = f"{STATE_FOLDER}/done"
_PART = re.compile(r"(?:documents|rejected)/part-([0-9a-f]{32})\.(?:parquet|jsonl|conllu|conll)")


def rejection_lines(rejections: Iterable[Rejection]) -> bytes:
    return encode_text("".join(to_json(vars(rejection)) + "\n" for rejection in rejections))


def real_name(place: str) -> str:
    """The same for every spelling of a place. It ends in "/", so a prefix means containment."""
    folder = OutputFolder(place)
    return (os.path.realpath(folder.root) if folder.is_local else folder.url).rstrip("/") + "/"


class OutputFolder:
    def __init__(self, place: str) -> None:
        self.filesystem, path = open_place(place)
        self.root = path.rstrip("/") or "/"
        self.url = full_name(self.filesystem, self.root)
        self.name = self.url
        self.is_local = "file" in self.filesystem.protocol

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name)

    def read(self, name: str) -> bytes | None:
        with self._errors("read", name):
            try:
                return self.filesystem.cat_file(self.path(name))
            except FileNotFoundError:
                return None

    def write(self, name: str, data: bytes) -> None:
        with self._errors("write", name):
            if not self.is_local:
                self.filesystem.pipe_file(self.path(name), data)
                return
            unfinished = self.path(f"{WORK}/{uuid.uuid4().hex}")
            for path in (unfinished, self.path(name)):
                os.makedirs(os.path.dirname(path), exist_ok=True)
            try:
                with open(unfinished, "wb") as file:
                    file.write(data)
                    if not name.startswith(WORK):
                        file.flush()
                        os.fsync(file.fileno())  # or a power cut could leave an empty part
                os.replace(unfinished, self.path(name))
            finally:
                with suppress(FileNotFoundError):
                    os.remove(unfinished)

    def remove(self, name: str) -> None:
        with self._errors("remove", name), suppress(FileNotFoundError):
            self.filesystem.rm_file(self.path(name))

    def sizes(self, folder: str) -> dict[str, int]:
        """The files of a folder, by their names from the root."""
        with self._errors("list", folder):
            self.filesystem.invalidate_cache()
            try:
                entries = self.filesystem.ls(self.path(folder), detail=True)
            except FileNotFoundError:
                return {}
        files = (entry for entry in entries if entry["type"] == "file")
        return {f"{folder}/{posixpath.basename(each['name'])}": each["size"] for each in files}

    def is_unfinished(self) -> bool:
        """Whether a run is going on here, or was cut short."""
        return self.read(_IDENTITY) is not None and self.read(REPORT) is None

    def refuse_if_foreign(self) -> None:
        if self.read(_IDENTITY) is None and (self.read(REPORT) is not None or self._parts()):
            raise CorefbeamError(
                f"{self.url} holds a report.json or parts, but no {_IDENTITY} to show that they "
                "are corefbeam's to replace. Choose another folder, or remove them yourself"
            )

    def claim(self, run: str, identity: dict[str, Any], overwrite: bool) -> bool:
        """Make this folder the run's own. Return whether it resumes one that was cut short.

        It does that even with `overwrite`, or a command with that flag could never be resumed.
        """
        identity = json.loads(to_json({"format_version": FORMAT_VERSION, **identity}))
        stored = self.read(_IDENTITY)
        differences = stored is not None and _differences(stored, identity)
        if differences and not overwrite:
            raise CorefbeamError(
                f"{self.url} was written with {differences}. Choose another folder, or pass "
                "--overwrite to replace its results"
            )
        resumes = not differences and self.is_unfinished()
        self.clear_work()
        if stored is None or (overwrite and not resumes):
            self.remove(REPORT)
            self.keep_only(set())
            self.write(_IDENTITY, json.dumps(identity, indent=1).encode())
        self.write(f"{WORK}/{run}.ticket", b"")
        return resumes

    def finish(self, run: str, shard: str, files: dict[str, bytes], summary: Summary) -> None:
        """Store a shard's parts, and then the proof that they are complete."""
        # A cluster's job can outlive its driver, and so the lock. The next run removes its ticket.
        if self.read(f"{WORK}/{run}.ticket") is None:
            raise CorefbeamError(
                f"another run has taken over {self.url}, or a worker cannot see it. Give an "
                "output folder that all workers share, and no other run"
            )
        for name, data in files.items():
            self.write(name, data)
        proof = {"files": {name: len(data) for name, data in files.items()}, **summary.to_json()}
        self.write(f"{_DONE}/{shard}", json.dumps(proof).encode())

    def finished_names(self) -> set[str]:
        return set(map(posixpath.basename, self.sizes(_DONE)))

    def finished(self, among: Container[str] | None = None) -> tuple[set[str], Summary]:
        """The shards whose parts are all still there at their sizes, and those shards' total."""
        parts, shards, total = self._parts(), set(), Summary()
        for shard in sorted(self.finished_names()):
            if among is not None and shard not in among:
                continue
            data = self.read(f"{_DONE}/{shard}")  # a failure to read says nothing of the shard
            with suppress(ValueError, KeyError, TypeError, AttributeError):  # a damaged proof
                proof = json.loads(data or b"")
                if all(parts.get(name) == size for name, size in proof["files"].items()):
                    total += Summary.from_json(proof)
                    shards.add(shard)
        return shards, total

    def keep_only(self, shards: set[str]) -> None:
        """Remove what we wrote for any other shard. Proofs go first, never to outlive a part."""
        for shard in self.finished_names() - shards:
            self.remove(f"{_DONE}/{shard}")
        for name in self._parts():
            if name.partition("part-")[2][:32] not in shards:
                self.remove(name)

    def clear_work(self) -> None:
        for name in self.sizes(WORK):
            self.remove(name)

    def _parts(self) -> dict[str, int]:
        files = self.sizes("documents") | self.sizes("rejected")
        return {name: size for name, size in files.items() if _PART.fullmatch(name)}

    @contextmanager
    def _errors(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each storage client has exception types of its own.
            cause = getattr(error, "strerror", None) or error
            raise CorefbeamError(
                f"cannot {action} {self.url}/{name}: {cause}. Check the free space and your "
                "access, then repeat the command: finished work is kept"
            ) from error


def _differences(stored: bytes, wanted: dict[str, Any]) -> str:
    try:
        found = dict(json.loads(stored))
    except (ValueError, TypeError):
        return f"settings that are unknown, since {_IDENTITY} is damaged"
    old, new = dict(_leaves(found)), dict(_leaves(wanted))
    # A setting that a later release adds is absent from older folders, and is no difference.
    changed = [name for name in old if name in new and old[name] != new[name]]
    return ", ".join(f"{name} {old[name]!r} (now {new[name]!r})" for name in changed)


def _leaves(values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, dict) and name != "windows":
            yield from _leaves(value)
        else:
            yield name, value
