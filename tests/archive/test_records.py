import datetime
import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.archive import (
    Stamp,
    annotation_record,
    batch_to_documents,
    documents_to_batch,
    encode_part,
    read_output,
    read_part,
    read_stamp,
)
from coref_transforms.archive.stored import annotations_to_batch, batch_to_annotations
from schemas.arrow import ARCHIVE_SCHEMAS, RECORD_SCHEMA
from schemas.document import Document
from tests.archive.samples import plain, sample_annotation
from tests.commands import FIXTURES, parts

STAMP = Stamp("abc", {"name": "english"}, {"scheme": "gum"})

annotations = st.builds(
    sample_annotation,
    st.lists(st.text(min_size=1, max_size=4), max_size=12),
    seed=st.integers(0, 9),
    given=st.booleans(),
    metadata=st.dictionaries(st.text(max_size=3), st.none() | st.integers() | st.text(max_size=3)),
)


def write(folder, items, format="parquet", name="part-0"):
    path = folder / "documents" / f"{name}.{format}"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(encode_part(items, format, STAMP))
    return path


@settings(max_examples=40)
@given(st.lists(annotations, max_size=4), st.integers(0, 4))
def test_batches_and_their_slices_lose_nothing(items, start):
    start = min(start, len(items))
    batch = annotations_to_batch(items)
    batch.validate(full=True)
    assert plain(batch_to_annotations(batch.slice(start))) == plain(items[start:])
    documents = [item.document for item in items]
    assert batch_to_documents(documents_to_batch(documents).slice(start)) == documents[start:]


@settings(max_examples=25)
@given(items=st.lists(annotations, max_size=4))
def test_parts_lose_nothing(tmp_path_factory, items):
    folder = tmp_path_factory.mktemp("parts")
    assert plain(list(read_part(write(folder, items)))) == plain(items)
    from_lines = read_part(write(folder, items, "jsonl"))
    assert list(map(annotation_record, from_lines)) == list(map(annotation_record, items))


def test_annotations_compare_by_content():
    changed = sample_annotation(seed=1, given=True)
    assert batch_to_annotations(annotations_to_batch([changed])) == [changed]
    changed.analysis.candidates.scores[0] += 1
    assert changed != sample_annotation(seed=1, given=True)


@pytest.mark.parametrize("name", ["archive-v1", "resolved-v1/parquet"])
def test_records_of_version_1_open_whole_and_can_be_written_again(tmp_path, name):
    folder = FIXTURES / name
    items = list(read_output(folder))
    assert plain(list(read_part(write(tmp_path, items)))) == plain(items)
    columns = ARCHIVE_SCHEMAS[1]
    rows = pq.read_table(folder / "documents").to_pylist()
    assert (
        pa.Table.from_pylist(annotations_to_batch(items).to_pylist(), columns).to_pylist() == rows
    )


def test_json_lines_of_version_1_open_whole():
    def without_new_fields(new, old):
        if isinstance(old, dict):
            return {key: without_new_fields(new[key], value) for key, value in old.items()}
        if isinstance(old, list):
            return [without_new_fields(*pair) for pair in zip(new, old, strict=True)]
        return new

    [part] = parts(FIXTURES / "resolved-v1" / "jsonl")
    [item], stored = read_part(part), json.loads(part.read_text())
    assert without_new_fields(annotation_record(item), stored) == stored
    assert [edit.confidence for edit in item.edits] == [None] * 4


def test_parquet_and_json_lines_hold_the_same_fields(tmp_path):
    items = [sample_annotation(seed=1, given=True, metadata={"year": 1}), sample_annotation()]
    rows = pq.read_table(write(tmp_path, items), columns=RECORD_SCHEMA.names).to_pylist()
    for row in rows:
        row["metadata"], row["origin"] = json.loads(row["metadata"]), json.loads(row["origin"])
    lines = write(tmp_path, items, "jsonl").read_text(encoding="utf-8").splitlines()
    assert [json.loads(line) for line in lines] == rows
    assert rows[0]["sentences"][0] == {"start": 0, "end": 15, "token_start": 0, "token_end": 5}
    assert rows[0]["gold_chains"][0][1] == {
        "start": 12,
        "end": 13,
        "token_start": 3,
        "token_end": 4,
    }


def test_parts_with_unlike_metadata_are_one_table(tmp_path):
    write(tmp_path, [sample_annotation(metadata={"year": 1999})], name="part-0")
    write(tmp_path, [], name="part-1")
    write(tmp_path, [sample_annotation(metadata={"year": ["late"]}, given=True)], name="part-2")
    assert pq.read_table(tmp_path / "documents").num_rows == 2
    years = [item.document.metadata["year"] for item in read_output(tmp_path)]
    assert years == [1999, ["late"]]


def test_a_part_names_its_model_and_settings(tmp_path):
    path = write(tmp_path, [])
    assert read_stamp(path) == STAMP
    assert json.loads(pq.read_schema(path).metadata[b"corefbeam"])["format_version"] == 2


def test_a_large_part_keeps_its_order_over_row_groups(tmp_path):
    items = [sample_annotation(["x" * 400_000], seed=seed) for seed in range(7)]
    path = write(tmp_path, iter(items))
    assert pq.read_metadata(path).num_row_groups == 3
    assert plain(list(read_part(path))) == plain(items)


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_values_that_json_or_utf8_lack_are_replaced(tmp_path, format):
    metadata = {"score": [float("nan")], "day": datetime.date(2001, 2, 3), "odd": "\udc80"}
    [item] = read_part(write(tmp_path, [sample_annotation(["a\ud800"], metadata=metadata)], format))
    assert item.document.metadata == {"score": [None], "day": "2001-02-03", "odd": "\ufffd"}
    assert item.document.text == "a\ufffd"


def test_a_record_is_one_line_for_every_reader():
    item = sample_annotation(["a\u2028b\x85c\u2029\x0c\r\n"])
    [line] = encode_part([item], "jsonl", STAMP).decode().splitlines()
    assert json.loads(line)["text"] == item.document.text


def test_an_empty_document_is_a_record():
    assert batch_to_documents(documents_to_batch([Document("", "")])) == [Document("", "")]


def test_writing_and_reading_do_not_import_pandas(tmp_path, repository):
    program = (
        "import sys, pathlib\n"
        "from coref_transforms.archive import *\n"
        "from tests.archive.samples import sample_annotation\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "path.write_bytes(encode_part([sample_annotation(given=True)], 'parquet', Stamp()))\n"
        "print(len(list(read_part(path))), 'pandas' in sys.modules)"
    )
    command = [sys.executable, "-c", program, tmp_path / "part-0.parquet"]
    assert subprocess.check_output(command, cwd=repository, text=True) == "1 False\n"
