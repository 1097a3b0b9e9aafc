// Keeping corrections in the browser's storage, under their document's fingerprint.

import { corpus } from "./corpus.js";
import { applyCorrection, correctionsOf, revertCorrection } from "./corrections.js";
import { byId } from "./dom.js";

const keyOf = (doc) => `corefbeam:${doc.fingerprint}`;

export function save(doc) {
  try {
    if (doc.done.length) localStorage.setItem(keyOf(doc), JSON.stringify(correctionsOf(doc)));
    else localStorage.removeItem(keyOf(doc));
    doc.isUnsaved = false;
  } catch {
    doc.isUnsaved = true; // the storage is full, or forbidden
  }
  byId("unsaved").hidden = !corpus.documents.some((each) => each.isUnsaved);
}

function storedFor(doc) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(doc))) ?? [];
  } catch {
    return []; // `save` warns as soon as there is something to lose
  }
}

function restore(doc) {
  while (doc.done.length) revertCorrection(doc);
  doc.undone = [];
  for (const correction of storedFor(doc)) applyCorrection(doc, correction);
}

/** Another tab's corrections are taken over at once, or the next save here would erase them. */
export function startSaving(onRestored) {
  corpus.documents.forEach(restore);
  addEventListener("storage", ({ key }) => {
    corpus.documents.filter((doc) => keyOf(doc) === key).forEach(restore);
    onRestored();
  });
  addEventListener("beforeunload", (event) => byId("unsaved").hidden || event.preventDefault());
}
