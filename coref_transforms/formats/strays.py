"""What a file's name says: its extension, its stem, and whether it is a document at all."""

from __future__ import annotations

import posixpath
import re

_COMPRESSION = re.compile(r"\.(gz|bz2|xz|zst|zstd)$", re.IGNORECASE)
_NO_DOCUMENT = re.compile(
    r"(licen[cs]e|copying|readme)([-_. ].*)?|(notice|changelog|sources?|requirements)(\.\w+)?"
    r"|_success|thumbs\.db|desktop\.ini|~\$.*|.*~",
    re.IGNORECASE,
)


def extension_of(name: str) -> str:
    return posixpath.splitext(_COMPRESSION.sub("", name))[1][1:].lower()


def stem_of(name: str) -> str:
    """The name without extensions, which ids are made from."""
    bare = _COMPRESSION.sub("", name)
    return bare if extension_of(name).isdigit() else posixpath.splitext(bare)[0]


def skip_reason(name: str) -> str | None:
    """Why a file at this path within a folder is not read."""
    if "/." in f"/{name}" or "__MACOSX/" in name:
        return "hidden"
    if _NO_DOCUMENT.fullmatch(posixpath.basename(name)):
        return "by its name, it is no document"
    return None
