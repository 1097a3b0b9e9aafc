"""What a file's name says: its extension, its stem, its partition, and whether it is a document."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container
from urllib.parse import unquote

_COMPRESSION = re.compile(r"\.(gz|bz2|xz|zst|zstd)$", re.IGNORECASE)
# The " Smith" of "Dr. Smith" is no extension, and neither is the "Tolkien" of "J.R.R.Tolkien".
_EXTENSION = re.compile(r"(?<=[^/])\.(?![A-Z][a-z]{4,}$)(?![0-9]+$)(\w{1,20})$", re.ASCII)
_CAPITALISED = (".jsonl", ".conll", ".conllu", ".parquet", ".arrow", ".markdown", ".xhtml")

_AS_TEXT = r"(\.(txt|text|md|markdown|rst|html?))?"
_VARIANT = (
    r"([-_.](mit|apache|[al]?gpl|bsd|mpl|cc0?|by|sa|nc|nd|lesser|lib|data|code|first|1st"
    r"|[a-z]{2}(?![-_][a-z]{3})|v?[0-9]+)(v?[0-9])?){0,5}"
)
_ABOUT_THE_FOLDER = re.compile(
    rf"(?i:((licen[cs]e|copying|readme){_VARIANT}|changelog){_AS_TEXT}|requirements\.txt)"
    rf"|((LICEN[CS]E|COPYING|README)[-_.][^ a-z]+|NOTICE|SOURCES?){_AS_TEXT}"
)
_LITTER = re.compile(r"thumbs\.db|desktop\.ini|~\$.*|.*~", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"(?i:_success)|_(common_)?metadata|_(committed|started)_.*|.*_\$folder\$"  # Spark, Databricks
    r"|dataset_(infos?|dict)\.json|cache-[0-9a-f]{16}.*\.arrow"  # Hugging Face
)
_BOOKKEEPING_FOLDERS = frozenset(["_temporary", "_delta_log", "_spark_metadata"])


def extension_of(name: str) -> str:
    bare = _COMPRESSION.sub("", name)
    if bare.lower().endswith(_CAPITALISED):
        return bare.rpartition(".")[2].lower()
    return found[1].lower() if (found := _EXTENSION.search(bare)) else ""


def stem_of(name: str) -> str:
    """The name without extensions, which ids are made from."""
    bare, extension = _COMPRESSION.sub("", name), extension_of(name)
    return bare[: -len(extension) - 1] if extension else bare


def skip_reason(name: str, names: Container[str] = ()) -> str | None:
    """Why a file at this path within a folder is not read. `names` are all the folder's paths."""
    *folders, base = name.split("/")
    if "/." in f"/{name}" or "__MACOSX" in folders:
        return "hidden"
    if _ABOUT_THE_FOLDER.fullmatch(base) or _LITTER.fullmatch(base):
        return "by its name, it is no document"
    is_state = base == "state.json" and posixpath.join(*folders, "dataset_info.json") in names
    if is_state or _BOOKKEEPING.fullmatch(base) or _BOOKKEEPING_FOLDERS.intersection(folders):
        return "the bookkeeping of the tool that wrote the folder"
    page, has_files, _ = name.partition("_files/")
    if has_files and (f"{page}.html" in names or f"{page}.htm" in names):
        return "a part of a saved page"
    return None


def text_of_standoff(name: str) -> str:
    """The name or URL of the text that a brat .ann file marks."""
    before, _, after = name.rpartition(".ann")
    return f"{before}.txt{after}"


def partition_columns(name: str) -> dict[str, str | int | None]:
    """The columns that Hive and Spark keep in folder names, such as year=2024."""
    columns: dict[str, str | int | None] = {}
    for folder in name.split("/")[:-1]:
        column, is_partition, value = map(unquote, folder.partition("="))
        if column and is_partition:
            is_number = re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value)
            is_null = value == "__HIVE_DEFAULT_PARTITION__"
            columns[column] = None if is_null else int(value) if is_number else value
    return columns
