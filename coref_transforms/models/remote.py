"""Local copies of models that lie at an fsspec URL."""

from __future__ import annotations

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from coref_transforms.models.description import (
    DESCRIPTION_FILE,
    ENCODER,
    LEXICONS,
    check_file_name,
    damaged,
    file_checksum,
    is_model_file,
    parse_description,
)
from coref_transforms.storage import Place, cause_of, is_url, name_of, replacing, with_retries
from schemas.errors import CorefbeamError

__all__ = ["fetch_model", "file_system", "is_url", "replacing"]


@contextmanager
def file_system(place: str, action: str) -> Iterator[tuple[Any, str]]:
    """The file system and path of a place, with its failures turned into readable errors."""
    try:
        opened = Place(place)
        yield opened.filesystem, opened.path.rstrip("/")
    except CorefbeamError:
        raise
    except Exception as error:  # Each storage client has exception types of its own.
        raise CorefbeamError(
            f"cannot {action} the model at {name_of(place)}: {cause_of(error)}. Check the "
            "place and your access to it"
        ) from error


def fetch_model(url: str) -> Path:
    """A local folder with the model's files. Only model.json is fetched again next time."""
    with file_system(url, "read") as (fs, root):
        url = name_of(url)
        try:
            data = with_retries(fs.cat_file, f"{root}/{DESCRIPTION_FILE}")
        except FileNotFoundError:
            return _fetch_undescribed(fs, root, url)
        checksums = parse_description(data, url)["checksums"]
        folder = cache_folder() / hashlib.sha256(data).hexdigest()[:32]
        for name, checksum in checksums.items():
            target = folder / name
            if target.is_file() and file_checksum(target) == checksum:
                continue
            with replacing(target) as unfinished:
                try:
                    with_retries(fs.get_file, f"{root}/{name}", str(unfinished))
                except FileNotFoundError as error:
                    raise damaged(url, f"{name} is missing") from error
                if file_checksum(unfinished) != checksum:
                    raise damaged(url, f"{name} does not match its checksum")
        with replacing(folder / DESCRIPTION_FILE) as unfinished:
            unfinished.write_bytes(data)
    return folder


def _fetch_undescribed(fs: Any, root: str, url: str) -> Path:
    """An encoder without weights has no checksums to cache it by, so its copy is temporary."""
    folder = _temporary_folder()
    for part in (ENCODER, LEXICONS):
        for path in with_retries(fs.find, f"{root}/{part}"):
            name = path.removeprefix(f"{root}/")
            if name.endswith("/") or not is_model_file(Path(name)):
                continue
            check_file_name(name, url)
            with replacing(folder / name) as unfinished:
                with_retries(fs.get_file, path, str(unfinished))
    return folder


def cache_folder() -> Path:
    try:
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = caches / "corefbeam" / "models"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):  # Cluster workers often have no home to write to.
        return _temporary_folder()
    return folder if os.access(folder, os.W_OK) else _temporary_folder()


def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="corefbeam-model-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
