"""All access to files and URLs: their options, retries, atomic writes and locks."""

from coref_transforms.storage.folders import Folder, replacing
from coref_transforms.storage.locking import locked
from coref_transforms.storage.places import (
    STANDARD_INPUT,
    Location,
    Place,
    is_url,
    is_web,
    name_of,
    without_secrets,
)
from coref_transforms.storage.retries import cause_of, with_retries
from coref_transforms.storage.streams import Unreadable, open_input

__all__ = [
    "STANDARD_INPUT",
    "Folder",
    "Location",
    "Place",
    "Unreadable",
    "cause_of",
    "is_url",
    "is_web",
    "locked",
    "name_of",
    "open_input",
    "replacing",
    "with_retries",
    "without_secrets",
]
