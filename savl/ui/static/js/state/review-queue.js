import { Emitter } from "../emitter.js";
import { aboutEntry, isFound } from "./entries.js";

const EVEN_ODDS_PERCENT = 50;

const certainty = ({ percent }) => Math.abs(percent - EVEN_ODDS_PERCENT);

/** The recogniser's entries and suggestions, most uncertain first. Emits "change" and "said". */
export class ReviewQueue extends Emitter {
  #player;
  #project;
  #outbox;
  /** The ids of those that have a verdict which the log does not show yet. */
  #judged = new Set();
  #active = false;
  /** It stays as it was shown however the log is re-scored, so a verdict is on what was seen. */
  current = null;

  constructor({ player, project, outbox, steps }) {
    super();
    this.#player = player;
    this.#project = project;
    this.#outbox = outbox;
    project.on("log", () => this.#logChanged());
    steps.on("undoing", () => {
      this.#judged.clear();
      this.emit("change");
    });
    outbox.on("refusal", () => this.#judged.clear());
  }

  /** Those after the current one. */
  get waiting() {
    return this.#project.entries.all
      .filter((each) => isFound(each) && !this.#judged.has(each.id) && each.id !== this.current?.id)
      .sort((a, b) => certainty(a) - certainty(b));
  }

  setActive(active) {
    this.#active = active;
    this.current = null;
    if (active) this.show(this.waiting[0]);
  }

  show(entry = null) {
    this.current = entry;
    if (entry) {
      this.#player.pause();
      this.#player.seek((entry.from + entry.until) / 2);
    }
    this.emit("change");
  }

  accept() {
    this.#judge("revise", "accept");
  }

  reject() {
    this.#judge("delete", "deny");
  }

  /** Every one of at least this confidence, the current one included. */
  atLeast(percent) {
    return [this.current, ...this.waiting].filter((entry) => entry?.percent >= percent);
  }

  acceptAll(percent) {
    const source = this.#project.entries.source;
    for (const { id } of this.atLeast(percent)) this.#judged.add(id);
    this.#outbox.send({ kind: "accept-all", source, least_percent: percent });
    if (this.#judged.has(this.current?.id)) this.show(this.waiting[0]);
    else this.emit("change");
  }

  #judge(kind, what) {
    const entry = this.current;
    if (!entry) return;
    this.#judged.add(entry.id);
    this.#outbox.send({ kind, ...aboutEntry(entry) });
    this.emit("said", { what, category: entry.category, frame: entry });
    this.show(this.waiting[0]);
  }

  #logChanged() {
    if (!this.#active) return;
    const { all, source } = this.#project.entries;
    const found = new Set(all.filter(isFound).map(({ id }) => id));
    for (const id of this.#judged) if (!found.has(id)) this.#judged.delete(id);
    if (this.current?.source === source) return this.emit("change");
    this.current = null;
    this.show(this.waiting[0]);
  }
}
