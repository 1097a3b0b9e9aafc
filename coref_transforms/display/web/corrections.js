// Making and undoing corrections. Each is plain data, so that it can be stored and made again:
//   label    what it did, in words
//   to       the id of the chain that gets mentions, and `type`, should that chain be new
//   spans    the [start, end] of those mentions, or else
//   merged   the id of a chain that gives up all of its own
//   removed  the [start, end] of mentions that leave their chain
//   names    the names that it declares to be one entity's, the preferred one first

import { ensureChain, ensureMention } from "./corpus.js";
import { bySpan } from "./spans.js";

/** `moves` are [mention, chain]. Returns the moves that would take them back. */
function reassign(moves) {
  const back = moves.map(([mention]) => [mention, mention.chain]);
  const gains = new Map([...back, ...moves].map(([, chain]) => [chain, []]));
  for (const [mention, chain] of moves) {
    if (mention.chain !== chain) gains.get(chain).push(mention);
    mention.chain = chain;
  }
  gains.delete(null);
  for (const [chain, gained] of gains) {
    const kept = chain.mentions.filter((mention) => mention.chain === chain);
    chain.mentions = kept.concat(gained).sort(bySpan);
  }
  return back;
}

export function applyCorrection(doc, correction) {
  const { to, type, spans = [], removed = [] } = correction;
  const target = to == null ? null : ensureChain(doc, to, type);
  const merged = doc.chains.get(correction.merged);
  const mentionOf = ([start, end]) => ensureMention(doc, { start, end });
  const back = reassign([
    ...(merged?.mentions ?? spans.map(mentionOf)).map((mention) => [mention, target]),
    ...removed.map((span) => [mentionOf(span), null]),
  ]);
  if (merged) merged.mergedInto = target;
  doc.done.push({ correction, back, merged });
}

/** Takes back the last correction, and returns it with the mentions that it had moved. */
export function revertCorrection(doc) {
  const { correction, back, merged } = doc.done.pop();
  reassign(back);
  if (merged) merged.mergedInto = null;
  return { correction, mentions: back.map(([mention]) => mention) };
}

export const correctionsOf = (doc) => doc.done.map((each) => each.correction);

export const unusedChainId = (doc) =>
  [...doc.chains.keys()].reduce((a, b) => Math.max(a, b), -1) + 1;
