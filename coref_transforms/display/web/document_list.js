// The page's documents, with their counts.

import { shortened } from "./characters.js";
import { chainsOf, corpus } from "./corpus.js";
import { make, number, pagedList, plural } from "./dom.js";
import { aside, entry } from "./entries.js";
import { choose, state } from "./state.js";

export function countsOf(doc) {
  const chains = chainsOf(doc);
  const mentions = chains.reduce((sum, chain) => sum + chain.mentions.length, 0);
  const errors = (verdict) => number(doc.errors.filter(([own]) => own === verdict).length);
  return [
    plural(chains.length, "chain"),
    plural(mentions, "mention"),
    doc.links && `${errors("wrong")} wrong and ${errors("missed")} missed links`,
    doc.done.length && plural(doc.done.length, "correction"),
  ]
    .filter(Boolean)
    .join(", ");
}

export const goToDocument = (doc) => choose(doc, null, { chain: null });

export function documentList(least) {
  const draw = (doc) => {
    const lines = [make("bdi.name", {}, shortened(doc.id)), aside(shortened(doc.text))];
    return entry(
      `document ${doc.index}`,
      [make("span.lines", {}, lines, aside(countsOf(doc)))],
      () => goToDocument(doc),
      () => state.doc === doc,
    );
  };
  return pagedList(corpus.documents, draw, least);
}
