import { byId } from "../dom.js";
import { requestJson } from "../server/requests.js";
import { aboutEntry } from "../state/entries.js";
import { FormDialog } from "./form-dialog.js";
import { inform } from "./notices.js";

/** Trims, relabels, rates or deletes an entry. */
export class EntryEditor {
  #dialog = new FormDialog("entry-editor", () => this.#save());
  #fields = this.#dialog.fields;
  #player;
  #project;
  #outbox;
  #notes;
  #entry = null;
  /** By field: the exact times that its timecodes stand for. Any other text was typed. */
  #known = {};

  constructor({ player, project, outbox, notes }, limits) {
    this.#player = player;
    this.#project = project;
    this.#outbox = outbox;
    this.#notes = notes;
    for (let stars = 0; stars <= limits.rating; stars += 1) {
      this.#fields.rating.append(new Option("★".repeat(stars) || "None", stars));
    }
    byId("in-here").addEventListener("click", () => {
      this.#set("start", player.shown.timecode, player.shown.time);
    });
    byId("out-here").addEventListener("click", () => {
      this.#set("end", player.shown.timecode, player.shown.time);
    });
    byId("delete-entry").addEventListener("click", () => {
      outbox.send({ kind: "delete", ...aboutEntry(this.#entry) });
      this.#dialog.close();
    });
  }

  /** The entry or note that began last of those at the playhead. */
  openHere() {
    const entry = this.#project.entries.during(this.#player.position).at(-1);
    if (entry) this.open(entry);
    else inform("There is no entry at the playhead.");
  }

  open(entry) {
    if (entry.note) return this.#notes.open(entry);
    const { category, rating } = this.#fields;
    const categories = [...this.#project.categories.values()];
    this.#entry = entry;
    this.#player.pause();
    category.replaceChildren(...categories.map(({ name, id }) => new Option(name, id)));
    category.value = entry.category;
    rating.value = entry.rating;
    this.#set("start", entry.timecode, entry.start);
    this.#set("end", entry.endTimecode, entry.end);
    this.#dialog.open();
  }

  #set(field, timecode, time) {
    this.#fields[field].value = timecode;
    this.#known[field] = { timecode, time };
  }

  #timeIn(field) {
    const [text, { timecode, time }] = [this.#fields[field].value, this.#known[field]];
    return text === timecode ? time : requestJson("time", { source: this.#entry.source, text });
  }

  async #save() {
    await this.#outbox.insist({
      kind: "revise",
      ...aboutEntry(this.#entry),
      category: this.#fields.category.value,
      start: await this.#timeIn("start"),
      end: await this.#timeIn("end"),
      rating: Number(this.#fields.rating.value),
    });
  }
}
