import { counted, element } from "../dom.js";
import { request } from "../server/requests.js";
import { FormDialog } from "./form-dialog.js";
import { inform, warn } from "./notices.js";

const MS_TO_START_SAVING = 60_000;

/** Downloads the log. `formats` gives each format's extension by its name. */
export class Exporter {
  #dialog = new FormDialog("export", () => this.#download());
  #player;
  #outbox;
  #formats;

  constructor({ player, outbox }, formats) {
    this.#player = player;
    this.#outbox = outbox;
    this.#formats = formats;
    const options = Object.keys(formats).map((name) => new Option(name.toUpperCase(), name));
    this.#dialog.fields.format.append(...options);
  }

  open() {
    this.#dialog.open();
  }

  async #download() {
    const { format, scope, suggestions } = this.#dialog.fields;
    const source = scope.value === "source" ? this.#player.source : null;
    await this.#outbox.emptied();
    const response = await request("export", {
      format: format.value,
      suggestions: suggestions.checked,
      ...(source && { source: source.id }),
    });
    const stem = source ? source.name.replace(/^.*[/\\]|\.[^.]*$/g, "") : "log";
    save(await response.blob(), stem + this.#formats[format.value]);

    const { entries, omitted, warnings } = JSON.parse(response.headers.get("Savl-Report"));
    const leftOut = omitted ? `, leaving out ${counted(omitted, "suggestion")}` : "";
    inform(`Exported ${counted(entries, "entry", "entries")}${leftOut}.`);
    for (const warning of warnings) warn(warning);
  }
}

function save(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), MS_TO_START_SAVING);
}
