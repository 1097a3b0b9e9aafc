"""Using the page as people do. Scripts only look: all input is the browser's real input."""

import time
from xml.sax.saxutils import quoteattr

from tests.commands import wait_for

HANDS = ("mouse", "touch", "keyboard")
_FIND = """
const [selector, words, place] = arguments;
const root = document.querySelector("dialog[open]") ?? document;
const says = (each) => (each.ariaLabel ?? each.textContent).replace(/\\s+/g, " ");
const matches = (each) => each.checkVisibility() && new RegExp(words).test(says(each));
return [...root.querySelectorAll(selector)].filter(matches).at(place) ?? null;
"""
# A point that belongs to the element itself: one that is covered, or off the screen, is none.
_POINT = """
const [element, share] = arguments;
element.scrollIntoView({block: "nearest"});
for (const box of element.getClientRects()) {
  for (const x of [box.left + share * box.width, box.right - 3]) {
    const y = box.top + box.height / 2, hit = document.elementFromPoint(x, y);
    if (hit?.closest("[tabindex], [title], button, input, select") === element) return {x, y};
  }
}
"""
_POINT_OF_WORD = """
const walker = document.createTreeWalker(document.querySelector("#text"), NodeFilter.SHOW_TEXT);
while (!walker.nextNode().data.includes(arguments[0]));
const node = walker.currentNode, at = node.data.indexOf(arguments[0]), range = new Range();
range.setStart(node, at + 1);
range.setEnd(node, at + 2);
const reader = document.querySelector("#reader");
reader.scrollTop += Math.max(
  0, range.getBoundingClientRect().bottom - reader.getBoundingClientRect().bottom);
const box = range.getBoundingClientRect();
return {x: box.left + box.width / 2, y: box.top + box.height / 2};
"""
_WAY_TO = """
const [element] = arguments, active = document.activeElement;
if (active === element) return 0;
return active.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING ? 1 : -1;
"""
_IN_VIEW = """
const box = document.querySelector("#text [aria-current]").getClientRects()[0];
const hit = document.elementFromPoint(box.right - 3, box.top + box.height / 2);
return Boolean(hit?.closest("#text [aria-current]"));
"""
_KEYS = {"Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "End": 35, "Home": 36}
_KEYS |= {"ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}
_MOST_TABS = 200
_SHIFT = 8


class Visitor:
    def __init__(self, browser, hand, is_narrow):
        self.browser, self.hand, self.is_narrow = browser, hand, is_narrow
        self.run = browser.execute_script

    def open(self, page, address=""):
        self.browser.get("about:blank")
        self.browser.get(page.as_uri() + address)

    def find(self, selector, words="", place=0):
        """The first that is shown, and whose name matches the regular expression."""
        element = self.run(_FIND, selector, words, place)
        assert element, f"no {selector} says {words!r}"
        return element

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def text(self, selector):
        return " ".join(self.find(selector).get_property("innerText").split())

    def highlighted(self, name):
        return self.run("return [...CSS.highlights.get(arguments[0])].map(String)", name)

    def sees_current_mention(self):
        self.settle()
        return self.run(_IN_VIEW)

    def settle(self):
        self.browser.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def use(self, selector, words="", place=0, times=1):
        """Pressing several times stays at one point of the screen, as a resting finger does."""
        element = self.find(selector, words, place)
        if self.hand == "keyboard":
            self.tab_to(element)
            for _ in range(times):
                self.key("Enter")
        else:
            point = self.point_of(element)
            for _ in range(times):
                self.press_at(point)

    def point_of(self, element, share=0.5):
        point = self.run(_POINT, element, share)
        assert point, f"{element.get_attribute('outerHTML')[:200]} cannot be pointed at"
        return point

    def point_of_word(self, word):
        return self.run(_POINT_OF_WORD, word)

    def press_at(self, point):
        if self.hand == "touch":
            self.run("window.tapped = new Promise((end) => addEventListener('click', end))")
            self._send("Touch", type="touchStart", touchPoints=[point])
            self._send("Touch", type="touchEnd", touchPoints=[])
            self.browser.execute_async_script("tapped.then(() => arguments[0]())")
        else:
            self.drag(point, point)

    def drag(self, start, end):
        # Chromium selects nothing in a drag that starts between two pixels.
        start, end = ({axis: round(at) for axis, at in each.items()} for each in (start, end))
        held = {"button": "left", "clickCount": 1}
        self._send("Mouse", type="mousePressed", **start, **held)
        for point in [start | {"x": start["x"] + 2}, end] * (end != start):
            self._send("Mouse", type="mouseMoved", **point, button="left", buttons=1)
        self._send("Mouse", type="mouseReleased", **end, **held)

    def hover(self, element):
        self._send("Mouse", type="mouseMoved", **self.point_of(element))
        self.settle()

    def key(self, key, modifiers=0):
        fields = {"key": key, "windowsVirtualKeyCode": _KEYS.get(key, 0), "modifiers": modifiers}
        typed = "\r" if key == "Enter" else "" if key in _KEYS or modifiers else key
        self._send("Key", type="keyDown", text=typed, **fields)

    def tab_to(self, element):
        for _ in range(_MOST_TABS):
            if not (way := self.run(_WAY_TO, element)):
                return
            self.key("Tab", _SHIFT * (way < 0))
        raise AssertionError(f"Tab does not reach {element.get_attribute('outerHTML')[:200]}")

    def search(self, query):
        if self.hand == "keyboard":
            self.tab_to(self.find("#query"))
        else:
            self.use("#query")
        self.browser.execute_cdp_cmd("Input.insertText", {"text": query})
        wait_for(lambda: self.texts("#tab-results"))

    def select(self, selector, label):
        """A select's menu is the browser's own, and out of reach of a pointer's events."""
        element = self.find(selector)
        if self.hand != "keyboard":
            self.point_of(element)
            element.find_element("xpath", f"option[.={quoteattr(label)}]").click()
            return
        self.tab_to(element)
        self.key("Home")
        for _ in range(self.texts(f"{selector} option").index(label)):
            self.key("ArrowDown")

    def open_list(self, name):
        if self.find(f"#tab-{name}").get_attribute("aria-expanded") == "false":
            self.use(f"#tab-{name}")

    def open_details(self):
        if (
            self.is_narrow
            and self.find("#toggle-details").get_attribute("aria-expanded") == "false"
        ):
            self.use("#toggle-details")

    def correct(self, action, chain=None):
        self.open_details()
        self.use("#facts button", action)
        if chain:
            self.use("#chooser .entry", chain)

    def go_back(self):
        self.browser.back()
        self.settle()

    def download(self, button, folder):
        folder = folder / str(time.monotonic_ns())
        folder.mkdir()
        self.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )
        self.use("#open-downloads")
        self.use(f"#download-{button}")
        (file,) = wait_for(lambda: [each for each in folder.glob("*.json*") if _is_whole(each)])
        self.use("#downloads .close")
        return file

    def _send(self, device, **fields):
        self.browser.execute_cdp_cmd(f"Input.dispatch{device}Event", fields)


def _is_whole(file):
    return file.suffix != ".crdownload" and file.stat().st_size > 0
