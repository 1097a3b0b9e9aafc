"""The layout of a model folder, its description (model.json) and its checksums."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from schemas.errors import CorefbeamError

BUNDLED_MODEL = Path(__file__).parent / "english"
DEFAULT = "default"
ACCURATE = "accurate"
ACCURATE_MODEL = Path(__file__).parent / ACCURATE
FORMAT_VERSION = 2
MODEL_FORMAT = "corefbeam-model"

DESCRIPTION_FILE = "model.json"
WEIGHTS_FILE = "weights.json"
ENCODER = "encoder"
LEXICONS = "lexicons"
ENCODER_DESCRIPTION_FILE = f"{ENCODER}/encoder.json"

Checksums = Mapping[str, str]
"""The SHA-256 of each file, by its path within the model folder."""

_SHA256 = re.compile(r"[0-9a-f]{64}")
# No step may begin with a dot, which rules out ".."; Windows reads "\" and ":" as path syntax.
_PART_FILE = re.compile(rf"(?:{ENCODER}|{LEXICONS})(?:/[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*)+")


def damaged(place: str, cause: str) -> CorefbeamError:
    return CorefbeamError(
        f"the model at {place} is damaged: {cause}. Copy or install it again, or make a new one "
        "with `corefbeam train`"
    )


def parse_json_object(data: bytes, place: str, name: str) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise damaged(place, f"{name} is not valid JSON ({error})") from error
    if not isinstance(value, dict):
        raise damaged(place, f"{name} does not hold a JSON object")
    return value


def check_format(content: Mapping[str, Any], expected: str, place: str, name: str) -> None:
    if content.get("format") != expected:
        raise damaged(place, f'{name} lacks "format": "{expected}"')
    version = content.get("format_version")
    if type(version) is not int or version < 1:
        raise damaged(place, f"{name} gives {version!r} as its format version")
    if version > FORMAT_VERSION:
        raise CorefbeamError(
            f"the model at {place} has format version {version}, but this corefbeam reads "
            f"versions up to {FORMAT_VERSION}. Upgrade corefbeam"
        )


def parse_description(data: bytes, place: str) -> dict[str, Any]:
    """Read model.json, refusing a newer format and any file name that leaves the folder."""
    description = parse_json_object(data, place, DESCRIPTION_FILE)
    check_format(description, MODEL_FORMAT, place, DESCRIPTION_FILE)
    checksums = description.get("checksums")
    if not isinstance(checksums, dict):
        raise damaged(place, f'{DESCRIPTION_FILE} has no "checksums" object')
    for name, checksum in checksums.items():
        if name != WEIGHTS_FILE:
            check_file_name(name, place)
        if not isinstance(checksum, str) or not _SHA256.fullmatch(checksum):
            raise damaged(place, f"the checksum of {name!r} is not a SHA-256")
    for name in (WEIGHTS_FILE, ENCODER_DESCRIPTION_FILE):
        if name not in checksums:
            raise damaged(place, f"{DESCRIPTION_FILE} gives no checksum for {name}")
    return description


def check_file_name(name: str, place: str) -> None:
    if not _PART_FILE.fullmatch(name):
        raise damaged(place, f"{name!r} is not a file within {ENCODER}/ or {LEXICONS}/")


def is_model_file(relative: Path) -> bool:
    """Hidden files are the user's tools' or our own unfinished writes."""
    return not any(step.startswith(".") or step == "__pycache__" for step in relative.parts)


def file_checksum(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def part_files(folder: Path, part: str) -> dict[str, Path]:
    """The files of an encoder or lexicon folder, by the names that they have in a model."""
    return {
        f"{part}/{path.relative_to(folder).as_posix()}": path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and is_model_file(path.relative_to(folder))
    }


def part_checksums(checksums: Checksums, part: str) -> dict[str, str]:
    return {name: value for name, value in checksums.items() if name.startswith(f"{part}/")}


def combined_checksum(checksums: Checksums) -> str:
    """One checksum for several files. It does not depend on where the model lies."""
    return hashlib.sha256(json.dumps(sorted(checksums.items())).encode()).hexdigest()
