import { byId, setText } from "../dom.js";
import { preferences, savePreferences } from "../state/preferences.js";
import { Draft } from "./draft.js";
import { FormDialog } from "./form-dialog.js";

/** The operator's name, reaction offset and volume, and this source's timecodes. */
export class Settings {
  #dialog = new FormDialog("settings", () => this.#save());
  #fields = this.#dialog.fields;
  #draft = new Draft(this.#fields);
  #project;
  #outbox;
  #loudspeaker;
  #source = null;
  #labelled = {};

  constructor({ player, project, outbox, loudspeaker }, limits) {
    this.#project = project;
    this.#outbox = outbox;
    this.#loudspeaker = loudspeaker;
    this.#fields.operator.maxLength = limits.operator;
    setText(byId("operator"), preferences.operator);
    project.on("status", () => {
      setText(byId("shift"), project.shift ? `Exports shifted ${project.shift}` : "");
      project.whenCurrent(() => this.#relabel(player));
    });
  }

  /** Each picture comes with its timecode, so a new start timecode outdates those that have come. */
  #relabel(player) {
    const [last, { timecode, entries }] = [this.#labelled, this.#project];
    this.#labelled = { source: entries.source, timecode };
    if (entries.source === last.source && timecode !== last.timecode) player.seek(player.position);
  }

  open() {
    this.#source = this.#project.entries.source;
    this.#fields.operator.value = preferences.operator;
    this.#fields.reaction.value = preferences.reactionSeconds;
    this.#fields.volume.value = preferences.volume;
    this.#draft.fill(this.#timecodes);
    this.#dialog.open();
  }

  get #timecodes() {
    return { timecode: this.#project.timecode ?? "", shift: this.#project.shift ?? "" };
  }

  /** What can be refused goes first, as one action, so that a refusal leaves all as it was. */
  async #save() {
    const { operator, reaction, timecode, shift, volume } = this.#fields;
    if (this.#draft.isTouched("timecode") || this.#draft.isTouched("shift")) {
      const wanted = { timecode: timecode.value.trim(), shift: shift.value.trim() };
      const action = {
        kind: "set-timecodes",
        source: this.#source,
        seen: this.#draft.seen,
        wanted,
      };
      await this.#draft.save(
        () => this.#outbox.insist(action),
        () => this.#timecodes,
      );
    }
    savePreferences({ reactionSeconds: Number(reaction.value) });
    this.#loudspeaker.adjust({ volume: Number(volume.value) });
    if (operator.value.trim() === preferences.operator) return;
    // What the last operator did is saved under their name before the next takes the page over.
    await this.#outbox.emptied();
    savePreferences({ operator: operator.value.trim() });
    location.reload();
  }
}
