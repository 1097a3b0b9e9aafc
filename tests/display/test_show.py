import dataclasses
import os
import re
import shutil
import time

import pytest

from coref_transforms.archive import encode_part
from coref_transforms.display.page import format_page
from coref_transforms.display.terminal import format_annotation
from coref_transforms.runs.summary import Scoring
from pipelines.cli import run
from pipelines.jobs import make_job
from schemas.annotation import Chain
from tests.archive.samples import sample_annotation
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
    assert result.stdout.count("== ") == 1 and "only the first 1 document." in result.stderr
    assert corefbeam("show", examples, "--id", "airships").stdout.startswith("== airships")


@pytest.fixture
def show(capsys):
    def show(*arguments, status=0):
        assert run(["show", *map(str, arguments)]) == status
        return capsys.readouterr()

    return show


def store(annotation, resolver, folder, format="parquet"):
    stamp = make_job(str(folder), format, resolver.model, resolver.settings, Scoring()).stamp
    path = folder / f"part-0.{format}"
    path.write_bytes(encode_part([annotation], format, stamp))
    return path


def test_what_is_left_out_is_told_briefly(tmp_path, show):
    (tmp_path / "a.jsonl").write_text('{"id": "a", "text": ""}\n' + '{"text": null}\n' * 500)
    (tmp_path / "b.pdf").write_bytes(b"%PDF-")
    notes = show(tmp_path, "--id", "a", "--id", "z", status=3).err
    assert "the id 'z'" in notes and "500 records" in notes and "Skipped 1 file" in notes
    assert len(notes.splitlines()) < 20


def test_the_page_never_replaces_a_document(tmp_path, show):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("Mine.")
    assert "is no page" in show("--html", *sorted(tmp_path.iterdir()), status=2).err
    assert (tmp_path / "a.txt").read_text() == "Mine."
    for _ in range(2):
        assert "Wrote" in show(tmp_path / "a.txt", "--html", tmp_path / "page").err


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_a_single_part_shows_its_own_chains(resolver, tmp_path, show, format):
    annotation = dataclasses.replace(resolver.resolve("Nora sang. She left."), chains=[])
    assert "No chains." in show(store(annotation, resolver, tmp_path, format)).out


def test_stored_chains_get_no_reasons_but_their_own(resolver, tmp_path, show):
    annotation, page = resolver.resolve("Nora made a kite. She flew it."), tmp_path / "page.html"
    store(annotation, resolver, tmp_path)
    assert "Reasons" not in show(tmp_path, "--html", page).err
    assert "joined with “Nora”" in page.read_text("utf-8")
    nora, kite = (chain.mentions for chain in annotation.chains)
    nora[1], kite[1] = kite[1], nora[1]
    store(annotation, resolver, tmp_path)
    assert "Reasons" in show(tmp_path, "--html", page).err
    assert "joined with" not in page.read_text("utf-8")


@pytest.mark.parametrize("end", ["\n", "\n\n", "\r\n", "\r\n\r\n"])
def test_a_long_text_is_divided_into_blocks_and_keeps_its_line_ends(end):
    annotation = dataclasses.replace(sample_annotation(["word" * 50 + end] * 99), chains=[])
    article = re.search("<article>(.*)</article>", format_page([annotation]), re.DOTALL)[1]
    assert article.count("<div>") > 3
    assert re.sub("</?div>", "", article) == annotation.text.replace("\r", "")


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


def test_a_chain_that_is_clicked_in_the_list_stays_lit_after_the_jump(browser, tmp_path):
    annotation = sample_annotation(["word\n"] * 400)
    mentions = annotation.chains[0].mentions[-20:]
    annotation.chains = [Chain(n, f"n{n}", "person", [each]) for n, each in enumerate(mentions)]
    (tmp_path / "page.html").write_text(format_page([annotation]), encoding="utf-8")
    browser.get((tmp_path / "page.html").as_uri())
    browser.find_element("css selector", "aside button").click()
    time.sleep(0.5)  # the browser looks under the pointer again some frames after a scroll
    assert browser.execute_script("return scrollY") > 1000
    assert browser.find_element("css selector", "aside .lit").text.startswith("n0")
