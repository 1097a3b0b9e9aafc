"""Opening the zip file that a DOCX or an EPUB is."""

from __future__ import annotations

import io
import zipfile

from coref_transforms.formats.archives import open_zip
from coref_transforms.formats.streams import Expanded, expands_too_far


def open_package(data: bytes) -> zipfile.ZipFile:
    """An entry never gives more than it declares, so the limit is checked before any is read."""
    package = open_zip(io.BytesIO(data))
    if expands_too_far(len(data), sum(entry.file_size for entry in package.infolist())):
        raise Expanded
    return package
