"""The start of a job: making an output folder its own, and telling workers what is finished."""

from __future__ import annotations

import dataclasses
import json
import logging
import posixpath
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from coref_transforms import __version__
from coref_transforms.archive.documents import to_json
from coref_transforms.formats.records import excerpt
from coref_transforms.resolution import Settings
from coref_transforms.runs.folder import (
    DAMAGED,
    IDENTITY,
    LAST_INPUTS,
    REPORT,
    WORK,
    OutputFolder,
)
from coref_transforms.runs.job import BUNDLED, Job
from coref_transforms.runs.keys import KeySet, as_entries, digest, keys_of
from coref_transforms.runs.summary import Scoring
from coref_transforms.runs.upgrading import FIRST_DEFAULT_MODEL, upgrade
from schemas.arrow import FORMAT_VERSION
from schemas.errors import CorefbeamError

_LOG = logging.getLogger(__name__)
_GROUPS = ("settings", "decoding", "scoring")


class Finished(NamedTuple):
    """The documents that a folder held, in sight or not, when a job began."""

    keys: KeySet = KeySet()
    shown_format: str | None = None  # where some of them have only a `shown_key`


def claim(job: Job) -> None:
    """The caller holds the folder's lock.

    A run that was cut short is resumed even with `overwrite`, or such a command could never end.
    """
    folder, identity = OutputFolder(job.output), _identity(job)
    stored = folder.read(IDENTITY)
    differences = stored is not None and _differences(stored, job)
    if differences and not job.overwrite:
        raise CorefbeamError(
            f"{folder.name} was written with {differences}. Choose another folder, or pass "
            "--overwrite to replace its results"
        )
    folder.clear_work()
    if stored is None or (job.overwrite and (differences or not folder.is_unfinished())):
        folder.discard_all()
    elif json.loads(stored).get("format_version") == 1:
        upgrade(folder, job)
    if stored != identity:
        folder.write(IDENTITY, identity)
    contents = folder.contents(job.verify)
    _clear_strays(folder, contents.strays)
    keys = np.sort(keys_of(as_entries(b"".join(part.entries for part in contents.parts))))
    shown = job.format * any(part.has_shown_keys for part in contents.parts)
    folder.write(f"{WORK}/{job.token}.finished", f"{shown}\n".encode() + keys.tobytes())
    folder.write(f"{WORK}/{job.token}.token", b"")


@lru_cache(maxsize=1)
def finished_in(output: str, token: str) -> Finished:
    """A worker reads this once."""
    folder = OutputFolder(output)
    data = folder.read(f"{WORK}/{token}.finished")
    if data is None:
        folder.require_token(token)
    shown, _, keys = (data or b"").partition(b"\n")
    return Finished(KeySet(keys), shown.decode() or None)


def fingerprint(job: Job, folder: OutputFolder) -> bytes:
    """The same as long as the command, its inputs and the folder's parts are."""
    command = [__version__, _identity(job).decode(), job.append, job.run.inputs]
    return json.dumps(digest([command, sorted(folder.part_files().items())], 16).hex()).encode()


def unchanged_report(job: Job) -> dict[str, Any] | None:
    """The folder's report, if the job would find nothing to do."""
    folder = OutputFolder(job.output)
    if job.overwrite or job.verify or not job.run.inputs:
        return None
    if folder.read(LAST_INPUTS) != fingerprint(job, folder):
        return None
    try:
        report = json.loads(folder.read(REPORT) or b"")
        return report if report["run"]["rejected"] == 0 else None  # the cause may have passed
    except (ValueError, KeyError, TypeError):
        return None


def _clear_strays(folder: OutputFolder, strays: list[str]) -> None:
    """What is left of a damaged part may still be worth having, so it is only set aside."""
    damaged = [name for name in strays if name.startswith("documents/")]
    if damaged:
        folder.remove(REPORT)
        _LOG.warning(
            "%s of the folder's parts cannot be trusted, such as %s. They move to %s, and their "
            "documents are done again if the input has them.",
            f"{len(damaged):,}",
            damaged[0],
            DAMAGED,
        )
    for name in damaged:
        folder.move(name, f"{DAMAGED}/{posixpath.basename(name).replace('.', '-')}")
    folder.remove_all(set(strays) - set(damaged))


def _identity(job: Job) -> bytes:
    identity = {
        "format_version": FORMAT_VERSION,
        "model": job.model,
        "is_default_model": job.stamp.model.get("name") == BUNDLED,
        "format": job.format,
        "settings": job.stamp.settings,
        "scoring": vars(job.scoring),
    }
    return json.dumps(json.loads(to_json(identity)), indent=1).encode()


def _differences(stored: bytes, job: Job) -> str:
    # A setting that a later release adds is absent from older folders, which had its default.
    defaults = {"settings": dataclasses.asdict(Settings()), "scoring": vars(Scoring())}
    try:
        old = dict(_leaves(json.loads(to_json(defaults)))) | dict(_leaves(json.loads(stored)))
        is_older = old["format_version"] < FORMAT_VERSION
    except (ValueError, TypeError, KeyError, AttributeError):
        return f"settings that are unknown, since {IDENTITY} is damaged"
    new = dict(_leaves(json.loads(_identity(job))))
    was_default = old.get("is_default_model", old.get("model") == FIRST_DEFAULT_MODEL)
    ignored = ["is_default_model", "format_version" * is_older]
    # An upgrade brings a new default model. That must not cost the records of the one before.
    if was_default and new["is_default_model"] and not (job.archive or job.overwrite):
        ignored.append("model")
    return ", ".join(
        f"{name} {excerpt(old[name])} (now {excerpt(new[name])})"
        for name in old
        if name in new and name not in ignored and old[name] != new[name]
    )


def _leaves(values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if name in _GROUPS:
            yield from _leaves(value)
        else:
            yield name, value
