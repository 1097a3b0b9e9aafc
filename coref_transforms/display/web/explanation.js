// What is known of the chosen range: its chain, its errors, and why it was joined.

import { oneLine, quoted, shortened } from "./characters.js";
import { corpus, spokenBy, survivor } from "./corpus.js";
import { link, make, number, plural } from "./dom.js";
import { labelOf, listNames, namesAmong } from "./naming.js";
import { startingIn } from "./spans.js";
import { choose, state } from "./state.js";
import { stripOf } from "./strip.js";
import { followChain, followEntity } from "./trails.js";

const SHOWN_NAMES = 12;

const linkTo = (span, key) =>
  link(quoted(state.doc, span), () => choose(state.doc, span), { "data-key": key });

const listed = (items) => items.flatMap((item, index) => (index ? [", ", item] : [item]));

function standing({ chain, foundIn, kind, confidence }) {
  if (!chain) return foundIn ? "You removed this mention." : "These words are in no chain.";
  const name = link(labelOf(chain), () => choose(state.doc, state.span), { "data-key": "chain" });
  if (chain !== foundIn) return ["You put this mention in ", name, "."];
  return [`A ${kind} for `, name, `, confidence ${confidence.toFixed(2)}.`];
}

function errorLines(mention) {
  const own = (mention.errors ?? []).map(({ verdict, other }) => [verdict, "to", other]);
  const pointingHere = state.doc.mentions.flatMap((from) =>
    (from.errors ?? []).filter((e) => e.other === mention).map((e) => [e.verdict, "from", from]),
  );
  return [...own, ...pointingHere].map(([verdict, way, end]) => {
    const label = make(`b.${verdict}`, {}, verdict === "wrong" ? "Wrong link" : "Missed link");
    return make("p.error", {}, label, ` ${way} `, linkTo(end, `${verdict} ${way}`));
  });
}

function outerMentions(span) {
  const { mentions, longest } = state.doc;
  const around = startingIn(mentions, span.end - longest, span.start + 1).filter(
    (each) => each.chain && each.end >= span.end && each.end - each.start > span.end - span.start,
  );
  const links = around.map((each, index) => linkTo(each, `outer ${index}`));
  return around.length && make("p", {}, "Part of ", listed(links));
}

export function mentionFacts(mention) {
  const { entity } = mention;
  const entityLink = () => link(shortened(entity.name), () => followEntity(entity, mention));
  return [
    make("p", {}, standing(mention)),
    ...(state.doc.errors.length ? errorLines(mention) : []),
    outerMentions(mention),
    entity &&
      make("p", {}, "Entity ", entityLink(), `, in ${plural(entity.documents, "document")}`),
  ];
}

export function quotationFacts({ speaker, confidence }) {
  if (!speaker) return [make("p", {}, "A quotation. Its speaker is not known.")];
  const name = link(labelOf(survivor(speaker)), () => followChain(survivor(speaker)));
  return [make("p", {}, "Spoken by ", name, `, confidence ${confidence.toFixed(2)}.`)];
}

/** A score of null is a rule's: nothing could outweigh it. */
export function joinFacts({ join, chain, foundIn }) {
  if (!join || chain !== foundIn) return [];
  const [start, end, step, score, ...shares] = join;
  const reasons = [];
  for (let at = 0; at < shares.length; at += 2) {
    const [name, words] = corpus.reasons[shares[at]];
    const share = shares[at + 1] === null ? "rule" : `+${shares[at + 1].toFixed(2)}`;
    reasons.push(make("li", {}, make("span", {}, words, " ", make("code", {}, name)), share));
  }
  const how =
    score === null ? " by a rule." : ` at step ${number(step)}, score ${score.toFixed(2)}.`;
  return [
    make("h3", {}, "Why"),
    make("p", {}, "Joined with ", linkTo(state.doc.offsets.span(start, end), "joined"), how),
    reasons.length && make("ul.reasons", {}, reasons),
  ];
}

export function chainFacts(chain) {
  const names = namesAmong(chain.mentions);
  const spoken = spokenBy(chain).length;
  const members = chain.members
    .map((id) => survivor(chain.doc.chains.get(id)))
    .filter((member) => member?.mentions.length)
    .map((member) => link(labelOf(member), () => followChain(member)));
  const speaks = () => followChain(chain, "quotations");
  return [
    make("h3", {}, "The chain"),
    make(
      "p",
      {},
      `${labelOf(chain)}: ${oneLine(chain.type)}, ${plural(chain.mentions.length, "mention")}`,
    ),
    stripOf(chain),
    names.length && make("p", {}, `Called ${listNames(names, SHOWN_NAMES)}`),
    members.length && make("p", {}, "Made up of ", listed(members)),
    spoken &&
      make(
        "p",
        {},
        link(`Speaks ${plural(spoken, "quotation")}`, speaks, { "data-key": "speaks" }),
      ),
  ];
}
