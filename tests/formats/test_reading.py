import bz2
import csv
import gzip
import io
import json
import lzma

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_transforms.formats import (
    Skipped,
    json_values,
    read_documents,
    read_inputs,
    records,
)
from coref_transforms.formats.inputs import find_inputs
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError

TEXTS = ['Zoë said, "It’s mine"; she left.', "Two\nlines."]
WANTED = [("1", TEXTS[0], {"genre": "a"}), ("2", TEXTS[1], {"genre": "b"})]
ROWS = [{"id": int(number), "text": text, **more} for number, text, more in WANTED]


def table(delimiter=",", header=("id", "text", "genre"), rows=ROWS):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([header, *(row.values() for row in rows)])
    return buffer.getvalue()


def lines(rows=ROWS):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def brief(items):
    return [
        (each.id, each.text, each.metadata) if isinstance(each, Document) else each
        for each in items
    ]


FILES = {
    "plain.jsonl": lines(),
    "spaced.jsonl": "\n" + lines().replace("\n", "\r\n\r\n"),
    "lines.json": lines(),
    "lines": lines(),
    "float-ids.jsonl": lines([row | {"id": float(row["id"])} for row in ROWS]),
    "array.json": json.dumps(ROWS),
    "array.jsonl": json.dumps(ROWS, indent=2),
    "indented.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}, indent=1),
    "plain.csv": table(),
    "semicolons.csv": "sep=;\r\n" + table(";"),
    "titled.csv": "My corpus,,\r\n,,\r\n" + table() + ",,\r\n\r\n",
    "capitals.csv": table(header=("ID", " Text ", "genre")),
    "joined.csv": table(rows=ROWS[:1]) + "\ufeff" + table(rows=ROWS[1:]),
    "plain.tsv": table("\t"),
    "tabs": table("\t"),
    "export": table(header=("id", "body", "genre")),
    "why?.csv": ",,\r\n" + table(),
    "dated.csv": "Exported,2024,Ann\r\n" + table(),
    "pages.jsonl": lines([{"data": [row]} for row in ROWS]),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_ordinary_files_give_the_same_documents(read, name, encoding):
    assert brief(read(name, FILES[name].encode(encoding, "ignore"))) == WANTED


@pytest.mark.parametrize("extension", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_are_read(read, extension):
    compress = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}.get(
        extension, lambda data: pa.compress(data, "zstd", asbytes=True)
    )
    assert brief(read(f"a.csv.{extension}", compress(table().encode()))) == WANTED
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(ROWS), sink)
    assert brief(read(f"a.parquet.{extension}", compress(sink.getvalue()))) == WANTED
    assert brief(read("a.parquet", sink.getvalue())) == WANTED


@given(
    st.lists(
        st.text(
            st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff")
            | st.sampled_from('\n,;"')
        ),
        min_size=1,
    )
)
def test_any_text_survives_each_format(tmp_path_factory, texts):
    rows = [{"id": f"d{number}", "text": text, "genre": "x"} for number, text in enumerate(texts)]
    folder = tmp_path_factory.mktemp("any")
    for name, content in (
        ("a.csv", table(rows=rows)),
        ("a.jsonl", lines(rows)),
        ("a.json", json.dumps(rows)),
    ):
        (folder / name).write_bytes(content.encode())
        assert [each.text for each in read_documents(str(folder / name))] == texts


@given(st.binary(max_size=200), st.sampled_from(list(FILES)), st.integers(0, 150))
def test_damage_never_raises(tmp_path_factory, noise, name, place):
    content, path = FILES[name].encode(), tmp_path_factory.mktemp("damaged") / name
    path.write_bytes(content[:place] + noise + content[place:])
    assert all(isinstance(each, Document | Rejection) for each in read_documents(str(path)))


def test_text_is_kept_as_it_is(read):
    text = "Zoë 🐈 e\u0301\r\nwrapped.\r\n"
    assert brief(read("story.txt", text)) == [("story", text, {})]
    assert brief(read("empty.txt", "")) == [("empty", "", {})]


