import gzip
import io
import tarfile

import pytest

from coref_transforms.formats import Skipped, read_inputs, records
from tests.formats.samples import tar_of, warc, write_files, zip_of

FILES = {
    "LICENSE": "MIT",
    "a.txt": "One.",
    "deep/b.jsonl.gz": gzip.compress(b'{"text": "Two."}\n{"text": \n'),
    "photo.png": b"\x89PNG\0\0",
    "year=2024/c.md": "Three.",
}
PACKERS = {"a.zip": zip_of, "a.tar": tar_of, "a.tgz": lambda files: tar_of(files, "gz")}


def brief(place):
    return [
        [getattr(each, name, None) for name in ("id", "text", "metadata", "place", "reason")]
        for each in read_inputs([place])
    ]


@pytest.mark.parametrize("name", PACKERS)
def test_an_archive_is_read_like_its_folder(tmp_path, name):
    (tmp_path / name).write_bytes(PACKERS[name](FILES))
    assert brief(tmp_path / name) == brief(write_files(tmp_path / "folder", FILES))


def test_a_record_names_its_member_through_nested_archives(read):
    (document,) = read("a.zip", zip_of({"in/b.tar": tar_of({"./c.txt": "One."})}))
    assert document.source.endswith("a.zip!/in/b.tar!/c.txt")
    assert (document.id, document.origin) == ("in/b/c", {"member": "in/b.tar!/c.txt"})


@pytest.mark.parametrize("name", PACKERS)
def test_no_member_is_written_by_its_name(read, tmp_path, monkeypatch, name):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    inner = zip_of({"../c.txt": "C."})
    found = read(name, PACKERS[name]({"../a.txt": "A.", f"{tmp_path}/b.zip": inner}))
    assert sorted(each.text for each in found) == ["A.", "C."]
    assert {path.name for path in tmp_path.rglob("*")} == {name, "here"}


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "mine.txt").write_text("Mine.")
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "mine.txt")
        archive.addfile(link, io.BytesIO())
    assert [each.reason for each in read_inputs([tmp_path / "a.tar"])] == ["a link or device"]


def test_nesting_is_limited(read):
    content = zip_of({"a.txt": "One."})
    for _ in range(records.MAX_ARCHIVE_DEPTH - 1):
        content = zip_of({"a.zip": content})
    assert read("a.zip", content)[0].text == "One."
    assert "nested past the limit" in read("a.zip", zip_of({"a.zip": content}))[0].reason


def test_expansion_is_limited_for_a_member_and_for_all_together(read, monkeypatch):
    monkeypatch.setattr(records, "FREE_EXPANSION_BYTES", 500_000)
    monkeypatch.setattr(records, "MAX_EXPANSION", 50)
    rejection, document = read("a.zip", zip_of({"a.txt": " " * 600_000, "b.txt": "Two."}))
    assert "expands" in rejection.reason and document.text == "Two."
    for name in ("a.zip", "a.tgz"):
        found = read(name, PACKERS[name]({f"{n}.txt": " " * 100_000 for n in range(50)}))
        assert len(found) < 10 and "expands" in found[-1].reason


@pytest.mark.parametrize("length", [1024, 1100, 1540])
def test_a_tar_that_is_cut_short_gives_what_came_before_and_says_so(read, length):
    first, *rest = read("a.tar", tar_of({"a.txt": "One.", "b.txt": "Two and more."})[:length])
    assert first.text == "One." and rest and all("copy it again" in each.reason for each in rest)


def test_a_damaged_member_of_a_zip_is_rejected_alone(read):
    content = bytearray(zip_of({"a.txt": "One. " * 50, "b.txt": "Two."}))
    content[38] ^= 0xFF
    rejection, document = read("a.zip", bytes(content))
    assert rejection.source.endswith("a.zip!/a.txt") and document.text == "Two."


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_crawl_gives_its_pages_and_accounts_for_the_rest(tmp_path, is_packed):
    pages = [
        ("text/html; charset=windows-1250", "<p>Wałęsa</p>".encode("cp1250")),
        ("image/png", b"\x89PNG"),
        ("text/html", "<p>Not found</p>", "404 Not Found"),
        ("application/pdf", b"%PDF-1.4 and no more"),
        (None, "Title\nNora sang."),
    ]
    write_files(tmp_path, {"a.warc": warc(*pages, gzip=is_packed)})
    page, rejection, text, others = read_inputs([tmp_path])
    assert (page.text, page.origin) == ("Wałęsa", {"url": "https://example.org/0", "record": 2})
    assert rejection.place == "record 5" and "example.org/3: the PDF is cut" in rejection.reason
    assert text.text == "Title\n\nNora sang."
    assert isinstance(others, Skipped) and others.reason.startswith("2 of its records")
