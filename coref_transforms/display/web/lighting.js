// Showing the choice in the text: the lit chain, the chosen range, its link's other end, and hits.

import { mentionAt } from "./corpus.js";
import { byId, setFlag } from "./dom.js";
import { meaningOf } from "./marks.js";
import { drawAround, drawnRows, focusMention } from "./reader.js";
import { textHits } from "./search.js";
import { startingIn } from "./spans.js";
import { chosenMention, state, watch } from "./state.js";

const EDGE_PIXELS = 24;
let pointedChain = null;

/** The part of a span that lies in a drawn row. */
function rangeIn(row, span) {
  const range = new Range();
  const walker = document.createTreeWalker(row.element, NodeFilter.SHOW_TEXT);
  range.selectNodeContents(row.element);
  for (let at = row.start, node; at < span.end && (node = walker.nextNode()); at += node.length) {
    if (at <= span.start && span.start < at + node.length) range.setStart(node, span.start - at);
    if (span.end <= at + node.length) range.setEnd(node, span.end - at);
  }
  return range;
}

/** Highlights change no element, so the user's focus and selection stay. */
function highlight(name, spansIn) {
  const ranges = drawnRows().flatMap((row) => spansIn(row).map((span) => rangeIn(row, span)));
  CSS.highlights?.set(name, new Highlight(...ranges));
}

function otherEnds(mention) {
  if (mention?.errors) return mention.errors.map((error) => error.other);
  const { doc } = state;
  return mention?.join ? [mentionAt(doc, doc.offsets.span(...mention.join))] : [];
}

export function light() {
  const chosen = chosenMention();
  const others = otherEnds(chosen);
  let isMarked = false;
  byId("text").classList.toggle("following", Boolean(state.chain));
  for (const element of byId("text").querySelectorAll(".mention")) {
    const { mention } = meaningOf.get(element);
    const isLit = Boolean(mention.chain) && [state.chain, pointedChain].includes(mention.chain);
    element.classList.toggle("lit", isLit);
    element.classList.toggle("other-end", others.includes(mention));
    setFlag(element, "aria-current", mention === chosen);
    isMarked ||= mention === chosen;
  }
  const hits = textHits().filter((hit) => hit.doc === state.doc);
  const span = isMarked ? null : state.span;
  highlight("hit", (row) => startingIn(hits, row.start, row.end));
  highlight("chosen", (row) =>
    span && span.start < row.end && span.end > row.start ? [span] : [],
  );
}

function scrollToSpan(span, how) {
  const row = drawAround(span.start);
  if (!row) return;
  const box = rangeIn(row, span).getBoundingClientRect();
  const { top, bottom, height } = byId("reader").getBoundingClientRect();
  const margin = how === "centre" ? Math.max(EDGE_PIXELS, height / 8) : 0;
  if (box.top >= top + margin && box.bottom <= bottom - margin) return;
  byId("reader").scrollTop += box.top - top - Math.max(EDGE_PIXELS, (height - box.height) / 2);
}

/** Start this last: what is in view depends on how much room the other parts have taken. */
export function startLighting() {
  watch("", ({ scroll }) => {
    const target = state.span ?? state.chain?.mentions[0];
    pointedChain = null;
    if (scroll && target) drawAround(target.start);
    light();
    if (scroll && target) scrollToSpan(target, scroll);
    if (scroll === "centre" && byId("text").contains(document.activeElement)) {
      focusMention(chosenMention());
    }
  });
  const point = (element) => {
    const chain = meaningOf.get(element)?.mention?.chain ?? null;
    if (chain === pointedChain) return;
    pointedChain = chain;
    light();
  };
  // Not "over": a jump slides another chain under the resting pointer.
  byId("text").addEventListener("pointermove", ({ target }) => point(target));
  byId("text").addEventListener("pointerleave", () => point(null));
  byId("text").addEventListener("focusin", ({ target }) => point(target));
}
