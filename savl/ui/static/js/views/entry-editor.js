import { ACTIONS } from "../actions.js";
import { byId } from "../dom.js";
import { chords } from "../keys.js";
import { aboutEntry } from "../state/entries.js";
import { joinNext, nearestFrame, revise, split } from "../state/entry-edits.js";
import { Draft } from "./draft.js";
import { FormDialog } from "./form-dialog.js";
import { inform, warn } from "./notices.js";

/** The actions whose keys go on working while it is open. */
const MOVES = [
  ...["playOrPause", "shuttle", "shuttleBack", "stop", "previousFrame", "nextFrame"],
  ...["skipBack", "skipOn", "previousCut", "nextCut", "start", "end"],
];

const valuesOf = ({ category, timecode, endTimecode, rating }) => ({
  category,
  start: timecode,
  end: endTimecode,
  rating: String(rating),
});

/** Trims, relabels, rates, splits, joins or deletes an entry, while the playhead stays free. */
export class EntryEditor {
  #element = byId("entry-editor");
  #dialog = new FormDialog("entry-editor", () => this.#save());
  #fields = this.#dialog.fields;
  #draft = new Draft(this.#fields);
  #parts;
  /** As the operator has seen it. */
  #entry = null;
  /** By field: the frame that it was set to at the playhead, whose exact time is known. */
  #marked = {};

  constructor(parts, limits) {
    const { player, project, outbox } = parts;
    this.#parts = parts;
    for (let stars = 0; stars <= limits.rating; stars += 1) {
      this.#fields.rating.append(new Option("★".repeat(stars) || "None", stars));
    }
    this.#onClick("in-here", () => this.#mark("start"));
    this.#onClick("out-here", () => this.#mark("end"));
    this.#onClick("split-entry", () => this.#finish((e) => split(outbox, e, player.shown)));
    this.#onClick("join-entry", () => this.#finish((e) => joinNext(outbox, e, project.entries)));
    this.#onClick("delete-entry", () =>
      this.#dialog.run(() => outbox.insist({ kind: "delete", ...aboutEntry(this.#entry) })),
    );
    project.on("categories", () => this.#offerCategories());
    project.on("log", () => this.editing && this.#follow());
    this.#element.tabIndex = -1;
    // Before the console sees the key, or Escape would close this and then act there too.
    addEventListener("keydown", (event) => this.editing && this.#onKey(event), true);
  }

  /** The entry that is open, if any is. */
  get editing() {
    return this.#element.open ? this.#entry : null;
  }

  openHere() {
    this.#withOneHere(Boolean, (entry) => this.open(entry));
  }

  splitHere() {
    const { outbox, player } = this.#parts;
    this.#withOneHere(isEntry, (entry) => split(outbox, entry, player.shown));
  }

  joinHere() {
    const { outbox, project } = this.#parts;
    this.#withOneHere(isEntry, (entry) => joinNext(outbox, entry, project.entries));
  }

  open(entry) {
    const { notes, player } = this.#parts;
    if (entry.note) return notes.open(entry);
    this.#entry = entry;
    this.#marked = {};
    player.pause();
    this.#fields.category.replaceChildren();
    this.#offerCategories();
    this.#draft.fill(valuesOf(entry));
    this.#dialog.open({ modal: false });
    this.#element.focus();
  }

  /** Of those at the playhead: the one that review asks about, or else the one that began last. */
  async #withOneHere(suits, act) {
    const { player, project, queue } = this.#parts;
    const { position } = player;
    const asked = queue.current?.from <= position && position < queue.current.until;
    const entry = asked ? queue.current : project.entries.during(position).findLast(suits);
    if (!entry) return inform("There is no entry at the playhead.");
    try {
      await act(entry);
    } catch (error) {
      warn(error.message);
    }
  }

  /** Those on offer stay, so that the choice does not change under the operator. */
  #offerCategories() {
    const { category } = this.#fields;
    const offered = new Set([...category.options].map(({ value }) => value));
    for (const { name, id } of this.#parts.project.categories.values()) {
      if (!offered.has(id)) category.append(new Option(name, id));
    }
  }

  #onClick(id, run) {
    byId(id).addEventListener("click", ({ pointerType }) => {
      // So that Space and Enter play and save, and do not press the button again.
      if (pointerType) this.#element.focus();
      run();
    });
  }

  #onKey(event) {
    if (document.querySelector("dialog:modal")) return;
    const action = this.#actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (action.repeat || !event.repeat) action.run(this.#parts);
  }

  /** A field keeps every key but Escape, and a button keeps those that press it. */
  #actionFor(event) {
    const { key, target } = event;
    if (key === "Escape") return { run: () => this.#dialog.close() };
    if (target.matches(["Enter", " "].includes(key) ? "input, select, button" : "input, select")) {
      return null;
    }
    if (key === "Enter") return { run: () => this.#dialog.run(() => this.#save()) };
    const pressed = chords(event);
    const moves = MOVES.map((name) => ACTIONS[name]);
    return moves.find(({ keys }) => keys.some((chord) => pressed.includes(chord)));
  }

  #mark(field) {
    const { shown } = this.#parts.player;
    if (shown?.source !== this.#entry.source) {
      return this.#dialog.complain(new Error("That entry is in another source."));
    }
    this.#marked[field] = shown;
    this.#fields[field].value = shown.timecode;
  }

  /** The entry as the log now has it. One that was found stays as seen, however it is re-scored. */
  get #latest() {
    const { all, source } = this.#parts.project.entries;
    const isIt = ({ id, origin }) => id === this.#entry.id && origin === "operator";
    return (source === this.#entry.source && all.find(isIt)) || this.#entry;
  }

  #follow() {
    const latest = this.#latest;
    const followed = this.#draft.follow(valuesOf(latest));
    const kept = Object.keys(this.#draft.seen).filter((name) => !followed.includes(name));
    this.#entry = { ...latest, ...Object.fromEntries(kept.map((n) => [n, this.#entry[n]])) };
  }

  #timeIn(field) {
    const text = this.#fields[field].value;
    const marked = this.#marked[field];
    return text === marked?.timecode ? marked.time : nearestFrame(this.#entry.source, text);
  }

  get #touched() {
    return Object.keys(this.#draft.seen).filter((name) => this.#draft.isTouched(name));
  }

  /** Splitting and joining are steps of their own, which must not drop what has been typed. */
  #finish(act) {
    this.#dialog.run(() => {
      if (this.#touched.length) throw new Error("Save your other changes first.");
      return act(this.#entry);
    });
  }

  async #save() {
    const [entry, changes] = [this.#entry, {}];
    for (const name of this.#touched) {
      const { value } = this.#fields[name];
      if (name === "start" || name === "end") changes[name] = await this.#timeIn(name);
      else changes[name] = name === "rating" ? Number(value) : value;
    }
    await this.#draft.save(
      () => revise(this.#parts.outbox, entry, changes),
      () => {
        this.#entry = this.#latest;
        return valuesOf(this.#entry);
      },
    );
  }
}

const isEntry = ({ note }) => !note;
