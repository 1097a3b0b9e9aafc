// The links judged against the gold chains: counts, and the open document's errors.

import { corpus } from "./corpus.js";
import { make, number, pagedList } from "./dom.js";
import { nothing, passageEntry } from "./entries.js";
import { choose, state } from "./state.js";
import { errorsIn } from "./trails.js";

function linkTable(caption, documents) {
  const total = (kind, verdict) =>
    documents.reduce((sum, doc) => sum + (doc.links?.[kind][verdict] ?? 0), 0);
  const headings = ["Links from a", ...corpus.verdicts];
  const rows = corpus.kinds.map((kind) => {
    const cells = corpus.verdicts.map((verdict) => make("td", {}, number(total(kind, verdict))));
    return make("tr", {}, make("th", { scope: "row" }, kind), cells);
  });
  const head = make("tr", {}, ...headings.map((name) => make("th", { scope: "col" }, name)));
  return make("table", {}, make("caption", {}, caption), head, rows);
}

export function errorList(least) {
  const { doc } = state;
  const draw = (stop) => {
    const verdicts = stop.errors.map((error) => error.verdict).join(", ");
    return passageEntry(stop, stop, () => choose(doc, stop, { follow: "errors" }), verdicts);
  };
  return [
    corpus.documents.length > 1 && linkTable("All documents", corpus.documents),
    doc.links ? linkTable("This document", [doc]) : nothing("This document has no gold chains."),
    pagedList(errorsIn(doc), draw, least),
  ];
}
