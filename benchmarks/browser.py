"""A headless Chromium that contacts nothing, for the page's benchmark and its tests."""

from __future__ import annotations

import os
import shutil
from typing import NamedTuple

from selenium import webdriver

_FLAGS = (
    *"headless disable-gpu disable-quic no-first-run disable-sync".split(),
    *("disable-background-networking", "disable-component-update"),
    "host-resolver-rules=MAP * ~NOTFOUND",
)


class Screen(NamedTuple):
    width: int
    height: int


SCREENS = {"desktop": Screen(1280, 800), "phone": Screen(375, 740)}


def start_browser() -> webdriver.Chrome | None:
    """None if chromium or chromedriver is not on the path."""
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        return None
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in _FLAGS:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def emulate(
    browser: webdriver.Chrome, screen: Screen, *, touch: bool = False, scheme: str = "light"
) -> None:
    metrics = {**screen._asdict(), "deviceScaleFactor": 1, "mobile": touch}
    colours = {"name": "prefers-color-scheme", "value": scheme}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": touch})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [colours]})
