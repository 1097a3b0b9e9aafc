// The entities that `link` found, and the passages of the chosen one.

import { oneLine, shortened } from "./characters.js";
import { link, make, pagedList, plural } from "./dom.js";
import { aside, entry, nothing, passageEntry } from "./entries.js";
import { shownEntities } from "./filters.js";
import { listNames } from "./naming.js";
import { state, update } from "./state.js";
import { followEntity } from "./trails.js";

const LISTED_ALIASES = 12;

const extentOf = ({ type, documents, mentions }) =>
  `${oneLine(type)}, ${plural(mentions, "mention")} in ${plural(documents, "document")}`;

export function entityEntry(entity) {
  const name = make("bdi.name", {}, shortened(entity.name));
  const lines = make("span.lines", {}, name, aside(extentOf(entity)));
  return entry(`entity ${entity.id}`, [lines], () => followEntity(entity));
}

export function entityList(least) {
  const { entity } = state;
  if (!entity) {
    const entities = shownEntities();
    return entities[0] ? pagedList(entities, entityEntry, least) : nothing("None of this type.");
  }
  const inPage = entity.passages.length;
  const facts = [
    extentOf(entity) + (inPage < entity.mentions ? `; this page has ${inPage} of them` : ""),
    listNames(entity.aliases, LISTED_ALIASES),
    entity.descriptions.map(shortened).join("; "),
  ];
  const draw = (stop, previous) => passageEntry(stop, previous, () => followEntity(entity, stop));
  return [
    make(
      "p.facts",
      {},
      link("‹ All entities", () => update({ entity: null, follow: "" })),
    ),
    make("h3", {}, shortened(entity.name)),
    ...facts.filter(Boolean).map((fact) => make("p.facts", {}, aside(fact))),
    pagedList(entity.passages, draw, least),
  ];
}
