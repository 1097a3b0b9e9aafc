import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from coref_transforms.archive import Stamp, encode_part, find_parts, read_output, read_part
from schemas.errors import CorefbeamError
from tests.archive.samples import plain, sample_annotation

ITEMS = [sample_annotation(seed=1, given=True), sample_annotation()]


@pytest.fixture
def part(tmp_path):
    path = tmp_path / "part-0.parquet"
    path.write_bytes(encode_part(ITEMS, "parquet", Stamp()))
    return path


def test_a_newer_archive_is_refused(part):
    stamp = {"corefbeam": json.dumps({"format_version": 99})}
    pq.write_table(pa.table({"new": [1]}, metadata=stamp), part)
    with pytest.raises(CorefbeamError, match=r"part-0.parquet.*version 99.*Upgrade"):
        list(read_part(part))


def test_parquet_of_another_program_is_refused(part):
    pq.write_table(pa.table({"text": ["a"]}), part)
    with pytest.raises(CorefbeamError, match=r"part-0.parquet: not a corefbeam archive"):
        list(read_part(part))


def test_a_part_that_lost_a_column_is_refused(part):
    pq.write_table(pq.read_table(part).drop_columns(["analysis"]), part)
    with pytest.raises(CorefbeamError, match=r"part-0.parquet.*columns"):
        list(read_part(part))


@pytest.mark.parametrize("length", [0, 3, 500, -1])
def test_a_truncated_part_is_refused(part, length):
    part.write_bytes(part.read_bytes()[:length])
    with pytest.raises(CorefbeamError, match=r"part-0.parquet: the part is damaged"):
        list(read_part(part))


def test_a_changed_byte_never_changes_a_record_unnoticed(part):
    whole = part.read_bytes()
    refusals = 0
    for position in random.Random(0).sample(range(len(whole)), 200):
        changed = bytearray(whole)
        changed[position] ^= 0x14
        part.write_bytes(changed)
        try:
            items = list(read_part(part))
        except CorefbeamError as error:
            assert "part-0.parquet" in str(error)
            refusals += 1
        else:
            assert plain(items) == plain(ITEMS), position
    assert refusals > 50


@pytest.mark.parametrize("line", [b'{"id": "a"}', b"[1]", b'{"id": ', b"\xff"])
def test_a_broken_json_record_is_refused_by_line(tmp_path, line):
    path = tmp_path / "part-0.jsonl"
    path.write_bytes(encode_part(ITEMS, "jsonl", Stamp()) + line)
    with pytest.raises(CorefbeamError, match=r"part-0.jsonl, line 3: the part is damaged"):
        list(read_part(path))


def test_a_folder_without_parts_is_refused(tmp_path):
    (tmp_path / "notes.jsonl").write_text("{}")
    assert find_parts(tmp_path) == find_parts(tmp_path / "missing") == []
    with pytest.raises(CorefbeamError, match="found no documents/part-"):
        list(read_output(tmp_path))
