import os
import shutil

import pytest

from coref_transforms.display.terminal import format_annotation
from tests.commands import corefbeam

HOSTILE = (
    'Nora wrote <script>document.title="run"</script> and \x1b[2J &amp; <b>more</b>. She laughed.'
)


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("chromium and chromedriver are not installed; .ci/run installs them")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    )
    for flag in [*flags.split(), "disable-component-update", "host-resolver-rules=MAP * ~NOTFOUND"]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def test_the_terminal_gets_colours_but_none_of_the_documents_codes(resolver):
    annotation = resolver.resolve({"id": "\x1b[31m", "text": HOSTILE})
    plain = format_annotation(annotation, colour=False)
    assert "[Nora]0 wrote" in plain and "\\x1b[2J" in plain and "\x1b" not in plain
    assert "\x1b[32mNora\x1b[0m" in format_annotation(annotation, colour=True)


def test_showing_only_some_documents_says_so(examples):
    result = corefbeam("show", examples, "--limit", 1)
    assert result.stdout.count("== ") == 1 and "Only the first 1" in result.stderr
    assert corefbeam("show", examples, "--id", "airships").stdout.startswith("== airships")


def test_pointing_lights_a_chain_and_explains_it_and_markup_stays_text(browser, tmp_path):
    from selenium.webdriver import ActionChains

    (tmp_path / "<i>.txt").write_text(HOSTILE)
    corefbeam("annotate", tmp_path / "<i>.txt", "-o", tmp_path / "out")
    corefbeam("show", tmp_path / "out", "--html", tmp_path / "page.html")
    browser.get((tmp_path / "page.html").as_uri())
    assert browser.title == "Coreference chains" and not browser.find_elements(
        "css selector", "b, i"
    )
    assert browser.find_element("tag name", "article").text == HOSTILE.replace("\x1b", "\\x1b")
    ActionChains(browser).move_to_element(
        browser.find_element("xpath", "//span[.='She']")
    ).perform()
    assert [each.text for each in browser.find_elements("css selector", "article .lit")] == [
        "Nora",
        "She",
    ]
    why = browser.find_element("id", "why").text
    assert "Step" in why and "joined with “Nora”" in why and "Encoder" in why
    assert "Nora" in browser.find_element("css selector", "aside .lit").text


def test_gold_chains_show_wrong_and_missed_links(browser, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"sentences": [["Nora", "made", "a", "kite", "."], ["She", "smiled", "."]], '
        '"clusters": [[[2, 3], [5, 5]]]}'
    )
    corefbeam("show", tmp_path / "a.jsonl", "--html", tmp_path / "page.html")
    browser.get((tmp_path / "page.html").as_uri())
    assert browser.find_element("css selector", "article .wrong.missed").text == "She"
    assert "pronoun 0 1 1" in browser.find_element("id", "errors").text
