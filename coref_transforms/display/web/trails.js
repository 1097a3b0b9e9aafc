// A trail is what Previous and Next go through. Its stops are ranges with their `doc`, in order.

import { shortened } from "./characters.js";
import { corpus, spokenBy } from "./corpus.js";
import { shownMentions } from "./filters.js";
import { titleOf } from "./naming.js";
import { textHits } from "./search.js";
import { bisect, bySpan } from "./spans.js";
import { choose, state } from "./state.js";

export const errorsIn = (doc) => (doc.errors.length ? doc.mentions.filter((m) => m.errors) : []);

export function trailOf({ follow, chain, entity, query }) {
  if (follow === "errors") {
    return { title: "Errors", noun: "place", stops: corpus.documents.flatMap(errorsIn) };
  }
  if (follow === "search" && query) {
    return { title: `“${shortened(query)}”`, noun: "result", stops: textHits() };
  }
  if (follow === "entity" && entity) {
    return { title: shortened(entity.name), noun: "passage", stops: entity.passages };
  }
  if (!chain) return null;
  if (follow === "quotations") {
    return { title: titleOf(chain), noun: "quotation", stops: spokenBy(chain) };
  }
  return { title: titleOf(chain), noun: "mention", stops: shownMentions(chain) };
}

/** The index of the first stop that is not before the chosen range, and whether it is that range. */
export function positionIn(stops) {
  const here = state.span ?? { start: -1, end: -1 };
  const compare = (stop) => stop.doc.index - state.doc.index || bySpan(stop, here);
  const index = bisect(stops, (stop) => compare(stop) >= 0);
  return { index, isOn: index < stops.length && compare(stops[index]) === 0 };
}

/** Goes one stop on (1) or back (-1), and round at the ends. `changes` can name another trail. */
export function step(direction, changes = {}) {
  const { follow, ...rest } = { ...state, ...changes };
  const stops = trailOf({ follow, ...rest })?.stops;
  if (!stops?.length) return;
  const { index, isOn } = positionIn(stops);
  const stop = stops.at((direction < 0 ? index - 1 : index + isOn) % stops.length);
  choose(stop.doc, stop, { follow, ...changes });
}

/** Goes to a chain's first mention or quotation. If it is being followed, goes to the next. */
export function followChain(chain, follow = "", direction = 1) {
  if (state.chain === chain && state.follow === follow) return step(direction, { chain });
  const first = trailOf({ follow, chain }).stops[0] ?? chain.mentions[0];
  choose(chain.doc, first, { chain, follow });
}

export function followEntity(entity, passage = entity.passages[0]) {
  choose(passage.doc, passage, { entity, follow: "entity", list: "entities" });
}
