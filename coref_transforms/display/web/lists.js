// The panel of lists. It scrolls on its own, and choosing from it never moves it.

import { castList, castOf, chainList } from "./chain_list.js";
import { corpus } from "./corpus.js";
import { documentList } from "./document_list.js";
import { button, byId, refill } from "./dom.js";
import { entityList } from "./entity_list.js";
import { markIfCurrent } from "./entries.js";
import { errorList } from "./error_list.js";
import { resultList } from "./result_list.js";
import { isNarrow, openedPart, openPart } from "./room.js";
import { state, update, watch } from "./state.js";
import { placeMarker } from "./strip.js";

const anyDocument = (test) => () => corpus.documents.some(test);

// `about` names the fields of the state that make it another list, to be read from its top.
const LISTS = [
  { name: "chains", draw: chainList, about: "doc type confidence", isOffered: () => true },
  {
    name: "cast",
    draw: castList,
    about: "doc type confidence",
    isOffered: anyDocument((doc) => castOf(doc).length),
  },
  { name: "documents", draw: documentList, about: "", isOffered: () => corpus.documents[1] },
  { name: "entities", draw: entityList, about: "entity type", isOffered: () => corpus.entities[0] },
  { name: "errors", draw: errorList, about: "doc", isOffered: anyDocument((doc) => doc.links) },
  {
    name: "results",
    draw: resultList,
    about: "query type confidence",
    isOffered: () => state.query,
  },
];
let shown = { subject: [], revision: -1 };

function currentList() {
  const usual = corpus.entities.length ? "entities" : "chains";
  const called = (name) => LISTS.find((list) => list.name === name && list.isOffered());
  return called(state.list) ?? called(usual);
}

function drawTabs() {
  const current = currentList();
  const tabs = LISTS.filter((list) => list.isOffered()).map(({ name }) => {
    const isOpen = name === current.name && (!isNarrow() || openedPart() === "lists");
    const toggle = () => {
      openPart(isOpen ? "" : "lists");
      update({ list: name }, { history: "replace" });
    };
    const label = name[0].toUpperCase() + name.slice(1);
    return button(label, toggle, { "aria-expanded": isOpen, "data-key": name, id: `tab-${name}` });
  });
  refill(byId("tabs"), tabs);
}

function drawList() {
  const [list, panel] = [currentList(), byId("list")];
  const subject = [list, ...list.about.split(" ").map((field) => state[field])];
  const isSame = subject.every((part, index) => part === shown.subject[index]);
  if (!isSame || shown.revision !== state.revision) {
    const top = isSame ? panel.scrollTop : 0;
    refill(panel, list.draw(isSame ? panel.querySelectorAll("li").length : 0));
    panel.scrollTop = top;
    shown = { subject, revision: state.revision };
  }
  panel.querySelectorAll(".entry").forEach(markIfCurrent);
  panel.querySelectorAll(".strip").forEach(placeMarker);
}

export function startLists() {
  watch("query entity", () => (state.query || state.entity) && openPart("lists"));
  watch("doc list query", drawTabs);
  watch("", drawList);
  addEventListener("roomchange", drawTabs);
}
