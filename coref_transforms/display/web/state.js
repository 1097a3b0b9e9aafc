// What is being looked at, and who is told when that changes.

import { mentionAt } from "./corpus.js";

export const state = {
  doc: null,
  chain: null, // the one that is lit
  span: null, // the chosen mention, quotation or words
  entity: null,
  follow: "", // what Next goes through, if not the chain: see trails.js
  list: "",
  view: "", // what stands beside the text: "resolved" or "chunks"
  query: "",
  type: "",
  confidence: "",
  revision: 0, // it grows with each correction
};

const watchers = [];

/** Calls `draw(options)` whenever one of these fields changes, or on any change if none is named. */
export function watch(fields, draw) {
  watchers.push({ fields: fields.split(" ").filter(Boolean), draw });
}

/**
 * Options: `history` is "push", "replace" or "keep"; `scroll` is "centre", "nearest" or unset;
 * `details` asks a narrow screen to open the explanation.
 */
export function update(changes, options = {}) {
  const changed = Object.keys(changes).filter((field) => changes[field] !== state[field]);
  Object.assign(state, changes);
  for (const { fields, draw } of watchers) {
    if (!fields.length || fields.some((field) => changed.includes(field))) draw(options);
  }
}

export const chosenMention = () => mentionAt(state.doc, state.span);

/** Plain words leave the chain lit, to be added to it. A missed link lights its other end's. */
function chainFor(doc, span) {
  const mention = mentionAt(doc, span);
  if (mention?.chain) return mention.chain;
  if (mention?.isGold || mention?.entity) return mention.errors?.at(-1).other.chain ?? null;
  return doc === state.doc ? state.chain : null;
}

/** Goes to a range of a document, and lights the chain that is mentioned there. */
export function choose(doc, span, changes = {}, options = {}) {
  const chain = chainFor(doc, span);
  const chosen = span && { start: span.start, end: span.end };
  update({ doc, span: chosen, chain, follow: "", ...changes }, { scroll: "centre", ...options });
}
