"""Checking an archive before a job reads it."""

from __future__ import annotations

import json
from collections.abc import Iterator

from coref_transforms.archive.reading import Footer, find_parts, read_footer
from coref_transforms.runs.folder import REPORT, OutputFolder
from schemas.errors import CorefbeamError

WORDS_A_TOKEN = 0.85  # near enough for the progress bar


def checked_footers(archive: OutputFolder) -> Iterator[tuple[str, Footer]]:
    """Each part's URL and footer. By the end, a damaged archive has been refused."""
    parts = find_parts(archive.url)
    if not parts or not all(part.endswith(".parquet") for part in parts):
        raise CorefbeamError(
            f"{archive.name} holds no Parquet parts, or holds others. Give the output folder of "
            "`corefbeam annotate --format parquet`: only that keeps the analysis"
        )
    documents = 0
    for part, footer in zip(parts, archive.each(read_footer, parts), strict=True):
        documents += footer.documents
        yield part, footer
    if report := archive.read(REPORT):
        try:
            written = json.loads(report)["documents"]["written"]
        except (ValueError, KeyError, TypeError):
            written = documents
        if written != documents:
            raise CorefbeamError(
                f"{archive.name} is damaged: its parts hold {documents:,} documents, but its "
                f"report.json says {written:,}. Restore the parts, or delete report.json to use "
                "what is there"
            )
