"""What holds for every format that a library extracts."""

import os
import subprocess
import sys

import pytest

from coref_transforms.formats import records
from coref_transforms.formats.extractors import EXTRACTORS, Extractor, epub, isolation, word
from schemas.document import Document, Rejection
from tests.formats.samples import STORY, fixture, mail, story_files, write_files, zip_of

FILES = story_files()
PACKED = [name for name in FILES if not name.endswith((".txt", ".md", ".html", ".eml", ".mbox"))]


def paragraphs(text):
    return [each.split() for each in text.strip().split("\n\n")]


def chains(annotation):
    return [[m.text.split() for m in chain.mentions] for chain in annotation.chains]


@pytest.mark.parametrize("name", FILES)
def test_the_same_story_gives_the_same_paragraphs_and_chains(read, resolver, name):
    (document,) = read(name, FILES[name])
    assert paragraphs(document.text) == paragraphs(STORY) and not document.warnings
    assert chains(resolver.resolve(document)) == chains(resolver.resolve(STORY))


@pytest.mark.parametrize("name", FILES)
def test_a_file_without_an_extension_is_known_by_its_start(read, name):
    (document,) = read("download", FILES[name])
    assert document.text.split() == STORY.split()


@pytest.mark.parametrize("name", PACKED)
@pytest.mark.parametrize("share", [0.1, 0.6, 0.9])
def test_a_file_that_is_cut_short_is_rejected(read, name, share):
    *_, last = read(name, FILES[name][: int(share * len(FILES[name]))])
    assert "copy" in last.reason and last.source.endswith(name)


@pytest.mark.parametrize("name", sorted(FILES))
def test_noise_under_a_known_name_is_rejected(read, name):
    (rejection,) = read(name, bytes(range(256)) * 20)
    assert isinstance(rejection, Rejection) and rejection.reason.isprintable()


def test_a_page_or_mail_that_is_cut_short_says_so(read):
    assert read("a.html", FILES["story.html"][:-400])[0].warnings == ["page_may_be_cut_short"]
    message = mail(STORY)
    message.add_alternative("<p>Hello</p>", subtype="html")
    assert "cut short" in read("a.eml", message.as_bytes()[:1200])[0].reason


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith(".txt")])
def test_a_file_past_the_limit_is_rejected(read, monkeypatch, name):
    monkeypatch.setattr(records, "MAX_PAGE_BYTES", 1000)
    for kind, extractor in EXTRACTORS.items():
        monkeypatch.setitem(EXTRACTORS, kind, extractor._replace(limit=1000))
    (rejection,) = read(name, FILES[name])
    assert "larger than the limit of 1,000 bytes" in rejection.reason


@pytest.mark.parametrize("extractor", [word, epub])
def test_a_package_that_expands_too_far_is_rejected_unread(monkeypatch, extractor):
    monkeypatch.setattr(records, "FREE_EXPANSION_BYTES", 1000)
    with pytest.raises(records.BadInput, match="expands more than 500 times"):
        extractor.extract(zip_of({"word/document.xml": b" " * 1_000_000}), None)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", fixture("scan.pdf"), "scan: run OCR"),
        ("a.pdf", fixture("encrypted.pdf"), "encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted, or in Word's old format"),
        ("a.html", "<html><script>draw()</script></html>", "holds no text"),
        ("a.odt", zip_of({"content.xml": ""}), "save it as DOCX"),
    ],
    ids=["scan", "encrypted", "locked", "scripts", "odt"],
)
def test_a_document_without_readable_text_gives_its_reason(read, name, content, cause):
    assert cause in read(name, content)[0].reason


FAULTY_LIBRARY = """
import os, signal, time
from schemas.document import Document

def extract(data, encoding):
    print("chatter", flush=True)
    if data == b"crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    if data == b"hang":
        time.sleep(600)
    if data == b"lack":
        import a_library_that_is_not_installed
    return Document("", data.decode())
"""


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("crash", "crashed"), ("hang", "took over 3 seconds"), ("lack", 'pip install ".[documents]"')],
)
def test_a_faulty_library_costs_only_its_document(read, tmp_path, monkeypatch, fault, cause):
    monkeypatch.syspath_prepend(write_files(tmp_path / "site", {"faulty.py": FAULTY_LIBRARY}))
    monkeypatch.setitem(EXTRACTORS, "pdf", Extractor("faulty", 100))
    monkeypatch.setattr(isolation, "SECONDS", 3 if fault == "hang" else 60)
    isolation.stop_helpers()
    before, lost, after = read("a.zip", zip_of({"1.pdf": "one", "2.pdf": fault, "3.pdf": "three"}))
    assert (before.text, after.text) == ("one", "three")
    assert cause in lost.reason and lost.source.endswith("a.zip!/2.pdf")


def test_without_the_extra_each_file_names_the_install_command(tmp_path, repository):
    libraries = "selectolax pypdfium2 docx warcio spellchecker".split()
    absent = {f"{name}.py": f"raise ImportError(name={name!r})" for name in libraries}
    folders = write_files(tmp_path / "site", absent), str(repository)
    code = "import sys; from coref_transforms.formats import read_inputs\n"
    code += "for each in read_inputs(sys.argv[1:]): print(each.source, getattr(each, 'reason', ''))"
    lines = subprocess.check_output(
        [sys.executable, "-c", code, write_files(tmp_path / "files", FILES)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
        text=True,
    ).splitlines()
    works = [line.strip().rpartition(".")[2] for line in lines if ".[documents]" not in line]
    assert len(lines) == len(FILES) and works == ["eml", "mbox", "md", "txt"]


def test_an_epub_gives_each_chapters_range(read):
    (document,) = read("a.epub", FILES["story.epub"])
    (chapter,) = document.origin["chapters"]
    assert (chapter["start"], chapter["end"]) == (0, len(STORY))
    assert chapter["member"].endswith(".xhtml")


def test_word_gives_tables_in_their_place_and_accepts_tracked_changes(read, tmp_path):
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    made = docx.Document()
    made.sections[0].header.paragraphs[0].text = "Running head"
    paragraph = made.add_paragraph("No")
    paragraph.add_run("ra ").bold = True
    paragraph.add_run("secretly ").font.hidden = True
    for change, tag, text in (("del", "delText", "left"), ("ins", "t", "stayed.")):
        run = f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
    made.add_table(1, 1).cell(0, 0).text = "In a cell."
    made.add_paragraph("After it.")
    made.save(tmp_path / "made.docx")
    (document,) = read("a.docx", (tmp_path / "made.docx").read_bytes())
    assert isinstance(document, Document)
    assert document.text == "Nora stayed.\n\nIn a cell.\n\nAfter it."
