// Corrections as files: gold chains as JSON Lines, and merged names for --aliases.

import { wordsOf } from "./characters.js";
import { chainsOf, corpus } from "./corpus.js";
import { correctionsOf } from "./corrections.js";
import { byId, make, plural } from "./dom.js";
import { nameOf } from "./naming.js";
import { bySpan } from "./spans.js";

// JSON allows these as they are, but they can end a line or act on a terminal.
const ACTIVE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
const asEscape = (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`;
const toJson = (value, indent) =>
  `${JSON.stringify(value, null, indent).replace(ACTIVE, asEscape)}\n`;

function goldRecord(doc) {
  const chains = chainsOf(doc).sort((one, other) => bySpan(one.mentions[0], other.mentions[0]));
  return {
    id: doc.id,
    text: doc.text,
    chains: chains.map((chain) => ({
      id: chain.id,
      name: nameOf(chain),
      type: chain.type === "unknown" ? undefined : chain.type,
      mentions: chain.mentions.map((m) => ({ ...doc.offsets.points(m), text: wordsOf(doc, m) })),
    })),
  };
}

/** Names that `name_key` in names/spelling.py takes for one must get one key here. */
function nameKey(name) {
  const folded = name.normalize("NFKC").toUpperCase().toLowerCase().replaceAll(".", "");
  return (folded.match(/[\p{L}\p{N}_]+|[&+#]/gu) ?? []).join(" ").replace(/^the /, "");
}

/** A later correction may have parted two names again. */
function namePairs(doc) {
  const bears = (chain, name) => chain.mentions.some((mention) => mention.name === name);
  const areOne = (names) => chainsOf(doc).some((c) => names.every((name) => bears(c, name)));
  return correctionsOf(doc)
    .map((correction) => correction.names)
    .filter((names) => names?.every(nameKey) && areOne(names));
}

/** Merges that share a name make one entry, since --aliases refuses a name that is in two. */
function mergedNames() {
  let entries = [];
  for (const names of corpus.documents.flatMap(namePairs)) {
    const sharing = (name) => entries.find((entry) => entry.has(nameKey(name))) ?? [];
    const joined = new Map(names.flatMap((name) => [...sharing(name), [nameKey(name), name]]));
    const replaced = names.map(sharing);
    entries = [...entries.filter((entry) => !replaced.includes(entry)), joined];
  }
  return entries.map((entry) => {
    const [name, ...aliases] = entry.values();
    return { name, aliases };
  });
}

function offer(id, name, items, noun, format) {
  byId(id).disabled = !items.length;
  byId(id).querySelector("small").textContent = `${name}, ${plural(items.length, noun)}`;
  byId(id).onclick = () => {
    const href = URL.createObjectURL(new Blob(format(items), { type: "application/octet-stream" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}

export function openDownloads() {
  const asLines = (documents) => documents.map((doc) => toJson(goldRecord(doc)));
  const corrected = corpus.documents.filter((doc) => doc.done.length);
  offer("download-corrected", "corrected.jsonl", corrected, "document", asLines);
  offer("download-all", "documents.jsonl", corpus.documents, "document", asLines);
  offer("download-aliases", "aliases.json", mergedNames(), "name", (names) => [toJson(names, 1)]);
  byId("downloads").showModal();
}
