"""Middlemarch's page in Chromium: how soon it can be used, and how soon a click is answered.

Each step ends with the frame that shows its result. On a busy machine, read the processor times.
The page's thread runs its script, layout and painting. The whole browser adds the pixels, its own
tab and history, and the talk with the driver, which with free cores run beside that thread.
"""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil
from browser import SCREENS, emulate, start_browser
from common import COREFBEAM, make_parser, measure, print_table
from selenium import webdriver

OPENINGS, CLICKS, START_SECONDS = 3, 10, 60
DRAWN = "requestAnimationFrame(() => setTimeout(arguments[0]))"
# The point is across the element that is so many after the first one in view.
POINT = """
const [selector, place, share] = arguments;
const pointIn = (element) => {
  const box = element.getClientRects()[0];
  const point = box && {x: box.left + share * box.width, y: box.top + box.height / 2};
  return point && element.contains(document.elementFromPoint(point.x, point.y)) && point;
};
const points = [...document.querySelectorAll(selector)].map(pointIn).filter(Boolean);
return points[place % points.length];
"""
OTHER_MENTION = "#text .mention:not([aria-current], :has(.mention))"
REMOVE = "#facts [data-key=remove]"
SCROLL_TO = "document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})"
HAS_MARKS = "return document.querySelector('#text .mention') !== null"
SEEN = "return location.hash + document.querySelector('#counts').textContent"


class Times(NamedTuple):
    """In seconds."""

    elapsed: float
    page_thread: float
    whole_browser: float


class Timer:
    def __init__(self, browser: webdriver.Chrome) -> None:
        self.browser = browser
        browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})

    def time(self, act: Callable[[], object]) -> Times:
        thread, before, start = self._thread(), self._used(), time.perf_counter()
        act()
        self.browser.execute_async_script(DRAWN)
        passed = time.perf_counter() - start
        used = sum(seconds - before.get(pid, 0) for pid, seconds in self._used().items())
        return Times(passed, self._thread() - thread, used)

    def open(self, page: Path) -> Times:
        self.browser.get("about:blank")
        times = self.time(partial(self.browser.get, page.as_uri()))
        if not self.browser.execute_script(HAS_MARKS):
            raise SystemExit("the page shows no mention")
        return times

    def click(self, selector: str, place: int = 0, share: float = 0.5) -> Times:
        self.browser.execute_async_script(DRAWN)
        point = self.browser.execute_script(POINT, selector, place, share)
        seen = self.browser.execute_script(SEEN)
        self._mouse("mousePressed", point)
        times = self.time(partial(self._mouse, "mouseReleased", point))
        if self.browser.execute_script(SEEN) == seen:
            raise SystemExit(f"a click on {selector} did nothing")
        return times

    def _mouse(self, kind: str, point: dict[str, float]) -> None:
        event = {"type": kind, "button": "left", "clickCount": 1, **point}
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)

    def _thread(self) -> float:
        metrics = self.browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    def _used(self) -> dict[int, float]:
        used = {}
        for process in psutil.Process(self.browser.service.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                used[process.pid] = sum(process.cpu_times()[:2])
        return used


def use(timer: Timer, page: Path, is_narrow: bool) -> dict[str, list[Times]]:
    times = {"open the page": [timer.open(page) for _ in range(OPENINGS)]}
    if is_narrow:
        timer.click("#tab-chains")
    clicks = range(CLICKS)
    times["the main character's next mention"] = [timer.click("#list .entry") for _ in clicks]
    times["another character"] = [timer.click("#list .entry", 1 + n % 2) for n in clicks]
    times["jump along a strip"] = [
        timer.click("#list .strip", 0, (n + 0.5) / CLICKS) for n in clicks
    ]
    times["remove a mention, or undo that"] = []
    times["a mention in the text"] = []
    for _ in range(CLICKS // 2):
        times["a mention in the text"] += [timer.click(OTHER_MENTION, n) for n in (0, 1)]
        timer.browser.execute_script(SCROLL_TO, REMOVE)
        times["remove a mention, or undo that"] += [timer.click(REMOVE), timer.click("#undo")]
    return times


def wait_until_started(browser: webdriver.Chrome) -> None:
    """A new browser works on for a while, which is no cost of the page."""
    timer = Timer(browser)
    for _ in range(START_SECONDS):
        if timer.time(partial(time.sleep, 1)).whole_browser < 0.03:
            return


def summary(seconds: Sequence[float]) -> str:
    return f"{1000 * statistics.median(seconds):,.0f} ({1000 * max(seconds):,.0f})"


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--page", type=Path, help="time this page, and make none")
    arguments = parser.parse_args()
    browser = start_browser()
    if browser is None:
        raise SystemExit("install chromium and chromedriver")
    with browser, tempfile.TemporaryDirectory() as scratch:
        page = (arguments.page or Path(scratch) / "page.html").resolve()
        if not arguments.page:
            novel = next(arguments.data.glob("text/books/*middlemarch*"))
            measure([*COREFBEAM, "show", novel, "--html", page, "--chunk-words", 200])
        wait_until_started(browser)
        for screen in SCREENS:
            emulate(browser, SCREENS[screen])
            rows = [
                [name, *map(summary, zip(*times, strict=True))]
                for name, times in use(Timer(browser), page, screen == "phone").items()
            ]
            title = f"{page.stat().st_size / 1e6:.1f} MB on a {screen}: median (worst) in ms"
            print_table(title, ["", *Times._fields], rows)


if __name__ == "__main__":
    main()
