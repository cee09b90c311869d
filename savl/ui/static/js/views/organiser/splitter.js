import { byId, element, setText } from "../../dom.js";
import { Emitter } from "../../emitter.js";
import { requestJson } from "../../server/requests.js";
import { amount } from "../../state/organising.js";
import { sleep } from "../../time.js";
import { dropTarget } from "./drag.js";
import { Shelf } from "./shelf.js";
import { MS_WHILE_LEARNING } from "./shelves.js";

const PAGE_SIZE = 12;
const FEWEST_PARTS = 2;

/**
 * A split as the recogniser proposes it, for the operator to name and correct. Nothing is saved
 * until they say so. Emits "change" when it opens, closes or has other shelves.
 */
export class Splitter extends Emitter {
  #form = byId("split");
  #parts;
  #questions;
  #category = null;
  /** One for each part that there can be, each with its shelf, name field and pictures. */
  #drafts;
  #later;
  #count = FEWEST_PARTS;
  #isSortedByHand = false;
  /** How many proposals have been asked for. Only the answer to the latest is shown. */
  #proposals = 0;

  constructor(parts, questions, limits) {
    super();
    this.#parts = parts;
    this.#questions = questions;
    this.#drafts = Array.from({ length: limits.parts }, (_, index) => {
      const [title, placeholder] = [`Part ${index + 1}`, `Name part ${index + 1}`];
      const field = element("input", { placeholder, ariaLabel: placeholder, required: true });
      field.maxLength = limits.name;
      const draft = { ...this.#draft(title), field };
      draft.shelf.heading.replaceChildren(field);
      return this.#wired(draft);
    });
    this.#later = this.#wired(this.#draft("Sort later"));
    const { count } = this.#form.elements;
    for (let parts = FEWEST_PARTS; parts <= limits.parts; parts += 1) {
      count.append(new Option(`${parts} parts`, parts));
    }
    count.addEventListener("change", () => this.#askToRecount(Number(count.value)));
    byId("split-cancel").addEventListener("click", () => this.close());
    parts.organising.on("chosen", () => this.close());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#save();
    });
  }

  get isOpen() {
    return this.#category !== null;
  }

  /** Whether closing it would lose anything that the operator has done. */
  get holdsWork() {
    const isNamed = this.#shown.some(({ field }) => field?.value.trim());
    return this.isOpen && (this.#isSortedByHand || isNamed);
  }

  get all() {
    return [...this.#drafts, this.#later].map((draft) => draft.shelf);
  }

  /** Where pictures can go, as each place's name and how to put a cargo there. */
  get places() {
    return this.#shown.map((draft) => ({
      name: nameOf(draft),
      put: (cargo) => this.#move(cargo, draft),
    }));
  }

  open(category) {
    this.#category = category;
    this.#form.reset();
    this.#form.hidden = false;
    this.#propose(FEWEST_PARTS);
    this.emit("change");
    this.#drafts[0].field.focus();
  }

  close() {
    if (!this.isOpen) return;
    this.#category = null;
    this.#form.hidden = true;
    this.#parts.organising.pick(null);
    this.emit("change");
  }

  /** Close it and go on to `next`, unless the operator would rather keep their work. */
  leave(next = () => {}) {
    const leave = () => {
      this.close();
      next();
    };
    if (this.holdsWork) this.#questions.abandonSplit(leave);
    else leave();
  }

  get #shown() {
    return [...this.#drafts.slice(0, this.#count), this.#later];
  }

  #draft(title) {
    return { title, shelf: new Shelf(this.#parts, title, title), pictures: [] };
  }

  #wired(draft) {
    draft.shelf.on("turn", (page) => this.#show(draft, page));
    dropTarget(draft.shelf.root, (cargo) => {
      if (!cargo.pictures || cargo.shelf === draft.title) return null;
      const label = `Move ${amount(cargo)} to ${nameOf(draft)}`;
      return { label, drop: () => this.#move(cargo, draft) };
    });
    byId("split-parts").append(draft.shelf.root);
    return draft;
  }

  #askToRecount(count) {
    if (!this.#isSortedByHand) return this.#propose(count);
    const field = this.#form.elements.count;
    field.value = this.#count;
    this.#questions.recount(count, (keeps) => {
      field.value = count;
      if (keeps) this.#recount(count);
      else this.#propose(count);
    });
  }

  /** A new part starts empty, and the pictures of one that goes wait to be sorted later. */
  #recount(count) {
    const groups = this.#drafts.map(({ pictures }) => pictures);
    const later = [...groups.splice(count).flat(), ...this.#later.pictures];
    this.#count = count;
    this.#deal(groups, "", later);
  }

  async #propose(count) {
    const category = this.#category;
    const proposal = ++this.#proposals;
    const isWanted = () => this.isOpen && proposal === this.#proposals;
    this.#count = count;
    this.#isSortedByHand = false;
    this.#deal([], "Looking for groups…");
    this.#form.elements.save.disabled = true;
    const answer = await requestJson("organiser/split", { category, parts: count }).catch(
      (error) => ({ groups: [], problem: error.message }),
    );
    if (!isWanted()) return;
    if (answer.learning && !answer.groups.flat().length) {
      await sleep(MS_WHILE_LEARNING);
      if (isWanted()) this.#propose(count);
      return;
    }
    this.#form.elements.save.disabled = false;
    this.#deal(answer.groups, answer.problem ?? "");
  }

  #deal(groups, status, later = []) {
    setText(byId("split-status"), status);
    [...this.#drafts, this.#later].forEach((draft, index) => {
      const shown = this.#shown.includes(draft);
      draft.pictures = draft === this.#later ? later : (groups[index] ?? []);
      draft.shelf.root.hidden = !shown;
      if (draft.field) draft.field.disabled = !shown;
      this.#show(draft, 0);
    });
  }

  #move({ pictures }, to) {
    this.#isSortedByHand = true;
    for (const draft of this.#shown) {
      const others = draft.pictures.filter((each) => !pictures.includes(each));
      draft.pictures = draft === to ? [...pictures, ...others] : others;
      this.#show(draft, draft === to ? 0 : draft.shelf.page);
    }
  }

  #show({ shelf, pictures: all, field }, wanted) {
    const pages = Math.max(Math.ceil(all.length / PAGE_SIZE), 1);
    const page = Math.min(wanted, pages - 1);
    const pictures = all.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    const advice = field ? "" : "These keep the present name until you sort them.";
    shelf.show(null, { pictures, total: all.length, page, pages }, advice);
  }

  async #save() {
    const { save } = this.#form.elements;
    const parts = this.#drafts.slice(0, this.#count);
    save.disabled = true;
    try {
      await this.#parts.organising.split(
        this.#category,
        parts.map(({ field, pictures }) => ({ name: field.value, pictures })),
      );
      this.close();
    } catch (error) {
      setText(byId("split-status"), error.message);
    } finally {
      save.disabled = false;
    }
  }
}

const nameOf = ({ field, title }) => field?.value.trim() || title;
