"""Tables as pandas, Spark and Hugging Face save them."""

import json

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_transforms.formats import ReadOptions, Skipped, read_inputs, records
from coref_transforms.formats.tables import table_rows
from schemas.errors import CorefbeamError
from tests.formats.samples import write_files

TEXTS = ['Nora said "no", and she left.', "Tom\\Ann sang.", "It rained."]
FRAME = pd.DataFrame({"id": ["a", "b", "c"], "text": TEXTS, "year": [1, 2, 3]})
WANTED = [(name, text, {"year": year}) for name, text, year in FRAME.to_numpy().tolist()]


def brief(documents):
    return [(each.id, each.text, each.metadata) for each in documents]


def cells(content, is_tsv):
    rows = table_rows(iter(content.splitlines(keepends=True)), is_tsv, ReadOptions())
    return [row["text"] for _, row in rows]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "split", "records"])
def test_every_orient_of_pandas_is_read(read, orient, indent):
    assert brief(read("a.json", FRAME.to_json(orient=orient, indent=indent))) == WANTED
    if orient != "records":
        content = FRAME.set_index("id").to_json(orient=orient, indent=indent)
        assert brief(read("a.json", content)) == WANTED


def test_the_orients_table_and_values_are_read(read):
    assert brief(read("a.json", FRAME.to_json(orient="table", index=False))) == WANTED
    assert [each.text for each in read("a.json", FRAME.to_json(orient="values"))] == TEXTS
    assert [each.text for each in read("a.json", FRAME["text"].to_json())] == TEXTS
    titled = FRAME.assign(title="A title").to_json(orient="values")
    assert "--text-field" in read("a.json", titled)[0].reason
    assert [each.text for each in read("a.json", titled, text_field="1")] == TEXTS


def test_a_nested_field_can_be_named(read):
    content = json.dumps({"data": {"text": "One.", "lang": "en"}, "meta": {"key": 7}})
    found = read("a.jsonl", content, text_field="data.text", id_field="meta.key")
    assert brief(found) == [("7", "One.", {"data": {"lang": "en"}, "meta": {}})]


def test_resolve_many_takes_a_data_frames_rows(resolver):
    for table in (FRAME, FRAME.set_index("id"), pa.Table.from_pandas(FRAME)):
        assert brief(each.document for each in resolver.resolve_many(table)) == WANTED
    assert [each.document.text for each in resolver.resolve_many(FRAME["text"])] == TEXTS


@pytest.mark.parametrize("wrong", [None, 7, b"text", [7], pd.DataFrame({"review": ["Good."]})])
def test_resolve_many_explains_a_wrong_argument(resolver, wrong):
    with pytest.raises(CorefbeamError, match="give|name the"):
        list(resolver.resolve_many(wrong))


@given(st.lists(st.text('ab ,"\\', min_size=1).map(lambda text: text + "."), min_size=1))
def test_unquoted_tsv_keeps_every_row(texts):
    assert cells("id\ttext\n" + "".join(f"1\t{text}\n" for text in texts), True) == texts


def test_quotes_of_two_rows_in_tsv_do_not_pair_up():
    assert cells('id\ttext\n1\t"Go\n2\tNo.\n3\tStop"\n', True) == ['"Go', "No.", 'Stop"']
    assert cells('id\ttext\n1\t"Go\non"\n2\t"a ""b"""\n', True) == ["Go\non", 'a "b"']


def test_sparks_backslashes_escape_quotes_but_others_stay():
    spark = 'id,text\n1,"Nora said \\"no\\", and left."\n2,"\\"Go\\""\n3,C:\\new\n'
    assert cells(spark, False) == ['Nora said "no", and left.', '"Go"', "C:\\new"]
    assert cells('id,text\n1,"a, C:\\"\n2,"b, ""c"""\n', False) == ["a, C:\\", 'b, "c"']


def test_an_overlong_csv_line_is_rejected_alone(read, monkeypatch):
    monkeypatch.setattr(records, "MAX_LINE_CHARACTERS", 100)
    one, rejection, three = read("a.csv", f"id,text\n1,One.\n2,{'x' * 500}\n3,Three.\n")
    assert (one.text, rejection.place, three.text) == ("One.", "line 3", "Three.")


def test_a_very_wide_csv_is_read(read):
    (document,) = read("a.csv", "text" + ",x" * 50_000 + "\nOne." + ",1" * 50_000)
    assert (document.text, len(document.metadata)) == ("One.", 50_000)


def test_a_partitioned_folder_gives_its_columns_and_no_bookkeeping(tmp_path):
    FRAME.to_parquet(tmp_path, partition_cols=["year"])
    strays = "_SUCCESS _metadata _common_metadata year=1/_committed_12 _delta_log/0.json".split()
    items = list(read_inputs([write_files(tmp_path, dict.fromkeys(strays, '{"added": []}'))]))
    assert brief(each for each in items if not isinstance(each, Skipped)) == WANTED
    assert len(items) == len(WANTED) + len(strays)


def test_a_saved_dataset_of_hugging_face_gives_its_rows_alone(tmp_path):
    strays = ["dataset_dict.json", "train/dataset_info.json", "train/state.json"]
    write_files(tmp_path, dict.fromkeys(strays, '{"splits": ["train"]}'))
    FRAME.to_feather(tmp_path / "train/data-00000-of-00001.arrow")
    items = read_inputs([tmp_path])
    assert brief(each for each in items if not isinstance(each, Skipped)) == WANTED


@pytest.mark.parametrize("writer", [pa.ipc.new_stream, pa.ipc.new_file])
def test_arrow_files_are_read_and_a_cut_one_is_rejected(read, writer):
    sink, table = pa.BufferOutputStream(), pa.Table.from_pandas(FRAME)
    with writer(sink, table.schema) as file:
        file.write_table(table)
    content = sink.getvalue().to_pybytes()
    assert brief(read("data-00000-of-00001.arrow", content)) == WANTED
    assert "copy it again" in read("a.arrow", content[:-60])[-1].reason
