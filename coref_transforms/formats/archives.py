"""The members of zip and tar files, as streams. None is ever written to disk by its name."""

from __future__ import annotations

import io
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import IO, Any, NamedTuple

from coref_transforms.formats.records import BadInput
from coref_transforms.formats.strays import skip_reason
from coref_transforms.formats.streams import Expanded, Stream, expands_too_far

_NO_FILE = "a link or device"


class Member(NamedTuple):
    path: str
    skip_reason: str | None
    open: Callable[[], AbstractContextManager[Any]]  # only until the next member is asked for


def zip_members(stream: Stream) -> Iterator[Member]:
    """By name, as in a folder."""
    with stream.as_seekable() as file, open_zip(file) as archive:
        entries = [(_path(each.filename), each) for each in archive.infolist() if not each.is_dir()]
        paths = {path for path, _ in entries}
        for path, entry in sorted(entries, key=lambda each: each[0]):
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            reason = _NO_FILE if is_link else skip_reason(path, paths)
            yield Member(path, reason, partial(_open_entry, archive, entry))


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except zipfile.BadZipFile as error:
        raise BadInput(f"the file is damaged or cut short ({error}): copy it again") from None


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise BadInput("the member is encrypted: unpack the archive with its password")
    # An entry never gives more than it declares, so this one can be refused alone and unread.
    if expands_too_far(entry.compress_size, entry.file_size):
        raise BadInput(Expanded().reason)
    return archive.open(entry)


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the archive's end, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise BadInput(f"the file is damaged or cut short ({error}): copy it again") from None


def tar_members(stream: Stream) -> Iterator[Member]:
    """In the archive's order, in one pass."""
    file = io.BufferedReader(stream)
    beside: set[str] = set()
    with tarfile.open(fileobj=file, mode="r|", tarinfo=_StrictHeader, errors="replace") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # it would keep them all
            path = _path(entry.name)
            if path.endswith("dataset_info.json"):
                beside.add(path)
            if entry.isfile():
                yield Member(path, skip_reason(path, beside), partial(archive.extractfile, entry))  # type: ignore[arg-type]
            elif not entry.isdir():
                yield Member(path, _NO_FILE, nullcontext)
    while file.read(1 << 18):  # a compressed file's checksum comes last
        pass


def _path(name: str) -> str:
    """A member's name is only a label, so ".." and "/" lead nowhere."""
    return "/".join(step for step in re.split(r"[/\\]", name) if step not in ("", ".", ".."))
