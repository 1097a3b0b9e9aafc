// The controls above the text.

import { oneLine } from "./characters.js";
import { corpus } from "./corpus.js";
import { countsOf, goToDocument } from "./document_list.js";
import { byId, number } from "./dom.js";
import { openDownloads } from "./downloads.js";
import { redo, undo } from "./editing.js";
import { viewOf } from "./rows.js";
import { state, update, watch } from "./state.js";
import { step } from "./trails.js";

export const stepToError = (direction) => step(direction, { follow: "errors" });

function drawToolbar() {
  const { doc } = state;
  const total = corpus.documents.length;
  const place = total > 1 ? `${number(doc.index + 1)} of ${number(total)}: ` : "";
  document.title = `${oneLine(doc.id)} · Coreference chains`;
  byId("document").textContent = byId("document").title = oneLine(doc.id) || "Untitled";
  byId("counts").textContent = place + countsOf(doc);
  // Not `disabled`, which would drop the focus after the last undo.
  byId("undo").setAttribute("aria-disabled", !doc.done.length);
  byId("redo").setAttribute("aria-disabled", !doc.undone.length);
  const view = byId("view");
  for (const option of view.options) option.disabled = viewOf(doc, option.value) !== option.value;
  view.value = viewOf(doc, state.view);
}

export function startToolbar() {
  const { documents } = corpus;
  const turn = (by) => goToDocument(documents.at((state.doc.index + by) % documents.length));
  const clicks = {
    "previous-document": () => turn(-1),
    "next-document": () => turn(1),
    "previous-error": () => stepToError(-1),
    "next-error": () => stepToError(1),
    "open-downloads": openDownloads,
    "open-help": () => byId("help").showModal(),
    undo,
    redo,
  };
  for (const [id, onclick] of Object.entries(clicks)) byId(id).addEventListener("click", onclick);
  for (const close of document.querySelectorAll("dialog .close")) {
    close.addEventListener("click", () => close.closest("dialog").close());
  }
  byId("view").addEventListener("change", ({ target }) => update({ view: target.value }));
  byId("view").hidden = !documents.some((doc) => doc.edits || doc.chunks.length);
  byId("document-steps").hidden = documents.length < 2;
  byId("error-steps").hidden = !documents.some((doc) => doc.errors.length);
  watch("doc view revision", drawToolbar);
}
