import { byId } from "../../dom.js";
import { requestJson } from "../../server/requests.js";
import { dropTarget, handsOff } from "./drag.js";
import { Shelf } from "./shelf.js";

export const MS_WHILE_LEARNING = 400;
/** Watching and arriving footage change little, so they never take much of the processor. */
const LEAST_REST_MS = 2000;
const REST_PER_MS_OF_WORK = 5;
const EMPTY = { pictures: [], total: 0, page: 0, pages: 1 };
/** Those with nothing to say when they are empty are then hidden, unless they have the focus. */
const SHELVES = {
  unsorted: { title: "To sort", advice: "Logged as this, but as none of its parts." },
  doubts: { title: "Look mislabelled", advice: "These are more like another category." },
  candidates: {
    title: "Candidates",
    advice: "The likeliest shots that nobody has tagged.",
    empty: "None yet. They need untagged footage, and a tag or stills to go by.",
  },
  examples: {
    title: "Examples",
    advice: "The frames that it learns from.",
    empty: "None yet. Press its key, or drag candidates here.",
    inParts: "None of its own. It learns from those of its parts.",
  },
  stills: { title: "Stills", advice: "What it starts from." },
};

/** The chosen category's shelves, fetched again whenever the project may have changed them. */
export class Shelves {
  #organising;
  #project;
  #outbox;
  #byName = new Map();
  #isStale = false;
  /** Whether the operator is waiting to see what they have done, and how to end a rest if so. */
  #isAwaited = false;
  #wake = () => {};
  #isFetching = false;
  #isActive = false;

  constructor(parts, offers) {
    const { outbox, project, organising } = parts;
    this.#organising = organising;
    this.#project = project;
    this.#outbox = outbox;
    for (const [name, { title }] of Object.entries(SHELVES)) {
      const shelf = new Shelf(parts, name, title);
      shelf.on("turn", (page) => {
        shelf.page = page;
        this.#refresh();
      });
      organising.on("leaving", (cargo) => shelf.dim(cargo));
      this.#byName.set(name, shelf);
    }
    byId("shelves").append(...this.all.map((shelf) => shelf.root));
    dropTarget(this.#byName.get("examples").root, (cargo) => offers.file(cargo, organising.chosen));
    organising.on("chosen", () => {
      for (const name of this.#byName.keys()) this.#show(name, EMPTY, "Looking…");
      this.#refresh();
    });
    outbox.on("sent", async ({ action }) => {
      await outbox.emptied();
      this.#refresh(action.kind !== "watched");
    });
    for (const change of ["categories", "footage"]) project.on(change, () => this.#refresh(false));
    project.on("status", () => {
      if (byId("shelves").ariaBusy === "true" && !project.status.learning) this.#wake();
    });
  }

  get all() {
    return [...this.#byName.values()];
  }

  /** Nothing is fetched while the shelves are out of sight. */
  setActive(active) {
    this.#isActive = active;
    byId("shelves").hidden = !active;
    this.#refresh();
  }

  async #refresh(awaited = true) {
    this.#isStale = true;
    this.#isAwaited ||= awaited;
    if (awaited) {
      byId("shelves").ariaBusy = true;
      this.#wake();
    }
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (this.#isStale && this.#isActive && this.#organising.chosen) {
      const [category, began] = [this.#organising.chosen, performance.now()];
      this.#isStale = this.#isAwaited = false;
      const fetches = [...this.#byName.keys()].map((name) => this.#fetch(category, name));
      const learning = (await Promise.all(fetches)).includes(true);
      const rest = Math.max((performance.now() - began) * REST_PER_MS_OF_WORK, LEAST_REST_MS);
      this.#isStale ||= learning;
      byId("shelves").ariaBusy = learning || this.#isAwaited;
      if (!this.#isAwaited) await this.#rest(learning ? MS_WHILE_LEARNING : rest);
    }
    this.#isFetching = false;
  }

  #rest(ms) {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, ms);
    });
  }

  /** Resolves to whether the shelf has yet to reflect an edit. */
  async #fetch(category, name) {
    const shelf = this.#byName.get(name);
    const { page } = shelf;
    const answer = await requestJson("organiser/shelf", { category, name, page }).catch(
      (error) => ({ ...EMPTY, problem: error.message }),
    );
    await dialogClosed();
    await handsOff();
    if (category !== this.#organising.chosen || page !== shelf.page) return false;
    if (!(answer.learning || this.#isAwaited || this.#outbox.size)) shelf.undim();
    this.#show(name, answer, answer.problem ?? (answer.learning ? "Looking…" : null));
    return answer.learning;
  }

  #show(name, contents, whyEmpty) {
    const { advice, empty, inParts } = SHELVES[name];
    const { chosen } = this.#organising;
    const parts = [...this.#project.categories.values()].filter(({ parent }) => parent === chosen);
    const lack =
      whyEmpty ?? ((parts.some(({ tags }) => tags) && inParts) || (empty ?? "None left."));
    const shelf = this.#byName.get(name);
    shelf.show(chosen, contents, contents.total ? advice : lack);
    shelf.root.hidden = !contents.total && !empty && !shelf.hasFocus;
  }
}

/** A dialog hands the keyboard back to the tile that had it, which must still be there. */
async function dialogClosed() {
  const dialog = document.querySelector("dialog[open]");
  if (!dialog) return;
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}
