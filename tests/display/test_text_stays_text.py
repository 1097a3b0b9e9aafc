import json

from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.display.terminal import format_annotation
from schemas.annotation import Chunk, Edit, Quotation, apply_edits
from tests.display.samples import data_of, first_chains_linked, marked, write_page

MARKUP = "</script><!--<script>document.title='run'</script><i title=\"'>$data &amp;</i>"


def full_of_markup():
    annotation = marked(f"⟦Ann {MARKUP} Lee|0⟧ \x1b[2J\u202e\u2028 met ⟦Bo|1⟧.", MARKUP)
    text, bo = annotation.text, annotation.chains[1].mentions[0]
    annotation.chains[0].type = MARKUP
    annotation.quotations = [Quotation(bo.start, bo.end, 0, 0.5)]
    annotation.edits = [Edit(bo.start, bo.end, MARKUP, 0, 0.9)]
    annotation.resolved_text = apply_edits(text, annotation.edits)
    annotation.chunks = [Chunk(0, len(text), annotation.resolved_text, [0], annotation.edits)]
    return annotation


def test_in_the_page_and_its_downloads(visit, tmp_path):
    annotations, visitor = [full_of_markup(), marked("⟦Cy|0⟧")], visit()
    linked = first_chains_linked(annotations, MARKUP)
    visitor.open(write_page(tmp_path / "page.html", annotations, [MARKUP], *linked), "#view=chunks")
    assert visitor.texts(".note") == visitor.texts("ins") == visitor.texts("#document") == [MARKUP]
    assert visitor.texts(".original") == [f"Ann {MARKUP} Lee ␛[2J\ufffd\n met Bo."]
    visitor.use("#list .entry")
    for name in ("documents", "cast", "chains"):
        visitor.open_list(name)
        assert "</script>" in visitor.text("#list") and not visitor.texts("i")
    visitor.search("<i title")
    visitor.use(".mention", "^Bo$")
    visitor.correct("Merge", "Ann")
    assert not visitor.texts("i") and visitor.browser.title.startswith(MARKUP)

    content = visitor.download("corrected", tmp_path).read_text("utf-8")
    assert len(content.splitlines()) == 1 and not {"\x1b", "\u202e"} & set(content)
    record = json.loads(content)
    assert (record["id"], record["text"]) == (MARKUP, annotations[0].text)
    (entry,) = json.loads(visitor.download("aliases", tmp_path).read_bytes())
    assert entry == {"name": f"Ann {MARKUP} Lee", "aliases": ["Bo"]}


@settings(max_examples=30)
@given(st.lists(st.sampled_from([*'<$\\"\0\x85\ud800🪁', "</script>", "<!--", "${data}"])))
def test_any_text_reaches_the_script_unchanged(tmp_path_factory, pieces):
    annotation = marked("".join(pieces))
    page = write_page(tmp_path_factory.getbasetemp() / "any.html", [annotation])
    assert data_of(page)["documents"][0]["text"] == annotation.text


def test_in_the_terminal():
    plain = format_annotation(full_of_markup(), colour=False)
    assert "met [Bo]1." in plain and "\\x1b[2J\\u202e" in plain and "\x1b" not in plain
    assert "\x1b[33mBo\x1b[0m" in format_annotation(full_of_markup(), colour=True)


def test_a_form_feed_ends_a_line_in_the_terminal():
    assert "One.\nTwo." in format_annotation(marked("One.\fTwo."), colour=False)
