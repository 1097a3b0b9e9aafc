// A chain's strip: where in the document it occurs. It is a slider over the chain's mentions.

import { make, number } from "./dom.js";
import { shownMentions } from "./filters.js";
import { hueOf, labelOf } from "./naming.js";
import { bisect } from "./spans.js";
import { choose, state } from "./state.js";
import { positionIn } from "./trails.js";

const BINS = 90;
const SVG = "http://www.w3.org/2000/svg"; // a name, which is never fetched
const contentOf = new WeakMap();

function bars(mentions, length) {
  const counts = new Array(BINS).fill(0);
  for (const { start } of mentions) counts[Math.floor((BINS * start) / length)]++;
  const most = Math.max(...counts);
  const bar = (count, bin) => (count ? `M${bin} 10h.8v-${2 + (8 * count) / most}h-.8z` : "");
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", `0 0 ${BINS} 10`);
  picture.setAttribute("preserveAspectRatio", "none");
  picture.setAttribute("aria-hidden", "true");
  const path = picture.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", counts.map(bar).join(""));
  return picture;
}

function nearest(mentions, offset) {
  const after = bisect(mentions, (mention) => mention.start >= offset);
  const distance = (index) => Math.abs((mentions[index]?.start ?? Infinity) - offset);
  return distance(after - 1) < distance(after) ? after - 1 : after;
}

function indexAfterKey(key, index, count) {
  const tenth = Math.ceil(count / 10);
  const moves = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
  Object.assign(moves, { PageUp: tenth, PageDown: -tenth, Home: -count, End: count });
  return key in moves ? Math.max(0, Math.min(count - 1, index + moves[key])) : null;
}

function currentIndex({ chain, mentions }) {
  if (state.chain !== chain) return -1;
  const { index, isOn } = positionIn(mentions);
  return isOn ? index : -1;
}

export function stripOf(chain, mentions = shownMentions(chain)) {
  if (!mentions.length) return null;
  const { length } = chain.doc.text;
  const jump = (index) => choose(chain.doc, mentions[index]);
  const strip = make("div.strip", {
    role: "slider",
    tabindex: 0,
    style: hueOf(chain),
    "data-key": `strip ${chain.id}`,
    "aria-label": `Where ${labelOf(chain)} occurs`,
    "aria-valuemin": 1,
    "aria-valuemax": mentions.length,
    onclick({ clientX }) {
      const { left, width } = strip.getBoundingClientRect();
      jump(nearest(mentions, (length * (clientX - left)) / width));
    },
    onkeydown(event) {
      const index = indexAfterKey(event.key, currentIndex({ chain, mentions }), mentions.length);
      if (index === null || event.altKey) return;
      event.preventDefault();
      jump(index);
    },
  });
  strip.append(bars(mentions, length));
  contentOf.set(strip, { chain, mentions });
  placeMarker(strip);
  return strip;
}

export function placeMarker(strip) {
  const { chain, mentions } = contentOf.get(strip);
  const index = currentIndex({ chain, mentions });
  const place = Math.max(index, 0) + 1;
  strip.setAttribute("aria-valuenow", place);
  strip.setAttribute("aria-valuetext", `mention ${number(place)} of ${number(mentions.length)}`);
  strip.classList.toggle("has-marker", index >= 0);
  if (index < 0) return;
  strip.style.setProperty("--at", `${(100 * mentions[index].start) / chain.doc.text.length}%`);
}
