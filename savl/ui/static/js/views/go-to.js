import { requestJson } from "../server/requests.js";
import { toSeconds } from "../time.js";
import { FormDialog } from "./form-dialog.js";

/** Asks for a time and seeks to it. The server reads it, as it knows how the source counts. */
export class GoTo {
  #dialog = new FormDialog("go-to", () => this.#go());
  #field = this.#dialog.fields.time;
  #player;

  constructor({ player }) {
    this.#player = player;
  }

  open() {
    this.#field.value = this.#player.shown?.timecode ?? "";
    this.#dialog.open();
    this.#field.select();
  }

  async #go() {
    const query = { source: this.#player.source.id, text: this.#field.value };
    this.#player.seek(toSeconds(await requestJson("time", query)));
  }
}
