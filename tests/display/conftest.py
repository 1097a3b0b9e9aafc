"""One browser for all the page's tests, and the ways in which people use it."""

import pytest

from benchmarks.browser import SCREENS, emulate, start_browser
from tests.display.samples import first_chains_linked, letter, story, write_page
from tests.display.visitor import HANDS, Visitor


@pytest.fixture(scope="session")
def browser():
    browser = start_browser()
    if browser is None:
        pytest.skip("chromium and chromedriver are not installed; .ci/run installs them")
    with browser:
        yield browser


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    annotations = [story(), letter()]
    path = tmp_path_factory.mktemp("page") / "page.html"
    return write_page(path, annotations, ["A note."], *first_chains_linked(annotations, "Nora"))


@pytest.fixture
def visit(browser):
    """Makes a visitor. A script's error, or a request that the page makes, fails the test."""

    def visit(screen="desktop", hand="mouse", scheme="light"):
        emulate(browser, SCREENS[screen], touch=hand == "touch", scheme=scheme)
        return Visitor(browser, hand, is_narrow=screen == "phone")

    yield visit
    browser.execute_script("if (location.protocol === 'file:') localStorage.clear()")
    assert browser.get_log("browser") == []


@pytest.fixture(params=[f"{screen}-{hand}" for screen in SCREENS for hand in HANDS])
def visitor(request, visit, page):
    visitor = visit(*request.param.split("-"))
    visitor.open(page)
    return visitor
