import os
from pathlib import Path

import pytest

from tests.display.samples import story

_AUDIT = """
const done = arguments[0], faulty = ({impact}) => ["serious", "critical"].includes(impact);
axe.run({resultTypes: ["violations"], rules: {"target-size": {enabled: true}}}).then((result) =>
  done(result.violations.filter(faulty).flatMap((v) => v.nodes.map((n) => `${v.id}: ${n.html}`))));
"""
# Between them they show every list, both views, and each kind of mark and of details.
_ADDRESSES = [
    "#doc=story&at={she}&list=chains&view=resolved",
    "#doc=story&chain=0&list=cast&view=chunks",
    "#doc=letter&at=27-30&list=errors",
    "#doc=letter&query=nora&list=results",
]


@pytest.fixture(scope="session")
def axe():
    if not (path := os.environ.get("COREFBEAM_TEST_AXE")):
        pytest.skip("COREFBEAM_TEST_AXE does not name axe-core's axe.min.js; .ci/run installs it")
    return Path(path).read_text("utf-8")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_axe_finds_no_serious_fault(visit, page, axe, screen, scheme):
    visitor, she = visit(screen, scheme=scheme), story().chains[0].mentions[1]
    visitor.open(page)
    visitor.run(axe)
    faults = []
    for number, address in enumerate(_ADDRESSES):
        visitor.browser.get(page.as_uri() + address.format(she=f"{she.start}-{she.end}"))
        if number % 2:
            visitor.open_list(address.partition("list=")[2].partition("&")[0])
        else:
            visitor.open_details()
        faults += visitor.browser.execute_async_script(_AUDIT)
    visitor.use(".mention", "^She$")
    visitor.correct("Move to")
    faults += visitor.browser.execute_async_script(_AUDIT)
    assert faults == []


def test_chains_differ_by_more_than_colour(visit, page):
    visitor = visit()
    visitor.open(page)
    script = "return getComputedStyle(arguments[0], '::after').content"
    numbers = [visitor.run(script, visitor.find(".mention", each)) for each in ("^she", "^it")]
    assert numbers == ['"1"', '"2"']


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_no_part_covers_another_or_leaves_the_screen(visit, page, screen):
    visitor = visit(screen)
    visitor.open(page)
    visitor.use(".mention", "^she$")
    parts = [visitor.find(each).rect for each in ("header", "#lists", "#reader", "#inspector")]
    boxes = [(p["x"], p["y"], p["x"] + p["width"], p["y"] + p["height"]) for p in parts]
    width, height = visitor.run("return [innerWidth, innerHeight]")
    for number, (left, top, right, bottom) in enumerate(boxes):
        assert right <= width + 1 and bottom <= height + 1
        for other in boxes[:number]:
            assert min(other[2] - left, right - other[0], other[3] - top, bottom - other[1]) < 1.5
    assert parts[2]["height"] > height / 4