def test_records_without_ids_are_numbered_whatever_the_blank_lines(read):
    assert [each.id for each in read("a.jsonl", '\n{"text": "x"}\n\n{"Text": ""}\n')] == [
        "a:1",
        "a:2",
    ]


def test_fields_can_be_named(read):
    found = read("a.csv", "Key,Review\n7,Good.\n", text_field="review", id_field="KEY")
    assert brief(found) == [("7", "Good.", {})]
    (rejection,) = read("a.csv", "Key,Review\n7,Good.\n")
    assert "'Review'" in rejection.reason and "--text-field" in rejection.reason
    assert brief(read("export", "Key,Review\n7,Good.\n", text_field="review"))[0][1] == "Good."


def test_a_row_is_not_taken_for_the_header(read):
    (rejection,) = read("a.csv", "id,type,review\n1,article,Good.\n2,blog,Bad.\n")
    assert "'review'" in rejection.reason and "--text-field" in rejection.reason


def test_a_table_typed_with_spaces_loses_them_and_its_quotes(read):
    found = read("a.csv", 'id, text\n1, "Good."\n2, "Bad, very."\n3, Fine\n')
    assert [each.text for each in found] == ["Good.", "Bad, very.", "Fine"]


def test_a_list_inside_a_record_is_not_taken_for_the_documents(read):
    rows = [{"review": "Bob sang.", "entities": [{"text": "Bob"}]}] * 3
    for name, content in (("a.jsonl", lines(rows)), ("a.json", json.dumps(rows))):
        assert ["--text-field" in each.reason for each in read(name, content)] == [True] * 3
    assert brief(read("a.json", json.dumps({"articles": ROWS}))) == WANTED


def test_an_empty_list_of_sentences_does_not_hide_the_text(read):
    (document,) = read("a.jsonl", '{"content": "Bob sang.", "sentences": []}')
    assert (document.text, document.tokens) == ("Bob sang.", None)


@pytest.mark.parametrize("count", [1, 2])
def test_an_array_that_is_cut_between_records_says_so(read, count):
    *documents, last = read("a.json", json.dumps(ROWS[:count]).removesuffix("]") + ",")
    assert brief(documents) == WANTED[:count] and "never closes" in last.reason


def test_a_parquet_value_that_python_lacks_rejects_only_its_row(read):
    sink, times = io.BytesIO(), pa.array([2**40, 0], pa.timestamp("s"))
    pq.write_table(pa.table({"text": ["a", "b"], "seen": times}), sink)
    rejection, document = read("a.parquet", sink.getvalue())
    assert (rejection.place, document.text) == ("row 1", "b") and "range" in rejection.reason


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "b"}\n', "not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": null}\n{"text": "b"}\n', "null"),
        ("a.jsonl", '{"text": "a"}\n' + "[" * 5000 + '\n{"text": "b"}\n', "nested too deeply"),
        (
            "a.jsonl",
            '{"text": "a"}\n{"sentences": [["x"]], "clusters": [[[0, 1]]]}\n{"text": "b"}\n',
            "no span",
        ),
        ("a.csv", 'id,text\n1,"open\n2,a\n3,b\n', "quotes"),
        ("a.csv", "id,text\n1,one, two\n2,a\n3,b\n", "3 cells"),
        ("a.csv", "id,text\n1\n2,a\n3,b\n", "ends before its 'text' cell"),
    ],
)
def test_a_broken_record_is_rejected_alone(read, name, content, cause):
    items = read(name, content)
    (rejection,) = [each for each in items if isinstance(each, Rejection)]
    assert rejection.source.endswith(name) and rejection.place == "line 2"
    assert cause in rejection.reason and rejection.content
    assert [each.text for each in items if isinstance(each, Document)] == ["a", "b"]


def test_unquoted_tsv_keeps_its_quotation_marks(read):
    assert read("a.tsv", 'id\ttext\n1\t"Go," he said.\n2\tNo.\n')[0].text == '"Go," he said.'


def test_a_long_cell_is_read(read):
    assert len(read("a.csv", "id,text\n1," + "word " * 100_000)[0].text) == 500_000


