"""What a Parquet part says of itself: its format version, model and settings."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from schemas.arrow import FORMAT_VERSION, STAMP_KEY
from schemas.errors import CorefbeamError


@dataclass
class Stamp:
    """The model and settings that gave a part, in JSON values."""

    encoder_checksum: str = ""
    model: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    onnxruntime: str = ""  # the version that ran the encoder, since results differ between them


def stamp_metadata(stamp: Stamp) -> dict[bytes, bytes]:
    content = {"format_version": FORMAT_VERSION, **vars(stamp)}
    return {STAMP_KEY: json.dumps(content, sort_keys=True).encode()}


def parse_stamp(metadata: dict[bytes, bytes] | None, url: str) -> Stamp:
    """Refuses a file that corefbeam did not write, or that a later release wrote."""
    if not metadata or STAMP_KEY not in metadata:
        raise CorefbeamError(
            f"{url}: not a corefbeam archive: its Parquet metadata names no format version. "
            "Give the output folder of `corefbeam annotate`, with its parts as they were written."
        )
    content = json.loads(metadata[STAMP_KEY])
    version = content["format_version"]
    if version > FORMAT_VERSION:
        raise CorefbeamError(
            f"{url}: the archive has format version {version}, and this release reads up to "
            f"version {FORMAT_VERSION}. Upgrade corefbeam."
        )
    return Stamp(
        str(content["encoder_checksum"]),
        dict(content["model"]),
        dict(content["settings"]),
        str(content.get("onnxruntime", "")),
    )
