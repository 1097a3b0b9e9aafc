// A row of the text with its mentions, speakers and errors.
// Numbers and labels are drawn by the style sheet, so the row's text is the document's alone.

import { quoted } from "./characters.js";
import { survivor } from "./corpus.js";
import { make } from "./dom.js";
import { passes } from "./filters.js";
import { hueOf, labelOf } from "./naming.js";
import { shownText } from "./rows.js";
import { startingIn } from "./spans.js";

/** What each mark stands for: { mention }, { error, mention } or { quotation }. */
export const meaningOf = new WeakMap();
const LINK = { role: "link", tabindex: 0 };

function mark(kind, attributes, meaning) {
  const element = make(kind, attributes);
  meaningOf.set(element, meaning);
  return element;
}

function mentionMark(mention, isFirstPiece) {
  const { chain, foundIn } = mention;
  const kind = `span.mention${chain ? "" : ".unfound"}${chain && chain !== foundIn ? ".moved" : ""}`;
  const title = chain ? `${labelOf(chain)} (${chain.type})` : "In no chain";
  const attributes = { ...(isFirstPiece && LINK), title, style: chain && hueOf(chain) };
  const element = mark(kind, attributes, { mention });
  for (const { verdict } of mention.errors ?? []) element.classList.add(verdict);
  return element;
}

/** Each error has a label of its own, so that none can hide another. */
function errorMarks(mention) {
  return (mention.errors ?? []).map((error) => {
    const title = `${error.verdict} link to ${quoted(mention.doc, error.other)}`;
    const attributes = { ...LINK, title, "aria-label": title, "data-label": error.verdict };
    return mark(`span.label.${error.verdict}`, attributes, { error, mention });
  });
}

function speakerMark(quotation) {
  const speaker = survivor(quotation.speaker);
  const name = labelOf(speaker);
  const attributes = { ...LINK, "aria-label": `${name} speaks`, "data-label": name };
  return mark("span.label.speaker", { ...attributes, style: hueOf(speaker) }, { quotation });
}

/** A mention that crosses another's edge, or the row's, is drawn in pieces. */
export function markedText(doc, { start, end }) {
  const mentions = startingIn(doc.mentions, start - doc.longest, end).filter(
    (each) => each.end > start && (passes(each) || each.errors || (each.isGold && !each.chain)),
  );
  const quotations = startingIn(doc.quotations, start, end).filter((each) => each.speaker);
  const edges = [...mentions.flatMap((m) => [m.start, m.end]), ...quotations.map((q) => q.start)];
  const cuts = [...new Set([start, end, ...edges])].filter((at) => start <= at && at <= end);
  cuts.sort((one, other) => one - other);

  const root = make("div.original", { dir: "auto", "data-start": start });
  const open = [];
  const inner = () => open.at(-1)?.element ?? root;
  const enter = (mention, isFirstPiece) => {
    open.push({ mention, element: inner().appendChild(mentionMark(mention, isFirstPiece)) });
  };
  for (const [index, at] of cuts.entries()) {
    const interrupted = [];
    while (open.some(({ mention }) => mention.end === at)) {
      const { mention, element } = open.pop();
      if (mention.end > at) interrupted.unshift(mention);
      else element.after(...errorMarks(mention));
      if (mention.end === at && mention.chain) element.dataset.tag = mention.chain.tag;
    }
    if (at === end) break;
    for (const mention of interrupted) enter(mention, false);
    while (quotations[0]?.start === at) inner().append(speakerMark(quotations.shift()));
    while (mentions[0]?.start <= at) enter(mentions[0], mentions.shift().start === at);
    inner().append(shownText(doc).slice(at, cuts[index + 1]));
  }
  return root;
}
