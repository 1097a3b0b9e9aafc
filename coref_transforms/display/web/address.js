// The state as the address's fragment, so that Back works and a link can be sent.

import { corpus, mentionAt } from "./corpus.js";
import { state, update, watch } from "./state.js";

const PLAIN_FIELDS = ["follow", "list", "view", "query", "type", "confidence"];

function formatAddress() {
  const { doc, chain, span, entity } = state;
  const at = span && doc.offsets.points(span);
  const fields = [
    ["doc", doc.key],
    ["chain", chain?.id],
    ["at", at && `${at.start}-${at.end}`],
    ["entity", entity?.id],
    ...PLAIN_FIELDS.map((name) => [name, state[name]]),
  ];
  return `#${new URLSearchParams(fields.filter(([, value]) => value || value === 0))}`;
}

/** Whatever names nothing in this page is passed over. */
function parseAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const key = fields.get("doc") ?? corpus.documents[0].key;
  const named = corpus.documents.find((each) => each.key === key);
  const doc = named ?? corpus.documents[0];
  const at = named && /^(\d+)-(\d+)$/.exec(fields.get("at"));
  let span = at ? doc.offsets.span(Number(at[1]), Number(at[2])) : null;
  if (span && !(span.start < span.end && span.end <= doc.text.length)) span = null;
  const chain = mentionAt(doc, span)?.chain ?? named?.chains.get(parseInt(fields.get("chain")));
  return {
    ...Object.fromEntries(PLAIN_FIELDS.map((name) => [name, fields.get(name) ?? ""])),
    doc,
    span,
    chain: chain?.mentions.length ? chain : null,
    entity: corpus.entities.find((each) => each.id === fields.get("entity")) ?? null,
  };
}

export function startAddress() {
  const follow = () => update(parseAddress(), { history: "keep", scroll: "centre" });
  watch("", ({ history: how = "push" }) => {
    const address = formatAddress();
    if (how !== "keep" && address !== location.hash) history[`${how}State`](null, "", address);
  });
  addEventListener("hashchange", follow);
  follow();
}
