"""What the readers know of the file, archive member or crawled page that they read."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from coref_transforms.formats.inputs import InputFile, Skipped
from coref_transforms.formats.records import ReadOptions
from coref_transforms.formats.strays import extension_of, stem_of
from schemas.document import Document, Rejection

Item = Document | Rejection | Skipped


@dataclass(frozen=True)
class Source:
    label: str  # a record's `source`
    name: str  # its path within the folder that was named, with each archive as a folder
    is_named: bool  # by the user, and so never skipped
    options: ReadOptions
    origin: dict[str, Any] = field(default_factory=dict)
    depth: int = 0  # the archives around it

    @classmethod
    def of(cls, file: InputFile, options: ReadOptions) -> Source:
        return cls(file.source, file.name, file.is_named, options)

    @property
    def extension(self) -> str:
        return extension_of(self.name)

    @property
    def stem(self) -> str:
        return stem_of(self.name)

    def member(self, path: str) -> Source:
        """An archive that the user named is like a folder that they named: ids start inside it."""
        return dataclasses.replace(
            self,
            label=f"{self.label}!/{path}",
            name=path if self.is_named else f"{self.stem}/{path}",
            is_named=False,
            origin={"member": f"{self.origin['member']}!/{path}" if self.depth else path},
            depth=self.depth + 1,
        )
