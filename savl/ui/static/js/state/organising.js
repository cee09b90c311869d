import { counted } from "../dom.js";
import { Emitter } from "../emitter.js";

/** How an action names some pictures: as they were shown. */
const named = ({ pictures }) => pictures.map(({ shown }) => shown);

/**
 * What the organiser is showing, and the edits that it can ask for. Categories are named by id, and
 * pictures come as a cargo: `{ shelf, category, pictures }`, all from one shelf of one category.
 *
 * Emits "chosen" for another category, "picked" for other pictures, "leaving" with a cargo that is
 * on its way, and "done" with what was done. An edit that is refused throws the reason.
 */
export class Organising extends Emitter {
  #project;
  #outbox;
  /** The categories of a merge that is under way, one of which takes in the others. */
  #merging = [];
  chosen = null;
  picked = null;

  constructor({ project, outbox }) {
    super();
    this.#project = project;
    this.#outbox = outbox;
    let lineage = [];
    this.on("chosen", () => {
      lineage = project.categories.get(this.chosen)?.lineage ?? [];
    });
    project.on("categories", () => {
      const merged = this.#merging.includes(this.chosen) ? this.#merging : [];
      const remaining = [this.chosen, ...merged, ...lineage, ...project.categories.keys()];
      this.choose(remaining.find((id) => project.categories.has(id)) ?? null);
    });
  }

  get category() {
    return this.#project.categories.get(this.chosen);
  }

  choose(id) {
    if (id === this.chosen) return;
    this.chosen = id;
    this.#merging = [];
    this.pick(null);
    this.emit("chosen");
  }

  pick(cargo) {
    this.picked = cargo?.pictures.length ? cargo : null;
    this.emit("picked");
  }

  canFile({ shelf, category }, into) {
    return shelf === "candidates" || (shelf !== "stills" && into !== category);
  }

  canNest(id, parent) {
    const { categories } = this.#project;
    const within = categories.get(parent)?.lineage.includes(id);
    return !within && categories.get(id)?.parent !== parent;
  }

  /** Put pictures in a category, or with null each where it is suggested. */
  file(cargo, into = null) {
    const names = new Set(named(cargo).map(({ suggested }) => this.#name(into ?? suggested)));
    const done = `Put ${amount(cargo)} in ${[...names].join(" and ")}.`;
    return this.#edit({ kind: "file-pictures", into, pictures: named(cargo) }, done, cargo);
  }

  /** Say that what is suggested for the pictures is wrong. */
  reject(cargo) {
    const done = `Rejected the suggestion for ${amount(cargo)}.`;
    return this.#edit({ kind: "reject-suggestions", pictures: named(cargo) }, done, cargo);
  }

  /** An entry that waits to be sorted is part of the log, and is deleted there. */
  canDiscard({ shelf }) {
    return shelf !== "unsorted";
  }

  discard(cargo) {
    const { shelf, category, pictures } = cargo;
    if (shelf === "candidates") return this.reject(cargo);
    const action =
      shelf === "stills"
        ? { kind: "set-stills-aside", category, stills: pictures.map(({ still }) => still) }
        : { kind: "forget-examples", pictures: named(cargo) };
    return this.#edit(action, `Took ${amount(cargo)} out of ${this.#name(category)}.`, cargo);
  }

  found(name, parent, cargo) {
    const action = { kind: "found-category", name, parent, pictures: named(cargo) };
    return this.#edit(action, `Made “${name}” from ${amount(cargo)}.`, cargo);
  }

  /** From 0, appearance alone, to 1, shape alone. Null is the recogniser's own balance. */
  weigh({ shown }, shape) {
    const action = { kind: "weigh-example", picture: shown, shape };
    return this.#edit(action, "Changed what counts in that example.");
  }

  nest(category, parent) {
    const where = parent ? `under ${this.#name(parent)}` : "to the top level";
    const done = `Moved ${this.#name(category)} ${where}.`;
    return this.#edit({ kind: "move-category", category, parent }, done);
  }

  merge(categories, name) {
    const done = `Merged ${categories.map((id) => this.#name(id)).join(" and ")} into “${name}”.`;
    this.#merging = categories;
    return this.#edit({ kind: "merge-categories", categories, name }, done);
  }

  split(category, drafts) {
    const parts = drafts.map((draft) => ({ name: draft.name, pictures: named(draft) }));
    const done = `Split ${this.#name(category)} into ${counted(parts.length, "part")}.`;
    return this.#edit({ kind: "split-category", category, parts }, done);
  }

  remove(category) {
    return this.#edit({ kind: "remove-category", category }, `Removed ${this.#name(category)}.`);
  }

  async #edit(action, done, cargo) {
    const saved = this.#outbox.insist(action);
    if (cargo) this.emit("leaving", cargo);
    await saved;
    this.emit("done", done);
  }

  #name(id) {
    return `“${this.#project.categories.get(id)?.name}”`;
  }
}

export const amount = ({ pictures }) => counted(pictures.length, "picture");
