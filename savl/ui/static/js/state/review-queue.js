import { Emitter } from "../emitter.js";
import { post } from "../server/requests.js";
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
  /** By the id of each action that was taken in review: the entry that was being asked about. */
  #askedAt = new Map();
  #checks = 0;
  #active = false;
  /** It stays as it was shown however the log is re-scored, so a verdict is on what was seen. */
  current = null;

  constructor({ player, project, outbox, steps }) {
    super();
    this.#player = player;
    this.#project = project;
    this.#outbox = outbox;
    project.on("log", () => this.#logChanged());
    outbox.on("sent", ({ id }) => this.current && this.#askedAt.set(id, this.current));
    steps.on("undoing", (step) => {
      const entry = this.#askedAt.get(step);
      this.#judged.clear();
      if (this.#active && entry?.source === project.entries.source) this.show(entry);
      else this.emit("change");
    });
    outbox.on("refusal", () => this.#judged.clear());
  }

  /** The first `count` after the current one, found without sorting a long log. */
  waiting(count) {
    const byCertainty = [];
    for (const entry of this.#project.entries.all) {
      byCertainty[certainty(entry)] ??= [];
      const alike = byCertainty[certainty(entry)];
      if (alike.length < count && this.#isWaiting(entry)) alike.push(entry);
    }
    return byCertainty.flat().slice(0, count);
  }

  setActive(active) {
    this.#active = active;
    this.current = null;
    if (active) this.#showNext();
  }

  show(entry = null) {
    this.current = entry;
    this.#checks += 1;
    if (entry) {
      this.#player.pause();
      this.#player.seek((entry.from + entry.until) / 2);
    }
    this.emit("change");
  }

  /**
   * Move on if an operator has dealt with the current entry in some other way. Only the server can
   * tell that from re-scoring, which takes entries out of the log too.
   */
  async skipIfSettled() {
    this.#checks += 1;
    const [entry, check] = [this.current, this.#checks];
    if (!entry || this.#outbox.size || this.#isListed(entry)) return;
    const waits = await post("awaits-verdict", aboutEntry(entry)).then(
      (answer) => answer.json(),
      () => true,
    );
    if (waits || check !== this.#checks || entry !== this.current) return;
    this.#judged.add(entry.id);
    this.#showNext();
  }

  accept() {
    this.#judge("revise", "accept");
  }

  reject() {
    this.#judge("delete", "deny");
  }

  /** Every one of at least this confidence, the current one included. */
  atLeast(percent) {
    const isSure = (entry) => entry?.percent >= percent;
    const others = this.#project.entries.all.filter((e) => isSure(e) && this.#isWaiting(e));
    return isSure(this.current) ? [this.current, ...others] : others;
  }

  acceptAll(percent) {
    const source = this.#project.entries.source;
    for (const { id } of this.atLeast(percent)) this.#judged.add(id);
    this.#outbox.send({ kind: "accept-all", source, least_percent: percent });
    if (this.#judged.has(this.current?.id)) this.#showNext();
    else this.emit("change");
  }

  #isListed({ id, from, end }) {
    const isIt = (each) => isFound(each) && each.id === id && each.end === end;
    return this.#project.entries.during(from).some(isIt);
  }

  #isWaiting(entry) {
    return isFound(entry) && !this.#judged.has(entry.id) && entry.id !== this.current?.id;
  }

  #showNext() {
    this.show(this.waiting(1)[0]);
  }

  #judge(kind, what) {
    const entry = this.current;
    if (!entry) return;
    this.#judged.add(entry.id);
    this.#outbox.send({ kind, ...aboutEntry(entry) });
    this.emit("said", { what, category: entry.category, frame: entry });
    this.#showNext();
  }

  #logChanged() {
    if (!this.#active) return;
    const { all, source } = this.#project.entries;
    const unsettled = all.filter((entry) => isFound(entry) && this.#judged.has(entry.id));
    this.#judged = new Set(unsettled.map(({ id }) => id));
    if (this.current?.source === source) return this.emit("change");
    this.current = null;
    this.#showNext();
  }
}
