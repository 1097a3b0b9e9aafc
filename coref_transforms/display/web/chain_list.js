// The document's chains, each with its strip; and its cast.

import { oneLine } from "./characters.js";
import { chainsOf, survivor } from "./corpus.js";
import { link, make, number, pagedList, plural } from "./dom.js";
import { aside, chainEntry, nothing } from "./entries.js";
import { isFiltering, shownMentions } from "./filters.js";
import { labelOf, listNames, namesAmong } from "./naming.js";
import { state } from "./state.js";
import { stripOf } from "./strip.js";
import { followChain } from "./trails.js";

const LISTED_NAMES = 8;

function largestFirst(chains) {
  const rows = chains.map((chain) => ({ chain, mentions: shownMentions(chain) }));
  return rows
    .filter(({ mentions }) => mentions.length)
    .sort((one, other) => other.mentions.length - one.mentions.length);
}

const noChains = () => nothing(isFiltering() ? "No chain passes the filters." : "No chains.");

export function chainList(least) {
  const rows = largestFirst(chainsOf(state.doc));
  const draw = ({ chain, mentions }) => [
    chainEntry(chain, `${oneLine(chain.type)}, ${number(mentions.length)}`),
    stripOf(chain, mentions),
  ];
  return rows.length ? pagedList(rows, draw, least) : noChains();
}

function quotationCounts(doc) {
  const counts = new Map();
  for (const speaker of doc.quotations.map((each) => survivor(each.speaker))) {
    counts.set(speaker, (counts.get(speaker) ?? 0) + 1);
  }
  return counts;
}

/** The people who have a name, and whoever speaks. */
export function castOf(doc, spoken = quotationCounts(doc)) {
  const isNamedPerson = (chain) => chain.type === "person" && namesAmong(chain.mentions).length;
  return chainsOf(doc).filter((chain) => spoken.has(chain) || isNamedPerson(chain));
}

export function castList(least) {
  const spoken = quotationCounts(state.doc);
  const rows = largestFirst(castOf(state.doc, spoken));
  const draw = ({ chain, mentions }) => {
    const speaks = `speaks ${plural(spoken.get(chain) ?? 0, "quotation")}`;
    const follow = ({ shiftKey }) => followChain(chain, "quotations", shiftKey ? -1 : 1);
    return [
      chainEntry(chain, plural(mentions.length, "mention")),
      make("p.facts", {}, aside(listNames(namesAmong(chain.mentions), LISTED_NAMES))),
      spoken.has(chain) &&
        make("p.facts", {}, link(speaks, follow, { "aria-label": `${labelOf(chain)} ${speaks}` })),
    ];
  };
  return rows.length ? pagedList(rows, draw, least) : noChains();
}
