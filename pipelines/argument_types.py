"""What all groups of options share. They import nothing heavy, so that --help is instant."""

from __future__ import annotations

import argparse
import dataclasses
from argparse import Namespace
from collections.abc import Callable
from typing import Any

AddCommand = Callable[..., argparse.ArgumentParser]
"""Takes a name, a summary and the functions that add its groups of options."""

INPUTS = "a file, folder, glob, fsspec URL, or - for standard input"


def number(kind: type, least: float, most: float = float("inf")) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        value = kind(text)
        if not least <= value <= most:
            bounds = f"from {least} to {most}" if most < float("inf") else f"of at least {least}"
            raise argparse.ArgumentTypeError(f"give a number {bounds}, not {text}")
        return value

    convert.__name__ = "whole number" if kind is int else "number"
    return convert


SHARE, COUNT, POSITIVE = number(float, 0, 1), number(int, 0), number(int, 1)


def fill(kind: type, arguments: Namespace, **given: Any) -> Any:
    """A dataclass filled from the arguments that have its fields' names."""
    names = [field.name for field in dataclasses.fields(kind)]
    found = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    return kind(**(found | given))
