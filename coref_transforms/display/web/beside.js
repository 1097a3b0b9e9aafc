// What stands beside a row of the original: its resolved text, or its chunk.

import { quoted, visible } from "./characters.js";
import { make, number } from "./dom.js";
import { hueOf, labelOf } from "./naming.js";
import { shownText } from "./rows.js";
import { bisect } from "./spans.js";

const LISTED_CHAINS = 12;

function editMark(doc, edit) {
  const what = edit.start < edit.end ? `For ${quoted(doc, edit)}` : "Added";
  const title =
    edit.confidence == null ? what : `${what}, confidence ${edit.confidence.toFixed(2)}`;
  return make("ins", { title, style: edit.chain && hueOf(edit.chain) }, visible(edit.replacement));
}

function editedText(doc, start, end, edits) {
  const pieces = [];
  for (const edit of edits) {
    pieces.push(shownText(doc).slice(start, edit.start), editMark(doc, edit));
    start = edit.end;
  }
  return make("div.edited", { dir: "auto" }, pieces, shownText(doc).slice(start, end));
}

export function resolvedRow(doc, { start, end }) {
  const from = (offset) => bisect(doc.edits, (edit) => edit.start >= offset);
  const edits = doc.edits.slice(from(start), end < doc.text.length ? from(end) : undefined);
  const reachingIn = doc.edits[from(start) - 1]?.end ?? 0;
  return editedText(doc, Math.max(start, reachingIn), end, edits);
}

export function chunkRow(doc, { chunk }) {
  const chains = chunk.chains.map((id) => doc.chains.get(id)).filter(Boolean);
  const names = chains.sort((one, other) => one.tag - other.tag).map(labelOf);
  const more = names.length > LISTED_CHAINS ? ` and ${names.length - LISTED_CHAINS} more` : "";
  const heading = make("b", {}, `Chunk ${number(chunk.place + 1)} of ${number(doc.chunks.length)}`);
  return [
    make("p.caption", {}, heading, " ", names.slice(0, LISTED_CHAINS).join(", "), more),
    editedText(doc, chunk.start, chunk.end, chunk.edits),
  ];
}
