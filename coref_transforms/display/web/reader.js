// The text. Only the blocks near the screen get their marks, which keeps a novel quick.
// The others hold plain text, for the browser's own search.

import { chunkRow, resolvedRow } from "./beside.js";
import { byId, make } from "./dom.js";
import { markedText, meaningOf } from "./marks.js";
import { blocksOf, shownText, viewOf } from "./rows.js";
import { bisect } from "./spans.js";
import { state, watch } from "./state.js";

const PIXELS_A_CHARACTER = 300; // of area: a guess at the height of a block that was never drawn
const SECTION_BLOCKS = 20;
const SCREEN_CHARACTERS = 1200; // drawn at once on each side of a place that is jumped to
const blockOf = new WeakMap();
const drawn = new Set();
let [blocks, observer, onDrawn] = [[], null, null];

export const drawnRows = () => [...drawn].flatMap((block) => block.rows);

function drawRow(row) {
  const { doc } = state;
  row.element = markedText(doc, row);
  const view = viewOf(doc, state.view);
  if (!view) return row.element;
  const beside = view === "chunks" ? chunkRow(doc, row) : resolvedRow(doc, row);
  return make("div.pair", {}, row.element, beside);
}

function wakeSection({ element }) {
  const section = element.parentElement;
  section?.classList.toggle("awake", Boolean(section.querySelector(".block:not(.away)")));
}

function draw(block) {
  const focused = block.element.contains(document.activeElement) && document.activeElement;
  block.element.replaceChildren(...block.rows.map(drawRow));
  block.element.className = "block";
  block.element.style.height = "";
  drawn.add(block);
  wakeSection(block);
  if (focused) focusMention(meaningOf.get(focused)?.mention);
}

function putAway(block, height) {
  block.element.textContent = shownText(state.doc).slice(block.start, block.end);
  block.element.className = "block away";
  block.element.style.height = `${height}px`;
  drawn.delete(block);
  wakeSection(block);
}

function onCrossing(entries) {
  const inUse = [document.activeElement, getSelection().anchorNode];
  for (const { target, isIntersecting, boundingClientRect } of entries) {
    const block = blockOf.get(target);
    if (!target.isConnected || isIntersecting === drawn.has(block)) continue;
    if (isIntersecting) draw(block);
    else if (!inUse.some((node) => target.contains(node)))
      putAway(block, boundingClientRect.height);
  }
  onDrawn();
}

/** The browser passes over a distant section whole, and not over each of its blocks. */
function sectionsOf(elements) {
  return Array.from({ length: Math.ceil(elements.length / SECTION_BLOCKS) }, (_, index) => {
    const own = elements.slice(index * SECTION_BLOCKS, (index + 1) * SECTION_BLOCKS);
    const height = own.reduce((sum, each) => sum + parseFloat(each.style.height), 0);
    return make("div.section", { style: `--height:${height}px` }, own);
  });
}

function openDocument() {
  const [reader, text] = [byId("reader"), byId("text")];
  const view = viewOf(state.doc, state.view);
  const wasAt = text.dataset.key === state.doc.key && reader.scrollTop > 0 && firstRowInView();
  const hadFocus = text.contains(document.activeElement);
  observer.disconnect();
  drawn.clear();
  Object.assign(text.dataset, { view, key: state.doc.key });
  const perCharacter = ((view ? 2 : 1) * PIXELS_A_CHARACTER) / Math.max(text.clientWidth, 200);
  blocks = blocksOf(state.doc, view);
  for (const block of blocks) {
    block.element = make("div");
    blockOf.set(block.element, block);
    putAway(block, Math.ceil((block.end - block.start) * perCharacter));
    observer.observe(block.element);
  }
  text.replaceChildren(...sectionsOf(blocks.map((block) => block.element)));
  reader.scrollTop = 0;
  const row = drawAround(wasAt ? wasAt.start : 0);
  if (wasAt) row.element.scrollIntoView();
  if (hadFocus) reader.focus();
}

function firstRowInView() {
  const { top } = byId("reader").getBoundingClientRect();
  const rows = drawnRows().sort((one, other) => one.start - other.start);
  return rows.find((row) => row.element.getBoundingClientRect().bottom > top);
}

/** Returns the row at an offset. Its neighbours are drawn too, or they would push it about. */
export function drawAround(offset) {
  const holding = (items, at) =>
    Math.min(
      items.length - 1,
      bisect(items, (each) => each.end > at),
    );
  const [first, index, last] = [-1, 0, 1].map((side) =>
    holding(blocks, offset + side * SCREEN_CHARACTERS),
  );
  for (const block of blocks.slice(first, last + 1)) {
    if (drawn.has(block)) continue;
    draw(block);
    // A new observation reports on the block even if it never comes near the screen.
    observer.unobserve(block.element);
    observer.observe(block.element);
  }
  return blocks[index]?.rows[holding(blocks[index].rows, offset)];
}

/** The reader itself takes the focus if the mention has no mark. */
export function focusMention(mention) {
  const marks = [...byId("text").querySelectorAll(".mention[tabindex]")];
  const own = marks.find((element) => meaningOf.get(element).mention === mention);
  (own ?? byId("reader")).focus({ preventScroll: true });
}

export function startReader(afterDrawing) {
  onDrawn = afterDrawing;
  observer = new IntersectionObserver(onCrossing, {
    root: byId("reader"),
    rootMargin: "500px 0px",
  });
  watch("doc view", openDocument);
  watch("revision type confidence", () => drawn.forEach(draw));
}
