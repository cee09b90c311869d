import { Emitter } from "../emitter.js";

export const PAGE_KEY = ".";

/**
 * Which category a key stands for. One without a key of its own has a sequence such as ".q", in
 * which each full stop turns a page for the next press only. Emits "change".
 */
export class KeyPages extends Emitter {
  #project;
  /** The full stops that have been typed so far. */
  prefix = "";

  constructor(project) {
    super();
    this.#project = project;
  }

  /** The category on this page whose key is the first of `keys` that any has. */
  find(keys) {
    return this.#project.withKey(keys.map((key) => this.prefix + key));
  }

  /** Go on to the next page, or after the last back to the first. */
  turn() {
    const prefix = this.prefix + PAGE_KEY;
    const categories = [...this.#project.categories.values()];
    this.#go(categories.some(({ keystrokes }) => keystrokes.startsWith(prefix)) ? prefix : "");
  }

  reset() {
    this.#go("");
  }

  #go(prefix) {
    if (prefix === this.prefix) return;
    this.prefix = prefix;
    this.emit("change");
  }
}
