import { countUpTo, toSeconds } from "../time.js";

export const isFound = ({ origin }) => origin === "auto" || origin === "suggestion";

/** How an action names an entry: as the operator saw it. */
export function aboutEntry({ source, id, category, start, end, origin, rating }) {
  return { source, seen: { id, category, start, end, origin, rating } };
}

/** One source's log with its notes, kept in order so that any moment of it is found quickly. */
export class Entries {
  #byNumber = new Map();
  /** For each entry, the latest end of it and of all before it. */
  #reach = [];
  all = [];
  starts = [];
  suggestions = 0;
  notes = 0;

  constructor(source = null) {
    this.source = source;
  }

  /** Returns whether anything changed. */
  apply({ added, rescored, removed }) {
    for (const [number, percent] of rescored) this.#byNumber.get(number).percent = percent;
    if (!added.length && !removed.length) return rescored.length > 0;
    for (const number of removed) this.#byNumber.delete(number);
    // Sorting what is nearly sorted takes one pass.
    this.all = this.all.filter((entry) => this.#byNumber.has(entry.number));
    for (const row of added) {
      const [from, until] = [row.start, row.end].map(toSeconds);
      const entry = { ...row, source: this.source, from, until };
      this.#byNumber.set(entry.number, entry);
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

  /** The next of an entry's category. A suggestion is not yet in the log, so it is passed over. */
  after({ source, category, from }) {
    const later = source === this.source ? this.all.slice(countUpTo(this.starts, from)) : [];
    return later.find((each) => each.category === category && each.origin !== "suggestion");
  }

  #index() {
    let reach = 0;
    this.starts = this.all.map((entry) => entry.from);
    this.#reach = this.all.map((entry) => {
      reach = Math.max(reach, entry.until);
      return reach;
    });
    this.suggestions = this.all.filter((entry) => entry.origin === "suggestion").length;
    this.notes = this.all.filter((entry) => entry.note).length;
  }
}
