// The corrections that a user can ask for, in the document that is open.

import { quoted } from "./characters.js";
import { mentionAt, survivor } from "./corpus.js";
import { applyCorrection, revertCorrection, unusedChainId } from "./corrections.js";
import { labelOf, namesAmong } from "./naming.js";
import { save } from "./saving.js";
import { plural } from "./dom.js";
import { state, update } from "./state.js";

const asPair = ({ start, end }) => [start, end];
const mainName = (chain) => namesAmong(chain.mentions)[0]?.[0];

/** Names are merged only where both sides have one: "she" is no alias. */
const bothNames = (preferred, other) => (preferred && other ? [preferred, other] : undefined);

export function showCorrected(message = "", span = state.span) {
  const chain = mentionAt(state.doc, span)?.chain ?? survivor(state.chain);
  update(
    { span, chain: chain?.mentions.length ? chain : null, revision: state.revision + 1 },
    { history: "replace", scroll: "nearest", message },
  );
}

function correct(correction) {
  applyCorrection(state.doc, correction);
  state.doc.undone = [];
  save(state.doc);
  showCorrected(`${correction.label}.`);
}

/** `target` is null for a new chain. */
function destination(target, type = "unknown") {
  if (!target) return { to: unusedChainId(state.doc), type, words: "a new chain" };
  return { to: target.id, type: target.type, words: labelOf(target) };
}

export function addMention(span, target) {
  const { words, ...to } = destination(target);
  correct({ label: `Added ${quoted(state.doc, span)} to ${words}`, ...to, spans: [asPair(span)] });
}

export function removeMention(mention) {
  correct({ label: `Removed ${quoted(state.doc, mention)}`, removed: [asPair(mention)] });
}

export function resizeMention(mention, span) {
  correct({
    label: `Changed ${quoted(state.doc, mention)} to ${quoted(state.doc, span)}`,
    to: mention.chain.id,
    spans: [asPair(span)],
    removed: [asPair(mention)],
  });
}

/** With `name`, the mentions are all of their chain's that bear it. */
export function moveMentions(mentions, target, name) {
  const { words, ...to } = destination(target, mentions[0].chain.type);
  const what = mentions[1] ? plural(mentions.length, "mention") : quoted(state.doc, mentions[0]);
  const names = bothNames(target && mainName(target), name);
  correct({ label: `Moved ${what} to ${words}`, ...to, spans: mentions.map(asPair), names });
}

export function mergeChains(chain, target) {
  correct({
    label: `Merged ${labelOf(chain)} into ${labelOf(target)}`,
    to: target.id,
    merged: chain.id,
    names: bothNames(mainName(target), mainName(chain)),
  });
}

export function undo() {
  if (!state.doc.done.length) return;
  const { correction, mentions } = revertCorrection(state.doc);
  state.doc.undone.push(correction);
  save(state.doc);
  const { start, end } = mentions.includes(mentionAt(state.doc, state.span))
    ? state.span
    : mentions[0];
  showCorrected(`Undone: ${correction.label}.`, { start, end });
}

export function redo() {
  const correction = state.doc.undone.pop();
  if (!correction) return;
  applyCorrection(state.doc, correction);
  save(state.doc);
  showCorrected(`${correction.label}.`);
}
