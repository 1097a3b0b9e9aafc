// Dividing a text into rows, which are its lines or chunks, and rows into blocks.

import { unwrapped, visible } from "./characters.js";

const BLOCK_CHARACTERS = 2500;
// A line with its line ends. A very long one is cut after a sentence, a word, or anywhere.
const ROW = /[^\n]{0,6000}(?:(?:\r?\n)+|$)|[^]{1,3000}[.!?]\s|[^]{1,3000}\s|[^]{1,3000}/gu;

export const shownText = (doc) => (doc.shown ??= unwrapped(visible(doc.text)));

/** The view that was asked for, if this document has what it needs. */
export function viewOf(doc, view) {
  return (view === "resolved" && doc.edits) || (view === "chunks" && doc.chunks[0]) ? view : "";
}

function rowsOf(doc, view) {
  if (view === "chunks") {
    return doc.chunks.map((chunk) => ({ start: chunk.start, end: chunk.end, chunk }));
  }
  const lines = [...shownText(doc).matchAll(ROW)].filter((match) => match[0]);
  return lines.map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

export function blocksOf(doc, view) {
  const blocks = [];
  for (const row of rowsOf(doc, view)) {
    const last = blocks.at(-1);
    if (last && last.end - last.start < BLOCK_CHARACTERS) {
      last.rows.push(row);
      last.end = row.end;
    } else {
      blocks.push({ start: row.start, end: row.end, rows: [row] });
    }
  }
  return blocks;
}
