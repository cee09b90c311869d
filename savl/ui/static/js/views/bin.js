import { byId, element } from "../dom.js";
import { elapsed } from "../time.js";
import { inform } from "./notices.js";

/** The project's sources, and which of them have been reviewed. */
export class Bin {
  #dialog = byId("bin");
  #models;
  #clips;

  constructor(models, clips) {
    this.#models = models;
    this.#clips = clips;
    models.project.on("status", () => this.#showMarks());
  }

  open() {
    byId("bin-rows").replaceChildren(...this.#clips.map((clip) => this.#row(clip)));
    this.#showMarks();
    this.#dialog.showModal();
  }

  toggleReviewed() {
    const { id } = this.#models.player.source;
    this.#mark(id, !this.#isReviewed(id));
  }

  /** Go round the open sources, passing over those that have been reviewed. */
  openNext() {
    const { player, sources } = this.#models;
    const next = sources.after(player.source).find(({ id }) => !this.#isReviewed(id));
    if (next) sources.open(next.id);
    else inform("No other open source is left to review.");
  }

  #isReviewed(id) {
    return this.#models.project.status.reviewed.includes(id);
  }

  #mark(source, reviewed) {
    this.#models.outbox.send({ kind: "mark-reviewed", source, reviewed });
  }

  #showMarks() {
    byId("reviewed").hidden = !this.#isReviewed(this.#models.player.source.id);
    // A box that was just clicked must not spring back while its action is on the way.
    if (this.#models.outbox.size) return;
    for (const box of this.#dialog.querySelectorAll("input")) {
      box.checked = this.#isReviewed(box.value);
    }
  }

  #row({ id, name, seconds, open }) {
    const { player, sources } = this.#models;
    const length = element("span", {}, open ? elapsed(seconds) : "Not open");
    const go = element("button", { className: "quiet", disabled: !open }, element("b", {}, name));
    go.append(length);
    go.ariaCurrent = id === player.source.id;
    go.addEventListener("click", () => {
      this.#dialog.close();
      sources.open(id);
    });
    const box = element("input", { type: "checkbox", value: id, disabled: !open });
    box.addEventListener("change", () => this.#mark(id, box.checked));
    return element("li", {}, go, element("label", { className: "choice" }, box, "Reviewed"));
  }
}
