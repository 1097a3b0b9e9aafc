// A narrow screen has room for the text and one more part: the lists, or the details.

const NARROW = "(max-width: 45rem)"; // as in layout.css

export const isNarrow = () => matchMedia(NARROW).matches;

export const openedPart = () => document.body.dataset.open;

/** "lists", "details", or "" for neither. */
export function openPart(part) {
  if (part === openedPart()) return;
  document.body.dataset.open = part;
  dispatchEvent(new Event("roomchange"));
}

export function startRoom() {
  matchMedia(NARROW).addEventListener("change", () => dispatchEvent(new Event("roomchange")));
}
