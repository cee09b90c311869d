import { byId, setText } from "../dom.js";
import { FormDialog } from "./form-dialog.js";
import { warn } from "./notices.js";

/** Writes a note, timed at its first keystroke while the picture plays on, or changes one. */
export class NoteEditor {
  #dialog = new FormDialog("note-editor", () => this.#save(this.#field.value));
  #field = this.#dialog.fields.text;
  #outbox;
  #editing = null;
  #frame = null;

  constructor({ player, outbox }, limits) {
    this.#outbox = outbox;
    this.#field.maxLength = limits.note;
    this.#field.addEventListener("input", () => {
      if (this.#editing || this.#frame || !player.shown) return;
      this.#frame = player.shown;
      setText(byId("note-time"), this.#frame.timecode);
    });
    byId("delete-note").addEventListener("click", () => {
      this.#save("");
      this.#dialog.close();
    });
  }

  open(note = null) {
    this.#editing = note;
    this.#frame = null;
    this.#field.value = note?.note ?? "";
    setText(byId("note-time"), note?.timecode ?? "");
    byId("delete-note").hidden = !note;
    this.#dialog.open();
  }

  /** It waits for no answer, so that notes can be taken while the connection is down. */
  #save(text) {
    if (this.#editing) {
      if (text !== this.#editing.note) this.#reword(this.#editing, text);
    } else if (this.#frame && text.trim()) {
      const { source, time } = this.#frame;
      this.#outbox.send({ kind: "add-note", source, time, text });
    }
  }

  /** The dialog has closed by the time of a refusal, so that keeps what was typed. */
  async #reword({ id, note }, text) {
    const refusal = await this.#outbox.ask({ kind: "change-note", note: id, seen: note, text });
    if (refusal) warn(`Not saved${text && `: “${text}”`}. ${refusal}`);
  }
}
