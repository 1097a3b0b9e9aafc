// The rows that the lists are made of.

import { oneLine, shortened, wordsOf } from "./characters.js";
import { corpus } from "./corpus.js";
import { button, make, setFlag } from "./dom.js";
import { titleOf } from "./naming.js";
import { sameSpan } from "./spans.js";
import { state } from "./state.js";
import { followChain } from "./trails.js";

const CONTEXT = 45; // characters on each side of a passage
const currentTests = new WeakMap();

export function entry(key, content, onclick, isCurrent = () => false) {
  const element = button(content, onclick, { class: "entry", "data-key": key });
  currentTests.set(element, isCurrent);
  markIfCurrent(element);
  return element;
}

export function markIfCurrent(element) {
  setFlag(element, "aria-current", currentTests.get(element)());
}

export const aside = (text) => make("small", {}, text);

export const nothing = (text) => make("p.nothing", {}, text);

export function chainEntry(chain, note) {
  return entry(
    `chain ${chain.doc.index} ${chain.id}`,
    [...titleOf(chain), aside(note)],
    ({ shiftKey }) => followChain(chain, "", shiftKey ? -1 : 1),
    () => state.chain === chain,
  );
}

function passageText({ doc, start, end }) {
  const before = oneLine(doc.text.slice(Math.max(0, start - CONTEXT), start));
  const after = oneLine(doc.text.slice(end, end + CONTEXT));
  return make(
    "span.passage",
    {},
    start > CONTEXT ? before.replace(/^\S*\s/, "… ") : before,
    make("mark", {}, shortened(wordsOf(doc, { start, end }))),
    end + CONTEXT < doc.text.length ? after.replace(/\s\S*$/, " …") : after,
  );
}

/** A stop of a trail in its context, under its document's id where that changes. */
export function passageEntry(stop, previous, onclick, note) {
  const isNewDocument = stop.doc !== previous?.doc && corpus.documents.length > 1;
  return [
    isNewDocument && make("p.group", {}, shortened(stop.doc.id)),
    entry(
      `passage ${stop.doc.index} ${stop.start} ${stop.end}`,
      [passageText(stop), note && aside(note)],
      onclick,
      () => state.doc === stop.doc && sameSpan(state.span, stop),
    ),
  ];
}
