// The inspector's buttons for correcting.

import { quoted, shortened, wordsOf } from "./characters.js";
import { askForChain } from "./chooser.js";
import { button, make, number } from "./dom.js";
import { addMention, mergeChains, moveMentions, removeMention, resizeMention } from "./editing.js";
import { labelOf } from "./naming.js";
import { sameSpan } from "./spans.js";
import { choose, chosenMention, state } from "./state.js";
import { withEdgeMoved } from "./words.js";

const EDGES = [
  ["start", -1, "‹", "Start a word earlier"],
  ["start", 1, "›", "Start a word later"],
  ["end", -1, "‹", "End a word earlier"],
  ["end", 1, "›", "End a word later"],
];
// The mention from which the edges' buttons led to the chosen words.
let stretched = { mention: null, span: null };

const action = (key, label, onclick) => button(label, onclick, { "data-key": key });

const wordingOf = (mention) =>
  (mention.wording ??= mention.name ?? wordsOf(mention.doc, mention).toLowerCase());

function mentionActions(mention) {
  const { doc, chain, name } = mention;
  const alike = chain.mentions.filter((each) => wordingOf(each) === wordingOf(mention));
  const later = chain.mentions.slice(chain.mentions.indexOf(mention));
  const all = `all ${number(alike.length)} “${shortened(name ?? wordsOf(doc, mention))}”`;
  const move = (what, mentions) => () =>
    askForChain(`Move ${what} to`, { except: chain }, (target) =>
      moveMentions(mentions, target, mentions.length === alike.length ? name : null),
    );
  return [
    action("move", "Move to…", move(quoted(doc, mention), [mention])),
    alike.length > 1 && action("move-all", `Move ${all}…`, move(all, alike)),
    action("remove", "Remove", () => removeMention(mention)),
    later.length < chain.mentions.length &&
      action("split", "Split the chain here", () => moveMentions(later, null)),
  ];
}

function wordActions(span, original) {
  const { doc, chain } = state;
  const add = (target) => addMention(span, target);
  return [
    original &&
      action("resize", `Use in place of ${quoted(doc, original)}`, () =>
        resizeMention(original, span),
      ),
    chain && action("add-here", `Add to ${labelOf(chain)}`, () => add(chain)),
    action("add", "Add to…", () => askForChain(`Add ${quoted(doc, span)} to`, {}, add)),
  ];
}

function mergeAction(chain) {
  const question = `Merge ${labelOf(chain)} into`;
  return action("merge", "Merge the chain into…", () =>
    askForChain(question, { except: chain, offersNew: false }, (to) => mergeChains(chain, to)),
  );
}

function edgeButtons(span, mention) {
  const buttons = EDGES.map(([edge, direction, sign, title]) => {
    const moved = withEdgeMoved(state.doc.text, span, edge, direction);
    const move = () => {
      if (!moved) return;
      stretched = { mention, span: moved };
      choose(state.doc, moved, {}, { history: "replace", scroll: "nearest" });
    };
    const key = `${edge} ${direction}`;
    return button(sign, move, {
      title,
      "aria-label": title,
      "aria-disabled": !moved,
      "data-key": key,
    });
  });
  return make("p.edges", {}, "Start", buttons.slice(0, 2), "End", buttons.slice(2));
}

export function correctionActions() {
  const { span, chain } = state;
  if (!span) return [make("p.actions", {}, mergeAction(chain))];
  const mention = chosenMention()?.chain ? chosenMention() : null;
  const isStretched = stretched.mention?.doc === state.doc && sameSpan(stretched.span, span);
  const original = isStretched && stretched.mention.chain ? stretched.mention : null;
  const buttons = mention
    ? [...mentionActions(mention), mergeAction(mention.chain)]
    : wordActions(span, original);
  return [edgeButtons(span, mention ?? original), make("p.actions", {}, buttons)];
}
