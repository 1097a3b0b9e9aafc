// The documents and entities, from the data that page_data.py writes.

import { bisect, bySpan, offsetsOf, sameSpan } from "./spans.js";

export const corpus = { documents: [], entities: [], kinds: [], reasons: [] };

export function loadCorpus(data) {
  Object.assign(corpus, data);
  corpus.documents = data.documents.map(loadDocument);
  corpus.entities = data.entities.map(loadEntity);
}

function loadDocument(data, index) {
  const offsets = offsetsOf(data.text);
  const doc = { ...data, index, offsets, chains: new Map(), mentions: [], longest: 0 };
  Object.assign(doc, { done: [], undone: [] });
  for (const each of data.chains) loadChain(doc, each);
  doc.mentions.sort(bySpan);

  const loadEdit = ([start, end, replacement, chain, confidence]) => {
    return { ...offsets.span(start, end), replacement, chain: doc.chains.get(chain), confidence };
  };
  doc.edits = data.edits?.map(loadEdit);
  doc.chunks = data.chunks.map(([start, end, chains, edits], place) => {
    return { ...offsets.span(start, end), place, chains, edits: edits.map(loadEdit) };
  });
  doc.quotations = data.quotations.map(([start, end, speaker, confidence]) => {
    return { ...offsets.span(start, end), doc, speaker: doc.chains.get(speaker), confidence };
  });
  for (const [verdict, start, end, otherStart, otherEnd] of data.errors) {
    const mention = ensureMention(doc, offsets.span(start, end));
    const other = ensureMention(doc, offsets.span(otherStart, otherEnd));
    (mention.errors ??= []).push({ verdict, other });
    if (verdict === "missed") mention.isGold = other.isGold = true;
  }
  return doc;
}

function loadChain(doc, { mentions, names, ...fields }) {
  const chain = Object.assign(ensureChain(doc, fields.id, fields.type), fields);
  for (const [from, to, confidence, kind, name, join] of mentions) {
    const { start, end } = doc.offsets.span(from, to);
    const mention = { doc, start, end, chain, foundIn: chain, confidence, join };
    mention.kind = corpus.kinds[kind];
    mention.name = names[name];
    chain.mentions.push(mention);
    doc.mentions.push(mention);
    doc.longest = Math.max(doc.longest, end - start);
  }
  chain.found = chain.mentions.sort(bySpan);
}

function loadEntity(data) {
  const entity = { ...data };
  entity.passages = data.passages.map(([index, start, end]) => {
    const doc = corpus.documents[index];
    return Object.assign(ensureMention(doc, doc.offsets.span(start, end)), { entity });
  });
  return entity;
}

/** Chains come largest first, so the main ones get short numbers and the most different hues. */
export function ensureChain(doc, id, type) {
  if (!doc.chains.has(id)) {
    const tag = doc.chains.size + 1;
    const hue = Math.round(112 + tag * 137.5) % 360;
    doc.chains.set(id, { doc, id, type, tag, hue, mentions: [], found: [], members: [] });
  }
  return doc.chains.get(id);
}

const placeOf = (doc, span) => bisect(doc.mentions, (each) => bySpan(each, span) >= 0);

/** Its `chain` is null if it was removed, or if only the gold chains or `link` know of it. */
export function mentionAt(doc, span) {
  const mention = span && doc.mentions[placeOf(doc, span)];
  return sameSpan(mention, span) ? mention : null;
}

export function ensureMention(doc, { start, end }) {
  let mention = mentionAt(doc, { start, end });
  if (!mention) {
    mention = { doc, start, end, chain: null, foundIn: null };
    doc.mentions.splice(placeOf(doc, mention), 0, mention);
    doc.longest = Math.max(doc.longest, end - start);
  }
  return mention;
}

export const chainsOf = (doc) => [...doc.chains.values()].filter((each) => each.mentions.length);

/** The chain that has taken this one's place, if it was merged. */
export const survivor = (chain) => (chain?.mergedInto ? survivor(chain.mergedInto) : chain);

export const spokenBy = (chain) =>
  chain.doc.quotations.filter((each) => survivor(each.speaker) === chain);
