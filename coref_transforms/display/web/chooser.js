// The dialog that asks for a chain. The chains that are mentioned nearest come first.

import { oneLine } from "./characters.js";
import { byId, make, number, pagedList, refill } from "./dom.js";
import { aside, entry, nothing } from "./entries.js";
import { titleOf } from "./naming.js";
import { chainsCalled } from "./search.js";
import { bisect } from "./spans.js";
import { state } from "./state.js";

function distanceTo({ mentions }, offset) {
  const after = bisect(mentions, (mention) => mention.start >= offset);
  const near = mentions.slice(Math.max(0, after - 1), after + 1);
  return Math.min(...near.map((mention) => Math.abs(mention.start - offset)));
}

function candidates(query, except) {
  const offset = state.span?.start ?? 0;
  const numbered = [...state.doc.chains.values()].filter((each) => `${each.tag}` === query.trim());
  return [...new Set([...numbered, ...chainsCalled(query, [state.doc])])]
    .filter((chain) => chain !== except && chain.mentions.length)
    .map((chain) => [numbered.includes(chain) ? -1 : distanceTo(chain, offset), chain])
    .sort((one, other) => one[0] - other[0])
    .map(([, chain]) => chain);
}

/** `onChosen` gets the chain, or null for a new one. */
export function askForChain(question, { except, offersNew = true }, onChosen) {
  const [dialog, box, list] = ["chooser", "chooser-query", "chooser-list"].map(byId);
  const answer = (chain) => () => {
    dialog.close();
    onChosen(chain);
  };
  const draw = (chain) => {
    const note = aside(`${oneLine(chain.type)}, ${number(chain.mentions.length)}`);
    return entry(`${chain.id}`, [...titleOf(chain), note], answer(chain));
  };
  box.oninput = () => {
    const chains = candidates(box.value, except);
    const fresh = offersNew && entry("new", [make("span.name", {}, "A new chain")], answer(null));
    refill(list, fresh, chains.length ? pagedList(chains, draw) : nothing("No other chain found."));
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the key would press the button that gets the focus back
    list.querySelector("li button")?.click();
  };
  byId("chooser-title").textContent = question;
  box.value = "";
  box.oninput();
  dialog.showModal();
}
