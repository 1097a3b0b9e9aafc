// What a chain is called, given the mentions that it holds now.

import { oneLine, shortened, wordsOf } from "./characters.js";
import { make, number } from "./dom.js";

// A correction gives a chain a new array of mentions, so nothing here goes stale.
const knownNames = new WeakMap();

/** The names among some mentions, as [name, count], the most frequent first. */
export function namesAmong(mentions) {
  if (!knownNames.has(mentions)) {
    const counts = new Map();
    for (const { name } of mentions) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
    knownNames.set(
      mentions,
      [...counts].sort((one, other) => other[1] - one[1]),
    );
  }
  return knownNames.get(mentions);
}

/** The record's name holds until the mentions that gave it have been moved away. */
export function nameOf(chain) {
  const { name, mentions, found, doc } = chain;
  if (name && mentions === found) return name;
  const givesName = (mention) => oneLine(wordsOf(doc, mention)).includes(name);
  if (name && (mentions.some(givesName) || !found.some(givesName))) return name;
  const phrase = mentions.find((each) => each.kind !== "pronoun") ?? mentions[0] ?? found[0];
  return namesAmong(mentions)[0]?.[0] ?? (phrase ? wordsOf(doc, phrase) : "");
}

export const labelOf = (chain) => shortened(nameOf(chain));

export const hueOf = (chain) => `--hue:${chain.hue}`;

/** Its number in its colour, and its name. */
export const titleOf = (chain) => [
  make("span.tag", { style: hueOf(chain) }, String(chain.tag)),
  make("bdi.name", {}, labelOf(chain)),
];

export const listNames = (names, most) =>
  names
    .slice(0, most)
    .map(([name, count]) => `${shortened(name)} (${number(count)})`)
    .join(", ") + (names.length > most ? ` and ${number(names.length - most)} more` : "");
