from IPython.core.formatters import DisplayFormatter

from tests.display.samples import letter, marked
from tests.display.test_text_stays_text import MARKUP, full_of_markup

_STYLES = """
const marks = [...document.querySelectorAll(".corefbeam [dir] span")];
return marks.map((each) => getComputedStyle(each)[arguments[0]]);
"""


def displayed(annotation):
    """What Jupyter's kernel sends for a cell whose value it is."""
    return DisplayFormatter().format(annotation)[0]


def test_two_outputs_have_colours_and_do_not_disturb_each_other(visit, tmp_path):
    outputs = "".join(displayed(each)["text/html"] for each in (letter(), full_of_markup()))
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f'<!doctype html><meta charset="utf-8">{outputs}', encoding="utf-8")
    visitor = visit()
    visitor.open(notebook)
    nora, ada, she, *_ = visitor.run(_STYLES, "backgroundColor")
    assert nora == she != ada
    assert MARKUP in visitor.texts(".corefbeam")[1] and not visitor.texts("i, script, [id]")

    visitor.hover(visitor.find("span", "^She0"))
    lit = [style != "none" for style in visitor.run(_STYLES, "outlineStyle")]
    assert lit == [True, False, True, False, False, False]


def test_a_long_text_is_cut_and_says_so():
    output = displayed(marked("⟦Ann|0⟧ " + "walked on " * 5000 + "⟦home|1⟧"))
    assert "the first 20,000 of 50,008 characters" in output["text/html"]
    assert max(map(len, output.values())) < 25_000
