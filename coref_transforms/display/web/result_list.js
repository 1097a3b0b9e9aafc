// The search box and its results: entities and chains by name, then the text.

import { shortened } from "./characters.js";
import { corpus } from "./corpus.js";
import { byId, make, number, pagedList, plural } from "./dom.js";
import { entityEntry } from "./entity_list.js";
import { chainEntry, nothing, passageEntry } from "./entries.js";
import { shownMentions } from "./filters.js";
import { MOST_HITS, chainsCalled, entitiesCalled, textHits } from "./search.js";
import { choose, state, update, watch } from "./state.js";
import { step } from "./trails.js";

const TYPING_PAUSE = 150; // milliseconds

function section(title, items, draw) {
  return items.length ? [make("h3", {}, title), pagedList(items, draw)] : [];
}

function foundChain(chain) {
  const where = corpus.documents.length > 1 ? `${shortened(chain.doc.id)}, ` : "";
  return chainEntry(chain, where + number(shownMentions(chain).length));
}

const foundText = (hit, previous) =>
  passageEntry(hit, previous, () => choose(hit.doc, hit, { follow: "search" }));

export function resultList() {
  const entities = entitiesCalled(state.query);
  const chains = chainsCalled(state.query, corpus.documents).filter((c) => shownMentions(c).length);
  const hits = textHits();
  const first = hits.length === MOST_HITS ? "The first " : "";
  const sections = [
    ...section(plural(entities.length, "entity", "entities"), entities, entityEntry),
    ...section(plural(chains.length, "chain"), chains, foundChain),
    ...section(`${first}${number(hits.length)} in the text`, hits, foundText),
  ];
  return sections.length ? sections : nothing("Nothing found.");
}

export function startSearch() {
  const box = byId("query");
  let timer = 0;
  function search() {
    clearTimeout(timer);
    const query = box.value.trim();
    if (query === state.query) return;
    update({ query, list: query && "results" }, { history: state.query ? "replace" : "push" });
  }
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE);
  });
  box.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key !== "Enter") return;
    search();
    if (state.query) step(shiftKey ? -1 : 1, { follow: "search" });
  });
  watch("query", () => box.value.trim() === state.query || (box.value = state.query));
}
