"""The accurate model. The package holds what was trained; its base encoder is fetched once."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path

from coref_transforms.analysis.encoder import DESCRIPTION_FILE, MATRICES_FILE
from coref_transforms.models.description import ENCODER, Checksums, file_checksum, part_checksums
from coref_transforms.storage import cause_of, replacing
from schemas.errors import CorefbeamError

_OFFLINE_FIX = (
    "run `corefbeam export-model accurate -o FOLDER` on a machine that can, and give that folder "
    "as the model"
)


def complete_encoder(shipped: Path, folder: Path, checksums: Checksums) -> None:
    """Make `folder` a whole encoder: the shipped files, and the matrices that they describe."""
    for name, checksum in part_checksums(checksums, ENCODER).items():
        target = folder / name.removeprefix(f"{ENCODER}/")
        if target.is_file() and file_checksum(target) == checksum:
            continue
        try:
            with replacing(target) as unfinished:
                if target.name == MATRICES_FILE:
                    _write_matrices(shipped, unfinished)
                else:
                    shutil.copyfile(shipped / target.name, unfinished)
        except OSError as error:
            raise CorefbeamError(
                f"cannot make the accurate model's {target}: {cause_of(error)}. Free some room "
                "there, or set XDG_CACHE_HOME to another folder"
            ) from error


def _write_matrices(shipped: Path, target: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        from huggingface_hub import hf_hub_download

        from coref_transforms.models.assembly import assemble
    except ImportError as error:
        raise CorefbeamError(
            f"the accurate model needs {error.name} at its first use: install corefbeam with its "
            '`accurate` extra (pip install ".[accurate]" in a clone)'
        ) from error
    settings = json.loads((shipped / DESCRIPTION_FILE).read_bytes())
    base, wanted = settings["base"], settings["base_file"]
    try:
        path = Path(hf_hub_download(base, wanted["name"], revision=wanted["revision"]))
    except Exception as error:  # The hub's client raises the errors of whatever it connects with.
        raise CorefbeamError(
            f"the accurate model needs {base} from huggingface.co at its first use, and cannot get "
            f"it ({type(error).__name__}). Let this machine reach the hub, or {_OFFLINE_FIX}"
        ) from error
    if file_checksum(path) != wanted["sha256"]:
        raise CorefbeamError(
            f"{path.resolve()} is not the file of {base} that the accurate model was trained from. "
            "Delete it, so that it is fetched again"
        )
    with target.open("wb") as file:
        file.writelines(assemble(shipped, path))
