"""From what the user names (files, folders, globs, URLs or "-") to the files to read."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from schemas.errors import CorefbeamError

STANDARD_INPUT = "-"
STATE_FOLDER = ".corefbeam"  # an output folder is known by it

_WRITTEN = (f"{STATE_FOLDER}/", "documents/", "rejected/", "report.json")
_COMPRESSION = re.compile(r"\.(gz|bz2|xz|zst|zstd)$", re.IGNORECASE)
_GLOB = re.compile(r"[*?\[]")
_NO_DOCUMENT = re.compile(
    r"(licen[cs]e|copying|readme)([-_. ].*)?|(notice|changelog|sources?|requirements)(\.\w+)?"
    r"|_success|thumbs\.db|desktop\.ini|~\$.*|.*~",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class InputFile:
    url: str
    name: str  # its path within the folder that was named
    is_named: bool  # by the user, and so never skipped

    @property
    def extension(self) -> str:
        return posixpath.splitext(_COMPRESSION.sub("", self.name))[1][1:].lower()

    @property
    def stem(self) -> str:
        """The name without extensions, which ids are made from."""
        name = _COMPRESSION.sub("", self.name)
        return name if self.extension.isdigit() else posixpath.splitext(name)[0]


@dataclass(frozen=True)
class Skipped:
    """A file in a folder that holds no documents."""

    source: str
    reason: str


def open_place(place: str) -> tuple[Any, str]:
    """The fsspec file system and path. A local path is taken literally, "::" and all."""
    import fsspec

    if "://" not in place:
        return fsspec.filesystem("file"), os.path.abspath(os.path.expanduser(place))
    try:
        return fsspec.core.url_to_fs(place)
    except (ImportError, ValueError) as error:
        raise CorefbeamError(
            f"{place}: {error}. For S3, install corefbeam with its `s3` extra"
        ) from error


def full_name(filesystem: Any, path: str) -> str:
    if "file" in filesystem.protocol:
        return path
    url, options = filesystem.unstrip_protocol(path), filesystem.storage_options
    if not options.get("host"):
        return url
    # HDFS and the like keep the host apart from the path. A password must not reach the records.
    host = options["host"]
    if user := options.get("username") or options.get("user"):
        host = f"{user}@{host}"
    if "port" in options:
        host = f"{host}:{options['port']}"
    return url.replace(":///", f"://{host}/", 1)


def find_inputs(places: Iterable[str]) -> list[InputFile | Skipped]:
    """Each file once, in the order given, and by name within a folder."""
    found: dict[str, InputFile | Skipped] = {}
    for place in places:
        try:
            files = list(_expand(os.fspath(place)))
        except CorefbeamError:
            raise
        except Exception as error:  # Each storage client has exception types of its own.
            raise CorefbeamError(f"{place}: cannot list it: {error}. Check your access") from error
        for file in files:
            key = file.url if isinstance(file, InputFile) else file.source
            if key not in found or isinstance(found[key], Skipped):
                found[key] = file
    return list(found.values())


def _expand(place: str) -> Iterator[InputFile | Skipped]:
    if place == STANDARD_INPUT:
        yield InputFile(place, "stdin", True)
        return
    filesystem, path = open_place(place)
    filesystem.invalidate_cache()
    is_web = place.startswith(("http://", "https://"))
    if not is_web and filesystem.isdir(path):
        yield from _sort_out(filesystem, _files_under(filesystem, path), path)
    elif is_web or filesystem.exists(path):
        name = posixpath.basename(path.partition("?")[0] if is_web else path)
        yield InputFile(full_name(filesystem, path), name, True)
    elif (wildcard := _GLOB.search(path)) and (matches := filesystem.glob(path, detail=True)):
        paths: set[str] = set()
        for match, details in matches.items():
            is_folder = details["type"] == "directory"
            paths.update(_files_under(filesystem, match) if is_folder else [match])
        yield from _sort_out(filesystem, paths, posixpath.dirname(path[: wildcard.start()]))
    else:
        raise CorefbeamError(f"{place}: there is no such file or folder. Check the name")


def _files_under(filesystem: Any, folder: str) -> list[str]:
    if "file" not in filesystem.protocol:
        return [path for path in filesystem.find(folder) if not path.endswith("/")]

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
    return paths


def _sort_out(filesystem: Any, paths: Iterable[str], root: str) -> Iterator[InputFile | Skipped]:
    names = sorted(path.removeprefix(root).lstrip("/") for path in paths)
    marker = f"/{STATE_FOLDER}/"
    outputs = {f"/{name}".partition(marker)[0] + "/" for name in names if marker in f"/{name}"}
    written = ("/",) if "/" in outputs else tuple(a + b for a in outputs for b in _WRITTEN)
    for name in names:
        url = full_name(filesystem, posixpath.join(root, name))
        if f"/{name}".startswith(written) and not (
            "/" in outputs and name.startswith("documents/")
        ):
            continue  # an earlier run's output must not become the next one's input
        if "/." in f"/{name}" or "__MACOSX/" in name:
            yield Skipped(url, "hidden")
        elif _NO_DOCUMENT.fullmatch(posixpath.basename(name)):
            yield Skipped(url, "by its name, it is no document")
        else:
            yield InputFile(url, name, False)
