// Which mentions are shown: by their chain's type, and by their confidence.

import { chainsOf, corpus } from "./corpus.js";
import { byId, make } from "./dom.js";
import { oneLine } from "./characters.js";
import { state, update, watch } from "./state.js";

const BARS = [0.5, 0.7, 0.9];
const CONFIDENCE_TESTS = new Map([
  ...BARS.map((bar) => [`at least ${bar}`, (value) => value >= bar]),
  ...BARS.map((bar) => [`below ${bar}`, (value) => value < bar]),
]);

export const isFiltering = () => Boolean(state.type || state.confidence);

/** A mention that the user has placed is certain. */
export function passes({ chain, foundIn, confidence }) {
  if (!chain || (state.type && chain.type !== state.type)) return false;
  return CONFIDENCE_TESTS.get(state.confidence)?.(chain === foundIn ? confidence : 1) ?? true;
}

export const shownMentions = (chain) =>
  isFiltering() ? chain.mentions.filter(passes) : chain.mentions;

export const shownEntities = () =>
  corpus.entities.filter((entity) => !state.type || entity.type === state.type);

export function startFilters() {
  const typed = [...corpus.documents.flatMap(chainsOf), ...corpus.entities];
  const types = new Set(typed.map((each) => each.type));
  const choices = { type: [...types].sort(), confidence: [...CONFIDENCE_TESTS.keys()] };
  for (const [name, values] of Object.entries(choices)) {
    const select = byId(name);
    select.append(
      ...values.filter(Boolean).map((value) => make("option", { value }, oneLine(value))),
    );
    select.addEventListener("change", () =>
      update({ [name]: select.value }, { history: "replace" }),
    );
    watch(name, () => (select.value = state[name]));
  }
}
