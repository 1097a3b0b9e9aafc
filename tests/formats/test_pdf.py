import pytest

from coref_transforms.formats.extractors.pdf_flow import flow
from coref_transforms.formats.extractors.pdf_layout import Line, in_reading_order
from tests.formats.samples import STORY, fixture


def column(*texts, left=0, top=700):
    return [
        Line(text, left, top - 12 * number - 10, left + 200, top - 12 * number)
        for number, text in enumerate(texts)
    ]


@pytest.mark.parametrize("name", ["columns.pdf", "printed.pdf"])
def test_the_pages_ranges_cover_the_text_in_order(read, name):
    (document,) = read(name, fixture(name))
    pages = document.origin["pages"]
    assert [page["page"] for page in pages] == list(range(1, len(pages) + 1)) and len(pages) > 1
    pieces = "".join(document.text[page["start"] : page["end"]] for page in pages)
    assert "".join(pieces.split()) == "".join(STORY.split())


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("an enor-", "mous boat", "an enormous boat"),
        ("a well-", "known man", "a well-known man"),
        ("Mr Lind-", "qvist left", "Mr Lindqvist left"),
        ("the Anglo-", "Saxon king", "the Anglo-Saxon king"),
        ("both pre-", "and post-war", "both pre- and post-war"),
        ("in 1914-", "18 he left", "in 1914-18 he left"),
        ("a light\xad", "ship sank", "a lightship sank"),
    ],
)
def test_a_hyphen_stays_only_if_it_is_the_writers(first, second, joined):
    assert flow([column(first, second)])[0] == joined


def test_a_heading_does_not_run_into_a_line_in_lower_case():
    heading = Line("Calling grep", 0, 710, 90, 724)
    assert flow([[heading, *column("grep reads a", "file.")]])[0].startswith("Calling grep\n\n")


def test_columns_are_read_from_the_left_however_they_were_drawn():
    left, right = column("a", "b"), column("c", "d", left=250)
    title = Line("title", 0, 750, 450, 760)
    in_turns = [title, left[0], right[0], left[1], right[1]]
    for drawn in ([*right, *left, title], in_turns):
        assert [line.text for line in in_reading_order(drawn)] == ["title", *"abcd"]
