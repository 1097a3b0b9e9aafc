// The inspector: a bar that counts and steps through the trail, and the details beneath it.

import { correctionActions } from "./actions.js";
import { quoted } from "./characters.js";
import { byId, make, number, plural, refill } from "./dom.js";
import { chainFacts, joinFacts, mentionFacts, quotationFacts } from "./explanation.js";
import { openedPart, openPart } from "./room.js";
import { sameSpan } from "./spans.js";
import { chosenMention, state, update, watch } from "./state.js";
import { positionIn, step, trailOf } from "./trails.js";

function drawBar() {
  const trail = trailOf(state);
  const { stops = [], noun } = trail ?? {};
  const { index, isOn } = positionIn(stops);
  const count = isOn
    ? `${noun} ${number(index + 1)} of ${number(stops.length)}`
    : trail && plural(stops.length, noun);
  refill(byId("trail"), trail?.title ?? "Chosen words");
  byId("count").textContent = count;
  byId("previous").disabled = byId("next").disabled = !stops.length;
}

function details() {
  const { doc, span, chain } = state;
  if (!span)
    return chain ? [...chainFacts(chain), make("h3", {}, "Correct"), ...correctionActions()] : [];
  const mention = chosenMention() ?? span;
  const quotation = !mention.chain && doc.quotations.find((each) => sameSpan(each, span));
  const heading = make("p.chosen", { dir: "auto" }, quoted(doc, span));
  if (quotation)
    return [heading, ...quotationFacts(quotation), ...(chain ? chainFacts(chain) : [])];
  return [
    heading,
    ...mentionFacts(mention),
    ...joinFacts(mention),
    make("h3", {}, "Correct"),
    ...correctionActions(),
    ...(mention.chain ? chainFacts(mention.chain) : []),
  ];
}

function clearChoice() {
  byId("reader").focus({ preventScroll: true });
  update({ span: null, chain: null, follow: "" });
}

export function startInspector() {
  watch("", ({ details: isAsked, message = "" }) => {
    const hasChoice = Boolean(state.span || state.chain);
    byId("inspector").classList.toggle("empty", !hasChoice);
    byId("message").textContent = message;
    if (isAsked) openPart("details");
    drawBar();
    refill(byId("facts"), details());
  });
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("clear").addEventListener("click", clearChoice);
  const toggle = byId("toggle-details");
  toggle.addEventListener("click", () => {
    openPart(openedPart() === "details" ? "" : "details");
    update({}, { history: "keep", scroll: "nearest" });
  });
  addEventListener("roomchange", () =>
    toggle.setAttribute("aria-expanded", openedPart() === "details"),
  );
}
