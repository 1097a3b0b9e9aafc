import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.formats import ReadOptions, read_documents
from coref_transforms.formats.inputs import find_inputs
from coref_transforms.runs.batches import Batch
from coref_transforms.runs.reading import Cutter, Reading, Share, divide
from coref_transforms.runs.tasks import Task, plan_tasks, share_out
from schemas.document import Document, Rejection

ROWS = [{"text": f"Story {number} is short. " * 9, "year": number} for number in range(120)]
LINES = "".join(json.dumps(row) + "\n" * (1 + row["year"] % 2) for row in ROWS).encode()


def documents(sizes):
    return [Document(f"d{number}", "word " * size) for number, size in enumerate(sizes)]


def cut(items, limit):
    cutter = Cutter("0", limit, Reading())
    return [*(batch for item in items for batch in cutter.add(item)), cutter.cut()]


@settings(max_examples=30)
@given(st.lists(st.integers(0, 900), max_size=60))
def test_batches_hold_every_document_once_and_stay_within_their_size(sizes):
    batches = cut(documents(sizes), 400)
    assert [each for batch in batches for each in batch.results()] == documents(sizes)
    assert all(each.receipt.words <= 400 or len(each.entries) == 1 for each in batches)


def test_a_batch_travels_as_arrow():
    items = [*documents([3, 4]), Rejection("a.jsonl", "line 3", "no text", content="{}")]
    (batch,) = cut(items, 400)
    data = batch.to_bytes()
    assert pa.ipc.open_stream(data.partition(b"\n")[2]).read_all()["id"].to_pylist() == ["d0", "d1"]
    copy = Batch.from_bytes(data)
    assert list(copy.results()) == items and copy.receipt == batch.receipt


def test_a_document_nested_too_deeply_for_a_worker_is_rejected_alone():
    nested = []
    for _ in range(950):
        nested = [nested]
    (batch,) = cut([Document("deep", "text", metadata={"field": nested}), *documents([3])], 400)
    assert [each.id for _, each in batch.rejections] == ["deep"]
    assert batch.records.values == documents([3])


def test_huge_fields_beside_short_texts_make_batches_smaller():
    heavy = [Document(str(n), "Hi.", metadata={"html": "x" * 400_000}) for n in range(6)]
    assert len(cut(heavy, 1000)) == 6


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.parquet"])
def test_a_large_file_is_divided_and_gives_the_same_documents(tmp_path, name):
    path, reading = tmp_path / name, Reading(shard_words=100)
    if name == "a.parquet":
        pq.write_table(pa.Table.from_pylist(ROWS), path, row_group_size=2, use_dictionary=False)
    else:
        path.write_bytes(gzip.compress(LINES) if name.endswith(".gz") else LINES)
    planned = plan_tasks(find_inputs([path]), ReadOptions(), reading.shard_words)
    tasks = [each for task in planned for each in divide(task, reading)]
    assert len(tasks) > 10 and all(bool(task.dealt) == name.endswith(".gz") for task in tasks)
    found = [each for batch in Share(tasks, reading).batches() for each in batch.results()]
    assert found == list(read_documents(str(path)))


def test_the_driver_opens_no_text_file(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(LINES)
    (tmp_path / "b.txt").write_text("Hi.")
    files = find_inputs([tmp_path])
    for path in tmp_path.iterdir():
        path.unlink()
    assert [task.is_large for task in plan_tasks(files, ReadOptions(), 100)] == [True, False]


@given(st.lists(st.integers(0, 100), min_size=1, max_size=30), st.integers(1, 5))
def test_shares_differ_by_at_most_one_task(sizes, workers):
    shares = share_out([Task(f"{n:03}", words) for n, words in enumerate(sizes)], workers)
    assert len({task.position for share in shares for task in share}) == len(sizes)
    loads = [sum(task.words + 1 for task in share) for share in shares]
    assert max(loads) - min(loads) <= max(sizes) + 1
