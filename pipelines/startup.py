"""Setting up a process of the command line or a worker, so that it starts fast and stays quiet."""

from __future__ import annotations

import gc
import os
import sys
import warnings
from functools import cache
from typing import Any

# Each worker has one core, so a library's own threads would only compete with the other workers.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "GRPC_VERBOSITY": "NONE",
}


class HiddenPackages:
    """Hides packages from libraries that would import them only because they are there."""

    def __init__(self, *names: str) -> None:
        self._names = names

    def find_spec(self, name: str, *_: object) -> None:
        if name in self._names:
            raise ModuleNotFoundError(f"corefbeam runs without {name}", name=name)


def prepare_process() -> None:
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    # By default, a fifth of the start goes into collections that find no garbage.
    gc.set_threshold(400_000, 10, 10)


@cache
def import_beam() -> Any:
    # Beam is slow to import them, for parts that we do not use.
    hidden = HiddenPackages("pandas", "pymongo")
    sys.meta_path.insert(0, hidden)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            import apache_beam
    finally:
        sys.meta_path.remove(hidden)
    gc.freeze()  # modules are never garbage, so no collection need look at them again
    return apache_beam
