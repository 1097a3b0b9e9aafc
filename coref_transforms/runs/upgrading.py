"""Taking over a folder of format version 1, whose manifests do not name their documents."""

from __future__ import annotations

import json
import logging
import posixpath
import re

from coref_transforms.archive import encode_part
from coref_transforms.archive.reading import decode_parquet
from coref_transforms.archive.records import annotation_from_record
from coref_transforms.formats import ReadOptions, read_documents
from coref_transforms.runs.folder import IDENTITY, MANIFESTS, OutputFolder
from coref_transforms.runs.job import Job
from coref_transforms.runs.keys import shown_key, source_hash
from coref_transforms.runs.parts import Part, Row, Stored, pack, with_source
from coref_transforms.runs.summary import Summary, summarise
from coref_transforms.storage import Unreadable, name_of
from schemas.document import Document

FIRST_DEFAULT_MODEL = "fe547929e505e2f9"

_LOG = logging.getLogger(__name__)
_DOCUMENT_STARTS = {
    "conll": re.compile(rb"(?m)^(?=#begin document)"),
    "conllu": re.compile(rb"(?<=\n\n)(?=(?:#.*\n)*?# *newdoc\b)"),
}


def upgrade(folder: OutputFolder, job: Job) -> None:
    """No record is computed again. Rejections are dropped, and so tried again.

    Parquet parts are rewritten with today's columns, since few tools read a mix of schemas.
    """
    _LOG.warning("Upgrading %s, which an earlier release wrote. Its records stay.", folder.name)
    model = json.loads(folder.read(IDENTITY) or b"")["model"]
    for name in folder.sizes(MANIFESTS):
        part = Part(posixpath.basename(name), job.format, model=model)
        manifest, data = folder.read(name), folder.read(part.file)
        try:
            content = json.loads(manifest or b"")
            total = Summary.from_json(content)
            del total.counts["documents/rejected"]
            # Parquet has checksums of its own, and may have been rewritten by an upgrade that died.
            if not data or (len(data) != content["files"][part.file] and job.format != "parquet"):
                continue
            stored = _upgraded(part, data, total, job, folder.url_of(part.file))
        except Unreadable:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            continue  # It is upgraded already, or damaged, which the claim goes on to find.
        if stored.data != data:
            folder.write(part.file, stored.data)
        folder.write(name, stored.manifest)


def _upgraded(part: Part, data: bytes, total: Summary, job: Job, url: str) -> Stored:
    rows = []
    part.has_shown_keys = True
    if part.format == "parquet":
        annotations, stamp = decode_parquet(data, part.file)
        for each in annotations:
            each.document.source = name_of(each.document.source)
            entry = shown_key(each.document, "parquet") + source_hash(each.document.source)
            rows.append(Row(entry, summarise(each, job.scoring)))
        return pack(part, encode_part(annotations, "parquet", stamp), rows, total)
    if part.format == "jsonl":
        lines = data.splitlines(keepends=True)
        for number, line in enumerate(lines):
            each = annotation_from_record(json.loads(line))
            if (source := name_of(each.document.source)) != each.document.source:
                lines[number] = with_source(line, source)
            entry = shown_key(each.document, "jsonl") + source_hash(source)
            rows.append(Row(entry, summarise(each, job.scoring), len(lines[number])))
        return pack(part, b"".join(lines), rows, total)
    records = filter(None, _DOCUMENT_STARTS[part.format].split(data))
    documents = read_documents(url, ReadOptions(input_format=part.format))
    for record, document in zip(records, documents, strict=True):
        if not isinstance(document, Document):
            raise ValueError(document.reason)
        # CoNLL keeps too little to count a document again, so the first bears the part's counts.
        summary = Summary() if rows else total + Summary()
        summary.counts["documents/written"] = 1
        rows.append(Row(shown_key(document, part.format) + source_hash(""), summary, len(record)))
    return pack(part, data, rows, total)
