"""Names, formats and encodings."""

import gzip

import pytest

from coref_transforms.formats import describe_warnings, read_inputs
from coref_transforms.formats.strays import skip_reason
from tests.formats.samples import STORY, write_files

LOG = "".join(f"Dec 12 2023 Nora left at {hour} and came back\n" for hour in range(9))
VERSES = "".join(f"Genesis 1 {verse} And the evening was the day\n" for verse in range(1, 9))
COLUMNS = "".join(f"a 0 {number} word NN -\n" for number in range(9))
POLISH = "Zażółć gęślą jaźń. Pchnąć w tę łódź jeża lub ośm skrzyń fig."


@pytest.mark.parametrize("text", [LOG, VERSES, "From me to you\nPS: hi"])
@pytest.mark.parametrize("name", ["a.txt", "a"])
def test_prose_is_not_taken_for_another_format(read, name, text):
    (document,) = read(name, text)
    assert (document.text, document.warnings) == (text, [])


@pytest.mark.parametrize(("text", "kind"), [(COLUMNS, "conll"), ('{"text": "One."}\n', "jsonl")])
def test_a_known_extension_decides_and_a_warning_gives_the_other_way(read, text, kind):
    (document,) = read("a.txt", text)
    assert document.text == text
    assert f"--input-format {kind}" in describe_warnings(dict.fromkeys(document.warnings, 1))[0]
    assert read("a.txt", text, input_format=kind)[0].text != text


@pytest.mark.parametrize(
    "name",
    [
        "License to Kill.txt",
        "license-to-kill.txt",
        "Copying Beethoven.md",
        "Readme and weep.txt",
        "Interview with Dr. Smith",
        "J.R.R.Tolkien",
        "Minutes 12.03.2024",
    ],
)
def test_an_ordinary_name_is_read(tmp_path, name):
    (document,) = read_inputs([write_files(tmp_path, {name: "Nora sang."})])
    assert document.id == name.removesuffix(".txt").removesuffix(".md")


@pytest.mark.parametrize(
    "name", ["LICENSE", "license.txt", "LICENSE-MIT", "README.de.md", "~$a.docx"]
)
def test_what_is_about_the_folder_is_skipped(name):
    assert skip_reason(name)


@pytest.mark.parametrize(
    "text", ["It cost £65.", "naïve résumé", "20°C, ½ a mile", "Niccolò left Forlì.", STORY]
)
def test_english_in_windows_1252_is_read_and_named(read, text):
    (document,) = read("a.txt", text.encode("cp1252"))
    assert (document.text, document.warnings) == (text, ["assumed_encoding_windows-1252"])


@pytest.mark.parametrize(
    ("text", "encoding"), [(POLISH, "windows-1250"), ("Мороз и солнце, день", "windows-1251")]
)
def test_another_code_page_is_read_and_named(read, text, encoding):
    (found,) = read("a.txt", text.encode(encoding))
    assert (found.text, found.warnings) == (text, [f"assumed_encoding_{encoding}"])
    assert "--encoding" in describe_warnings({found.warnings[0]: 1})[0]
    (named,) = read("a.txt", text.encode(encoding), encoding=encoding)
    assert (named.text, named.warnings) == (text, [f"encoding_{encoding}"])


def test_windows_1252_may_come_late_or_amid_utf_8(read):
    for start in ("Zoë’s café. ", "word " * 50_000):
        (document,) = read("a.txt", start.encode() + "José’s".encode("cp1252"))
        assert document.text == f"{start}José’s" and document.warnings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_unicode_needs_no_warning(read, name, encoding):
    (document,) = read(name, gzip.compress("Zoë sang for Wałęsa.".encode(encoding)))
    assert (document.text, document.warnings) == ("Zoë sang for Wałęsa.", [])
