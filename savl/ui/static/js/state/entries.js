import { countUpTo, toSeconds } from "../time.js";

/** One source's log, kept in order so that any moment of it is found quickly. */
export class Entries {
  #byId = new Map();
  /** For each entry, the latest end of it and of all before it. */
  #reach = [];
  all = [];
  starts = [];
  suggestions = 0;

  /** Returns whether anything changed. */
  apply({ added, rescored, removed }) {
    for (const [id, percent] of rescored) this.#byId.get(id).percent = percent;
    if (!added.length && !removed.length) return rescored.length > 0;
    for (const id of removed) this.#byId.delete(id);
    // Sorting what is nearly sorted takes one pass.
    this.all = this.all.filter((entry) => this.#byId.has(entry.id));
    for (const row of added) {
      const entry = { ...row, from: toSeconds(row.start), until: toSeconds(row.end) };
      this.#byId.set(entry.id, entry);
      this.all.push(entry);
    }
    this.all.sort((a, b) => a.from - b.from);
    this.#index();
    return true;
  }

  /** The entries that have any part from `from` to `until` seconds, both included. */
  during(from, until = from) {
    return this.all
      .slice(countUpTo(this.#reach, from), countUpTo(this.starts, until))
      .filter((entry) => entry.until > from);
  }

  #index() {
    let reach = 0;
    this.starts = this.all.map((entry) => entry.from);
    this.#reach = this.all.map((entry) => {
      reach = Math.max(reach, entry.until);
      return reach;
    });
    this.suggestions = this.all.filter((entry) => entry.origin === "suggestion").length;
  }
}
