import { byId, setText } from "../dom.js";

/** A dialog whose form runs `submit`, and which stays open to show why that failed. */
export class FormDialog {
  #dialog;
  #problem;

  constructor(id, submit) {
    this.#dialog = byId(id);
    this.#problem = this.#dialog.querySelector("[role=alert]");
    const form = this.#dialog.querySelector("form");
    const button = form.querySelector("[type=submit]");
    this.fields = form.elements;
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      button.disabled = true;
      try {
        await submit();
        this.#dialog.close();
      } catch (error) {
        this.complain(error);
      } finally {
        button.disabled = false;
      }
    });
  }

  open() {
    setText(this.#problem, "");
    this.#dialog.showModal();
  }

  close() {
    this.#dialog.close();
  }

  complain(error) {
    setText(this.#problem, error.message);
  }
}
