// Ranges of a text, as { start, end }. The script counts UTF-16 units, as its strings do.
// Records, addresses and downloads count code points.

/** The first index at which `isPast` holds, given that it holds from there on. */
export function bisect(items, isPast) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle], middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** In the order of the text, and the outer before the inner. */
export const bySpan = (one, other) => one.start - other.start || other.end - one.end;

export const sameSpan = (one, other) => Boolean(one && other) && bySpan(one, other) === 0;

/** Those of the sorted spans that start within a range. */
export function startingIn(spans, start, end) {
  const from = (offset) => bisect(spans, (span) => span.start >= offset);
  return spans.slice(from(start), from(end));
}

export function offsetsOf(text) {
  const pairs = Array.from(text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g), (m) => m.index);
  const toUnits = (point) => point + bisect(pairs, (unit, before) => unit - before >= point);
  const toPoints = (unit) => unit - bisect(pairs, (each) => each >= unit);
  return {
    span: (start, end) => ({ start: toUnits(start), end: toUnits(end) }),
    points: ({ start, end }) => ({ start: toPoints(start), end: toPoints(end) }),
  };
}