def test_a_truncated_archive_gives_what_it_holds_and_a_rejection(read):
    data = gzip.compress(lines([{"text": f"Text {number}."} for number in range(9000)]).encode())
    *documents, last = read("a.jsonl.gz", data[: len(data) // 2])
    assert len(documents) > 3000 and "cannot be read to its end" in last.reason


def test_an_array_is_read_in_pieces(read, monkeypatch):
    monkeypatch.setattr(json_values, "_CHUNK", 7)
    assert brief(read("a.json", json.dumps(ROWS, indent=1))) == WANTED


def test_limits_are_enforced(read, monkeypatch):
    monkeypatch.setattr(records, "MAX_DOCUMENT_CHARACTERS", 50)
    monkeypatch.setattr(records, "MAX_LINE_CHARACTERS", 100)
    monkeypatch.setattr(records, "FREE_EXPANSION_BYTES", 100_000)
    assert "limit of 50" in read("a.txt", "x" * 51)[0].reason
    long_line, after = read("a.jsonl", lines([{"text": "x" * 200}, {"text": "next"}]))
    assert "limit of 100" in long_line.reason and after.text == "next"
    assert (
        "expands" in read("a.jsonl.bz2", bz2.compress(b'{"text": "a"}' + b"\n" * 10**6))[-1].reason
    )


def test_a_folders_strays_are_named_and_not_read(tmp_path):
    strays = {"LICENSE": b"MIT", "photo.png": b"\x89PNG\0\0", "run.py": b"pass", ".hidden": b"x"}
    (tmp_path / "deep").mkdir()
    for name, content in {"deep/a.txt": b"One.", "a.txt": b"Two.", **strays}.items():
        (tmp_path / name).write_bytes(content)
    items = list(read_inputs([str(tmp_path), str(tmp_path / "*.txt")]))
    assert [each.id for each in items if isinstance(each, Document)] == ["a", "deep/a"]
    assert {each.source for each in items if isinstance(each, Skipped)} == {
        str(tmp_path / name) for name in strays
    }
    assert "not a text file" in next(read_documents(str(tmp_path / "photo.png"))).reason


def test_a_missing_input_is_an_error_before_any_reading(tmp_path):
    with pytest.raises(CorefbeamError, match="nothing.*no such file"):
        read_inputs([str(tmp_path / "nothing")])


def test_urls_are_read():
    import fsspec

    fsspec.filesystem("memory").pipe_file("/corpus/a.jsonl", lines().encode())
    assert brief(read_documents("memory://corpus")) == WANTED


def test_tokenised_records_have_inclusive_ends_and_may_be_subwords(read):
    words = {"sentences": [["Ann", "sings", "."], ["She", "rests"]], "clusters": [[[3, 3], [0, 0]]]}
    subwords = {
        "sentences": [["[CLS]", "An", "##n", "sings", ".", "She", "rests", "[SEP]"]],
        "clusters": [[[1, 2], [5, 5]]],
        "subtoken_map": [0, 0, 0, 1, 2, 3, 4, 4],
        "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1],
    }
    for document in read("a.jsonlines", lines([words, subwords])):
        assert (document.text, document.tokens.sentence_starts) == ("Ann sings. She rests", [0, 3])
        assert document.gold.chains == [[(0, 1), (3, 4)]]


def test_every_format_sample_is_read(shared_data):
    items = list(read_documents(str(shared_data / "format-samples")))
    assert all(isinstance(each, Document) and each.tokens.words for each in items)
    by_file = {each.source.rpartition("/")[2]: each for each in items}
    assert len(by_file) == 7
    columns, jsonlines = by_file["singe.conll"], by_file["singe.jsonlines"]
    assert [len(each.gold.chains) for each in (columns, jsonlines)] == [388, 388]
    assert sorted(map(len, columns.gold.chains)) == sorted(map(len, jsonlines.gold.chains))


def test_an_output_folder_within_the_input_hides_only_what_was_written(tmp_path):
    for name in (".corefbeam/run.json", "documents/part-1.jsonl", "report.json", "mine.txt"):
        (tmp_path / "sub" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "sub" / name).write_text("Hi.")
    assert [file.name for file in find_inputs([str(tmp_path)])] == ["sub/mine.txt"]
