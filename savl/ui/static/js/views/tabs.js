import { byId } from "../dom.js";
import { Emitter } from "../emitter.js";

/** The side panel shows the log, the review queue or search. Emits "change" with its name. */
export class Tabs extends Emitter {
  current = "log";

  show(name) {
    if (name === this.current) return;
    this.current = name;
    for (const tab of document.querySelectorAll("[role=tab]")) {
      const panel = byId(tab.getAttribute("aria-controls"));
      panel.hidden = panel.id !== `${name}-panel`;
      tab.ariaSelected = String(!panel.hidden);
    }
    this.emit("change", name);
  }
}
