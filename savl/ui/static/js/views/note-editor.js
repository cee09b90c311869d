import { byId, setText } from "../dom.js";
import { FormDialog } from "./form-dialog.js";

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
      this.#outbox.send({ kind: "change-note", note: this.#editing.id, text });
    } else if (this.#frame && text.trim()) {
      const { source, time } = this.#frame;
      this.#outbox.send({ kind: "add-note", source, time, text });
    }
  }
}
