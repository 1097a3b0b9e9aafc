// Choosing in the text: a mark by click, tap or Enter, a word by click or tap, words by selecting.

import { survivor } from "./corpus.js";
import { byId } from "./dom.js";
import { meaningOf } from "./marks.js";
import { sameSpan } from "./spans.js";
import { choose, state } from "./state.js";
import { wholeWords } from "./words.js";

const IN_PLACE = { scroll: "nearest", details: true };
const SELECTION_PAUSE = 300; // milliseconds

function pickMark({ mention, error, quotation }) {
  const changes = quotation
    ? { follow: "quotations", chain: survivor(quotation.speaker) }
    : { follow: error ? "errors" : "" };
  choose(state.doc, quotation ?? mention, changes, IN_PLACE);
}

/** NaN outside the original's rows. */
function offsetAt(node, offset) {
  const row = (node instanceof Element ? node : node?.parentElement)?.closest(".original");
  if (!row) return NaN;
  const before = new Range();
  before.setStart(row, 0);
  before.setEnd(node, offset);
  return Number(row.dataset.start) + before.toString().length;
}

function pickWords(start, end, options) {
  const span = start < end && wholeWords(state.doc.text, { start, end });
  if (span && !sameSpan(span, state.span)) choose(state.doc, span, {}, options);
}

function pickSelection(options) {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  pickWords(offsetAt(startContainer, startOffset), offsetAt(endContainer, endOffset), options);
}

/** A click leaves the caret where it fell, on the nearer side of a letter. */
function pickWordAtCaret() {
  const { anchorNode, anchorOffset } = getSelection();
  const at = offsetAt(anchorNode, anchorOffset);
  const start = /[\p{L}\p{N}]/u.test(state.doc.text[at] ?? "") ? at : at - 1;
  pickWords(start, start + 1, IN_PLACE);
}

export function startPicking() {
  let [timer, isMouseDown] = [0, false];
  const text = byId("text");
  text.addEventListener("click", ({ target }) => {
    if (!getSelection().isCollapsed && text.contains(getSelection().anchorNode)) {
      pickSelection(IN_PLACE);
    } else if (meaningOf.has(target)) {
      pickMark(meaningOf.get(target));
    } else {
      pickWordAtCaret();
    }
  });
  text.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key) || !meaningOf.has(event.target)) return;
    event.preventDefault();
    pickMark(meaningOf.get(event.target));
    byId("inspector").focus();
  });

  // Selecting by touch, or by the caret, ends in no click.
  addEventListener("mousedown", () => (isMouseDown = true));
  addEventListener("mouseup", () => (isMouseDown = false));
  document.addEventListener("selectionchange", () => {
    clearTimeout(timer);
    const options = { ...IN_PLACE, history: "replace" };
    timer = setTimeout(() => isMouseDown || pickSelection(options), SELECTION_PAUSE);
  });
}
