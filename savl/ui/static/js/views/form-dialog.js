import { byId, setText } from "../dom.js";
import { warn } from "./notices.js";

/** A dialog whose form runs `submit`, and which stays open to show why that failed. */
export class FormDialog {
  #dialog;
  #problem;
  #button;
  #openings = 0;

  constructor(id, submit) {
    this.#dialog = byId(id);
    this.#problem = this.#dialog.querySelector("[role=alert]");
    const form = this.#dialog.querySelector("form");
    this.#button = form.querySelector("[type=submit]");
    this.fields = form.elements;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.run(submit);
    });
  }

  open({ modal = true } = {}) {
    setText(this.#problem, "");
    this.#openings += 1;
    this.#button.disabled = false;
    if (modal) this.#dialog.showModal();
    else this.#dialog.show();
  }

  close() {
    this.#dialog.close();
  }

  complain(error) {
    setText(this.#problem, error.message);
  }

  /**
   * Do what a button stands for, and close if that succeeds. The operator may tire of waiting and
   * close it, and may even open it for something else.
   */
  async run(submit) {
    if (this.#button.disabled) return;
    const opening = this.#openings;
    const isAwaited = () => this.#dialog.open && opening === this.#openings;
    this.#button.disabled = true;
    try {
      await submit();
      if (isAwaited()) this.close();
    } catch (error) {
      if (!isAwaited()) return warn(error.message);
      this.complain(error);
      this.#button.disabled = false;
    }
  }
}
