// Starting the page. The parts are drawn in this order.

import { startAddress } from "./address.js";
import { corpus, loadCorpus } from "./corpus.js";
import { byId } from "./dom.js";
import { showCorrected } from "./editing.js";
import { startFilters } from "./filters.js";
import { startInspector } from "./inspector.js";
import { startKeys } from "./keys.js";
import { light, startLighting } from "./lighting.js";
import { startLists } from "./lists.js";
import { startPicking } from "./picking.js";
import { startReader } from "./reader.js";
import { startSearch } from "./result_list.js";
import { startRoom } from "./room.js";
import { startSaving } from "./saving.js";
import { startToolbar } from "./toolbar.js";

loadCorpus(JSON.parse(byId("data").textContent));
byId("data").remove();
if (corpus.documents.length) {
  startSaving(showCorrected);
  startRoom();
  startToolbar();
  startSearch();
  startFilters();
  startLists();
  startInspector();
  startReader(light);
  startLighting();
  startPicking();
  startKeys();
  startAddress();
}
