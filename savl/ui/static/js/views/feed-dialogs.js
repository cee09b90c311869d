import { byId, setText } from "../dom.js";
import { post, requestJson } from "../server/requests.js";
import { chosenFeed, offerDevices } from "./devices.js";
import { FormDialog } from "./form-dialog.js";
import { warn } from "./notices.js";

/** Adds, renames and stops feeds. */
export class FeedDialogs {
  #adder = new FormDialog("add-feed", () => this.#add());
  #renamer = new FormDialog("rename-feed", () => this.#rename());
  #stopper = new FormDialog("stop-feed", () => post("feeds/stop", { feed: this.#feed }));
  #sources;
  /** The id of the one that a dialog is about. */
  #feed;

  constructor(sources) {
    this.#sources = sources;
    // Its address may hold a password.
    byId("add-feed").addEventListener("close", ({ target }) => target.firstElementChild.reset());
  }

  async add() {
    try {
      offerDevices(this.#adder.fields, await requestJson("feeds/choices"));
      this.#adder.open();
    } catch (error) {
      warn(error.message);
    }
  }

  rename({ id, label }) {
    this.#feed = id;
    this.#renamer.fields.label.value = label;
    this.#renamer.open();
    this.#renamer.fields.label.select();
  }

  stop({ id, name }) {
    this.#feed = id;
    setText(byId("stop-feed-title"), `Stop ${name}?`);
    this.#stopper.open();
  }

  async #add() {
    const answer = await post("feeds/add", chosenFeed(this.#adder.fields));
    const id = await answer.json();
    await this.#sources.refresh();
    // An operator who tired of waiting has gone back to logging something else.
    if (byId("add-feed").open) await this.#sources.open(id);
  }

  #rename() {
    return post("feeds/rename", { feed: this.#feed, label: this.#renamer.fields.label.value });
  }
}
