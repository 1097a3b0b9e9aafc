// Finding a query in the texts and names of all documents.

import { chainsOf, corpus } from "./corpus.js";
import { shownEntities } from "./filters.js";
import { nameOf, namesAmong } from "./naming.js";
import { state } from "./state.js";

export const MOST_HITS = 20_000;
let lastSearch = { query: "", hits: [] };

/** Case, the kind of white space and the shape of an apostrophe make no difference. */
export function patternOf(query, flags = "") {
  const escaped = query.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(escaped.replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]"), `iu${flags}`);
}

function* findHits(query) {
  for (const doc of query.trim() ? corpus.documents : []) {
    for (const match of doc.text.matchAll(patternOf(query, "g"))) {
      yield { doc, start: match.index, end: match.index + match[0].length };
    }
  }
}

export function textHits() {
  if (lastSearch.query !== state.query) {
    lastSearch = { query: state.query, hits: [] };
    for (const hit of findHits(state.query)) if (lastSearch.hits.push(hit) === MOST_HITS) break;
  }
  return lastSearch.hits;
}

const anyMatches = (pattern, name, others) =>
  pattern.test(name) || others.some(([other]) => pattern.test(other));

export function chainsCalled(query, documents) {
  const pattern = patternOf(query);
  return documents
    .flatMap(chainsOf)
    .filter((chain) => anyMatches(pattern, nameOf(chain), namesAmong(chain.mentions)));
}

export function entitiesCalled(query) {
  const pattern = patternOf(query);
  return shownEntities().filter((entity) => anyMatches(pattern, entity.name, entity.aliases));
}
