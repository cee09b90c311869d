import { byId, setText } from "../../dom.js";
import { amount } from "../../state/organising.js";
import { toSeconds } from "../../time.js";
import { standingOf } from "../standing.js";
import { abandonDrag } from "./drag.js";
import { attempt, Offers } from "./offers.js";
import { Questions } from "./questions.js";
import { Roving } from "./roving.js";
import { Shelves } from "./shelves.js";
import { Splitter } from "./splitter.js";
import { Tree } from "./tree.js";

const HINT = "Drag a picture, or a category, onto a category.";
const SPLIT_HINT = "Name each part, and drag any picture that is in the wrong one.";
const NEWS_MS = 5000;
const ACCEPT = { candidates: "Add", unsorted: "Accept", doubts: "Accept" };
const DISCARD = { candidates: "Not this", stills: "Set aside" };

/** The view in which categories are arranged. Its commands act on what is picked, or else chosen. */
export class Organiser {
  #root = byId("organiser");
  #parts;
  #organising;
  #questions;
  #tree;
  #shelves;
  #splitter;
  #newsTimer;
  roving;

  constructor(parts, limits) {
    const { project, organising, steps, tabs } = parts;
    this.#parts = parts;
    this.#organising = organising;
    this.#questions = new Questions(parts, limits);
    const offers = new Offers(parts, this.#questions);
    this.#splitter = new Splitter(parts, this.#questions, limits);
    this.#tree = new Tree(parts, offers, this.#splitter);
    this.#shelves = new Shelves(parts, offers);
    const shelves = [...this.#shelves.all, ...this.#splitter.all];
    this.roving = new Roving(this.#tree, shelves);
    for (const shelf of shelves) {
      shelf.on("open", (picture) => this.#play(picture));
      organising.on("picked", () => shelf.showPicked());
    }
    for (const change of ["chosen", "picked"]) organising.on(change, () => this.#draw());
    project.on("categories", () => this.#draw());
    organising.on("done", (done) => this.#tell(done));
    steps.on("said", () => this.#tell(""));
    tabs.on("change", () => this.#root.querySelector(":focus")?.blur());
    byId("question").addEventListener("close", () => this.#takeFocus());
    this.#splitter.on("change", () => this.#arrange());
    this.#root.addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && target instanceof HTMLInputElement) this.#tree.focus();
    });
  }

  get isOpen() {
    return !this.#root.hidden;
  }

  /** Its keys work until the operator turns to another part of the console. */
  get hasKeys() {
    const focused = document.activeElement;
    const isElsewhere = this.#parts.tabs.current !== "log" || focused.closest(".log, .stage, .bar");
    return this.isOpen && (this.#root.contains(focused) || !isElsewhere);
  }

  toggle() {
    this.#root.hidden = this.isOpen;
    byId("organise").ariaPressed = String(this.isOpen);
    this.#parts.tabs.show("log");
    this.#arrange();
  }

  /** Give up the innermost thing: a drag, what is picked, a split, or the organiser itself. */
  #back() {
    if (abandonDrag()) return;
    if (this.#organising.picked || this.roving.isOnShelf) {
      this.#organising.pick(null);
      this.#tree.focus();
    } else if (this.#splitter.isOpen) this.#splitter.leave();
    else this.toggle();
  }

  run(name) {
    if (name === "back") return this.#back();
    const command = this.#commands[name];
    if (!command) return;
    this.#takeFocus();
    command();
  }

  /** It is lost to a click on a button, and with a row that goes while a question is open. */
  #takeFocus() {
    if (this.#root.contains(document.activeElement)) return;
    if (this.#organising.picked) this.roving.focusPicked();
    else this.#tree.focus();
  }

  /** Each is a function, or is falsy where it does not apply. */
  get #commands() {
    const { picked: cargo, chosen } = this.#organising;
    const ask = this.#questions;
    if (!cargo) return chosen && !this.#splitter.isOpen ? this.#categoryCommands(chosen) : {};
    const { shelf, category, pictures } = cargo;
    const [lone] = pictures.length === 1 && shelf !== "stills" ? pictures : [];
    const play = lone && (() => this.#play(lone));
    if (!category) return { play, move: () => ask.place(cargo, this.#splitter.places) };
    const discard = () => attempt(this.#organising.discard(cargo));
    if (shelf === "stills") return { discard };
    const isSuggested = pictures.every(({ shown }) => shown.suggested);
    return {
      play,
      discard: this.#organising.canDiscard(cargo) && discard,
      keep: shelf === "doubts" && (() => attempt(this.#organising.reject(cargo))),
      accept: isSuggested && (() => attempt(this.#organising.file(cargo))),
      move: () => ask.file(cargo),
      found: () => ask.found(cargo),
      weigh: Number.isFinite(lone?.usualWeight) && (() => ask.weigh(lone)),
    };
  }

  #categoryCommands(id) {
    const several = this.#parts.project.categories.size > 1;
    return {
      edit: () => this.#parts.editor.open(id),
      split: () => this.#splitter.open(id),
      move: several && (() => this.#questions.nest(id)),
      merge: several && (() => this.#questions.merge(id)),
      // On a shelf, Delete is meant for a picture, even if none is left.
      discard: () => this.roving.isOnShelf || this.#questions.remove(id),
    };
  }

  #play({ shown: { source, time } = {} }) {
    if (source) this.#parts.sources.open(source, toSeconds(time));
  }

  #tell(news) {
    setText(byId("organiser-news"), news);
    clearTimeout(this.#newsTimer);
    this.#newsTimer = setTimeout(() => setText(byId("organiser-news"), ""), NEWS_MS);
  }

  #arrange() {
    this.#shelves.setActive(this.isOpen && !this.#splitter.isOpen);
    this.#draw();
    if (this.isOpen) this.#tree.focus();
  }

  #draw() {
    const { picked, category } = this.#organising;
    const { categories } = this.#parts.project;
    const splitting = this.#splitter.isOpen;
    byId("organiser-empty").hidden = Boolean(category);
    byId("organiser-work").hidden = !category;
    if (!category) return;
    const path = category.lineage.map((id) => categories.get(id).name).reverse();
    this.#root.style.setProperty("--colour", category.colour);
    setText(byId("organiser-title"), `${splitting ? "Split " : ""}${path.join(" › ")}`);
    setText(byId("organiser-standing"), standingOf(category).join(" · "));
    setText(byId("organiser-hint"), picked ? amount(picked) : splitting ? SPLIT_HINT : HINT);
    const commands = this.#commands;
    for (const button of this.#root.querySelectorAll("[data-command]")) {
      button.hidden = !commands[button.dataset.command];
    }
    const labels = {
      accept: ACCEPT[picked?.shelf],
      discard: picked ? (DISCARD[picked.shelf] ?? "Take out") : "Remove…",
    };
    for (const [command, label] of Object.entries(labels)) {
      setText(this.#root.querySelector(`[data-command=${command}]`), label ?? "");
    }
  }
}
