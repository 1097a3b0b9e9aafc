// Fitting a range to whole words, as gold mentions must be.

const LETTERS = String.raw`[\p{L}\p{N}\p{M}]+`;
const CLITIC = String.raw`['’](?:s|m|d|ll|re|ve)(?!\p{L})`;
const WORD = new RegExp(`${CLITIC}|${LETTERS}(?:(?!${CLITIC})['’]${LETTERS})*|\\S`, "giu");
const REACH = 200;

function wordsNear(text, { start, end }) {
  const from = Math.max(0, start - REACH);
  return Array.from(text.slice(from, end + REACH).matchAll(WORD), (match) => ({
    start: from + match.index,
    end: from + match.index + match[0].length,
  }));
}

const spanning = (words) =>
  words.length ? { start: words[0].start, end: words.at(-1).end } : null;

/** The words that a range touches, or null. */
export function wholeWords(text, span) {
  return spanning(wordsNear(text, span).filter((w) => w.end > span.start && w.start < span.end));
}

/** With its "start" or "end" a word earlier (-1) or later (1); null if that cannot be. */
export function withEdgeMoved(text, span, edge, direction) {
  const words = wordsNear(text, span);
  const edges = {
    start: words.findIndex((word) => word.end > span.start),
    end: words.findLastIndex((word) => word.start < span.end),
  };
  edges[edge] += direction;
  return words[edges[edge]] ? spanning(words.slice(edges.start, edges.end + 1)) : null;
}
