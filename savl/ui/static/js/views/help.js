import { GROUPS } from "../actions.js";
import { byId, element } from "../dom.js";
import { caps } from "../keys.js";
import { chordsLeft } from "./shortcuts.js";

/** Lists the keys, leaving out those that a category has taken. */
export class Help {
  #project;

  constructor({ project }) {
    this.#project = project;
  }

  open() {
    const groups = Object.entries(GROUPS).map(([title, actions]) => {
      const rows = Object.values(actions).map((action) => this.#row(action));
      return element("section", {}, element("h3", {}, title), element("dl", {}, ...rows));
    });
    byId("help-groups").replaceChildren(...groups);
    byId("help").showModal();
  }

  #row(action) {
    const chords = chordsLeft(action, this.#project).map((chord) =>
      element("span", {}, ...caps(chord).map((cap) => element("kbd", {}, cap))),
    );
    return element("div", {}, element("dt", {}, action.label), element("dd", {}, ...chords));
  }
}
