"""From what the user names (files, folders, globs, URLs or "-") to the files to read."""

from __future__ import annotations

import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from coref_transforms.formats.strays import extension_of, skip_reason, stem_of, text_of_standoff
from coref_transforms.storage import (
    STANDARD_INPUT,
    Location,
    Place,
    cause_of,
    is_web,
    name_of,
    with_retries,
)
from schemas.errors import CorefbeamError

STATE_FOLDER = ".corefbeam"  # an output folder is known by it
NO_RECORDS = "it holds no records"

_WRITTEN = (f"{STATE_FOLDER}/", "documents/", "rejected/", "report.json")
_GLOB = re.compile(r"[*?\[]")
_VERSION_KEYS = ("ETag", "etag", "generation")

Details = dict[str, Any]
"""What a file system says of a file."""


@dataclass(frozen=True)
class InputFile:
    url: str  # It may hold secrets, so records and messages use `source`.
    name: str  # its path within the folder that was named
    is_named: bool  # by the user, and so never skipped
    size: int | None = None  # in bytes, where that is known before reading
    version: str | None = None  # changes whenever the content does, where the storage tells
    copy_of: str | None = None  # the pipe whose content `url` holds
    standoff: InputFile | None = None  # the brat .ann file that marks this text

    @property
    def source(self) -> str:
        return self.copy_of or name_of(self.url)

    @property
    def extension(self) -> str:
        return extension_of(self.name)

    @property
    def stem(self) -> str:
        return stem_of(self.name)


@dataclass(frozen=True)
class Skipped:
    """A file in a folder that holds no documents."""

    source: str
    reason: str


Input = Location | InputFile | Skipped
"""A place, or a file that was found earlier."""


def find_inputs(places: Iterable[Input]) -> list[InputFile | Skipped]:
    """Each file once, in the order given, and by name within a folder."""
    found: dict[str, InputFile | Skipped] = {}
    for place in places:
        if isinstance(place, InputFile | Skipped):
            found[place.url if isinstance(place, InputFile) else place.source] = place
            continue
        place = os.fspath(place)
        try:
            files = with_retries(_expand, place)
        except CorefbeamError:
            raise
        except Exception as error:  # Each storage client has exception types of its own.
            raise CorefbeamError(
                f"{name_of(place)}: cannot list it: {cause_of(error)}. Check your access"
            ) from None
        for file in files:
            key = file.url if isinstance(file, InputFile) else file.source
            if key not in found or isinstance(found[key], Skipped):
                found[key] = file
    return _with_standoffs(found)


def _with_standoffs(found: dict[str, InputFile | Skipped]) -> list[InputFile | Skipped]:
    """A brat .ann file goes with its text, even where only the .ann was named."""
    for url, file in list(found.items()):
        if isinstance(file, InputFile) and file.extension == "ann" and not is_web(url):
            beside = text_of_standoff(url)
            text = found.get(beside)
            with suppress(CorefbeamError):  # Reading the .ann will say what it lacks.
                text = text or next(iter(find_inputs([beside])), None)
            if isinstance(text, InputFile):
                found[beside] = replace(text, name=text_of_standoff(file.name), standoff=file)
                del found[url]
    return list(found.values())


def _expand(given: str) -> list[InputFile | Skipped]:
    if given == STANDARD_INPUT:
        return [InputFile(given, "stdin", True)]
    if is_web(given):
        return [InputFile(given, posixpath.basename(name_of(given)), True)]
    place = Place(given)
    place.filesystem.invalidate_cache()
    details = _details(place, place.path)
    if details and details["type"] == "directory":
        return list(_sort_out(place, _files_under(place, place.path), place.path))
    if details:
        return [_input_file(place.url, posixpath.basename(place.path), True, details)]
    if (wildcard := _GLOB.search(place.path)) and (matches := _matches(place)):
        return list(_sort_out(place, matches, posixpath.dirname(place.path[: wildcard.start()])))
    raise CorefbeamError(f"{name_of(given)}: there is no such file or folder. Check the name")


def _details(place: Place, path: str) -> Details | None:
    """Only a file that is certainly not there gives None: fsspec's `exists` hides any fault."""
    with suppress(FileNotFoundError, NotADirectoryError):
        if not place.is_local:
            return place.filesystem.info(path) if path.strip("/") else {"type": "directory"}
        if os.name == "nt" and re.search(r"[*?]", path):  # no name there, and an error to ask for
            return None
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            return {"type": "directory" if stat.S_ISDIR(found.st_mode) else "pipe"}
        version = f"{found.st_ino} {found.st_mtime_ns} {found.st_ctime_ns}"
        return {"type": "file", "size": found.st_size, "etag": version}
    return None


def _matches(place: Place) -> dict[str, Details]:
    files: dict[str, Details] = {}
    for path, details in place.filesystem.glob(place.path, detail=True, **_strict(place)).items():
        if place.is_local:
            details = _local_details(place, path)
        files |= _files_under(place, path) if details["type"] == "directory" else {path: details}
    return files


def _strict(place: Place) -> dict[str, str]:
    """A file system that walks its folders would pass over one that it cannot list."""
    return {} if place.filesystem.async_impl else {"on_error": "raise"}


def _files_under(place: Place, folder: str) -> dict[str, Details]:
    if not place.is_local:
        found = place.filesystem.find(folder, detail=True, **_strict(place))
        return {path: details for path, details in found.items() if not path.endswith("/")}

    def fail(error: OSError) -> None:
        raise error

    paths, seen = [], set()
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        real = os.path.realpath(parent)
        is_hidden = parent != folder and os.path.basename(parent).startswith(".")
        if real in seen or is_hidden:  # a link may lead round in a circle
            folders.clear()
            files = [""] if is_hidden else []
        seen.add(real)
        folders.sort()
        paths += [posixpath.join(parent.replace(os.sep, "/"), name) for name in files]
    return {path: _local_details(place, path) for path in paths}


def _local_details(place: Place, path: str) -> Details:
    """A broken link stays listed, so that reading it fails: its disk may only be away."""
    with suppress(OSError):
        if details := _details(place, path):
            return details
    return {"type": "file", "size": 0}


def _sort_out(place: Place, files: dict[str, Details], root: str) -> Iterator[InputFile | Skipped]:
    paths = {path.lstrip("/").removeprefix(root.strip("/")).lstrip("/"): path for path in files}
    marker = f"/{STATE_FOLDER}/"
    outputs = {f"/{name}".partition(marker)[0] + "/" for name in paths if marker in f"/{name}"}
    written = ("/",) if "/" in outputs else tuple(a + b for a in outputs for b in _WRITTEN)
    for name, path in sorted(paths.items()):
        if f"/{name}".startswith(written) and not (
            "/" in outputs and name.startswith("documents/")
        ):
            continue  # an earlier run's output must not become the next one's input
        url = place.url_of(path)
        is_pipe = files[path]["type"] == "pipe"
        if reason := skip_reason(name, paths) or "a pipe, socket or device" * is_pipe:
            yield Skipped(name_of(url), reason)
        else:
            yield _input_file(url, name, False, files[path])


def _input_file(url: str, name: str, is_named: bool, details: Details) -> InputFile:
    version = next((str(details[key]) for key in _VERSION_KEYS if key in details), None)
    return InputFile(url, name, is_named, details.get("size"), version)
