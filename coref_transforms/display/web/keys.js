// Shortcuts, and ways past the thousands of mentions that Tab goes through.

import { byId } from "./dom.js";
import { redo, undo } from "./editing.js";
import { focusMention } from "./reader.js";
import { chosenMention } from "./state.js";
import { stepToError } from "./toolbar.js";
import { step } from "./trails.js";

const focusText = () => focusMention(chosenMention());

function focusLists() {
  const tabs = byId("tabs");
  (tabs.querySelector("[aria-expanded=true]") ?? tabs.firstElementChild).focus();
}

const SHORTCUTS = {
  n: () => step(1),
  p: () => step(-1),
  e: () => stepToError(1),
  E: () => stepToError(-1),
  d: () => byId("inspector").focus(),
  "/": () => byId("query").focus(),
  "?": () => byId("help").showModal(),
  Escape: () => (byId("reader").contains(document.activeElement) ? focusLists() : focusText()),
};

function shortcutFor({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  if (altKey || document.querySelector("dialog[open]")) return null;
  if (target.matches("input, select")) return key === "Escape" ? focusText : null;
  if (ctrlKey || metaKey) return { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
  return SHORTCUTS[key];
}

export function startKeys() {
  addEventListener("keydown", (event) => {
    const shortcut = shortcutFor(event);
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });
  byId("skip-to-text").addEventListener("click", focusText);
  byId("skip-to-lists").addEventListener("click", focusLists);
}
