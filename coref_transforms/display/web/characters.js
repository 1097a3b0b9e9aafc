// How users' text is shown. Each character stays one character, so that offsets still hold.

const BREAKS = /\r(?!\n)|[\v\f\x85\u2028\u2029]/g;
const CONTROLS = /[\0-\x08\x0e-\x1f]/g;
const UNSEEN = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g; // the last ones reorder their neighbours
const CONTROL_PICTURES = 0x2400;
const FULL_LINE = /(?<=[^\n]{45})\n(?=\S)/g;
const LEAST_WRAPPED_LINES = 3;
const MOST_QUOTED = 60;

export function visible(text) {
  return text
    .replace(BREAKS, "\n")
    .replace(CONTROLS, (each) => String.fromCharCode(CONTROL_PICTURES + each.charCodeAt(0)))
    .replace(UNSEEN, "\ufffd");
}

/** Joins the lines of a hard-wrapped text, which would be ragged at any other width. */
export function unwrapped(text) {
  const ends = Array.from(text.slice(0, 100_000).matchAll(FULL_LINE), (m) => text[m.index + 1]);
  const inSentences = ends.filter((next) => /\p{Ll}/u.test(next)).length;
  const isWrapped = inSentences >= Math.max(LEAST_WRAPPED_LINES, ends.length / 2);
  return isWrapped ? text.replace(FULL_LINE, " ") : text;
}

export const oneLine = (text) => visible(text).replace(/\s+/g, " ");

export function shortened(text) {
  const letters = [...oneLine(text.slice(0, 4 * MOST_QUOTED)).trim()];
  return letters.slice(0, MOST_QUOTED).join("") + (letters.length > MOST_QUOTED ? "…" : "");
}

export const wordsOf = (doc, span) => doc.text.slice(span.start, span.end);

export const quoted = (doc, span) =>
  `“${shortened(wordsOf(doc, span).replace(/^["“]|["”]$/g, ""))}”`;
