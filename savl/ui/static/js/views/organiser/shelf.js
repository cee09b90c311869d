import { arrange, instantiate, setText } from "../../dom.js";
import { Emitter } from "../../emitter.js";
import { amount } from "../../state/organising.js";
import { percent as asPercent } from "../standing.js";
import { draggable } from "./drag.js";

const keyOf = ({ still, shown }) => still ?? `${shown.source} ${shown.time}`;

/** A tile whose picture is on its way elsewhere can be neither picked nor reached. */
export const stays = (tile) => !tile.matches(".leaving");

function addressOf({ still, shown: { source, time } = {} }) {
  const [route, query] = still ? ["still", { still }] : ["frame", { source, time }];
  return `organiser/${route}?${new URLSearchParams(query)}`;
}

/**
 * A page of pictures that can be picked and dragged.
 * Emits "turn" with the page that is wanted, and "open" with a picture that was double-clicked.
 */
export class Shelf extends Emitter {
  #parts = instantiate("shelf");
  #tiles = new Map();
  #name;
  #project;
  #organising;
  #category = null;
  /** The picture from which Shift extends what is picked. */
  #anchor = null;
  root = this.#parts.root;
  heading = this.#parts.heading;
  page = 0;

  constructor({ project, organising }, name, title) {
    super();
    this.#name = name;
    this.#project = project;
    this.#organising = organising;
    this.root.dataset.shelf = name;
    this.root.tabIndex = -1;
    this.#parts.tiles.ariaLabel = title;
    setText(this.heading, title);
    this.#parts.previous.addEventListener("click", () => this.turn(-1));
    this.#parts.next.addEventListener("click", () => this.turn(1));
  }

  get tiles() {
    return [...this.#tiles.values()].map((tile) => tile.root);
  }

  get hasFocus() {
    const focused = document.activeElement;
    return focused === this.root || this.#parts.tiles.contains(focused);
  }

  turn(by) {
    if (!this.#parts[by < 0 ? "previous" : "next"].disabled) this.emit("turn", this.page + by);
  }

  /** `advice` says what the shelf is for, or why it is empty. */
  show(category, { pictures, total, page, pages }, advice) {
    const { tiles, pager, previous, next } = this.#parts;
    const [focused, hadFocus] = [this.#keyboardPlace, this.hasFocus];
    this.#category = category;
    this.page = page;
    this.#tiles = new Map(pictures.map((picture) => [keyOf(picture), this.#tile(picture)]));
    arrange(tiles, this.tiles);
    setText(this.#parts.total, total ? total.toLocaleString("en-GB") : "");
    setText(this.#parts.advice, advice);
    setText(this.#parts.page, `${page + 1} of ${pages}`);
    pager.hidden = pages < 2;
    previous.disabled = page === 0;
    next.disabled = page >= pages - 1;
    if (this.#holdsPicked) this.#pick(this.#picked());
    if (hadFocus && !this.hasFocus) this.#goOnFrom(focused);
    this.showPicked();
  }

  /** These pictures are on their way, and stay only until the edit has been learnt. */
  dim({ shelf, pictures }) {
    if (shelf !== this.#name) return;
    const focused = this.#keyboardPlace;
    for (const each of pictures) this.#tiles.get(keyOf(each))?.root.classList.add("leaving");
    this.#pick([]);
    if (this.hasFocus) this.#goOnFrom(focused);
  }

  undim() {
    for (const tile of this.tiles) tile.classList.remove("leaving");
  }

  showPicked() {
    const picked = this.#picked();
    const entry = (picked.find(({ root }) => root === document.activeElement) ?? picked[0])?.root;
    for (const tile of this.#tiles.values()) {
      tile.root.ariaSelected = String(picked.includes(tile));
      tile.root.tabIndex = tile.root === (entry ?? this.tiles[0]) ? 0 : -1;
    }
  }

  /** Focus one of its tiles and pick it, or with `extend` all from the last one picked alone. */
  reach(root, extend = false) {
    const all = [...this.#tiles.values()];
    const to = this.tiles.indexOf(root);
    if (to < 0) return;
    const anchor = all.indexOf(this.#anchor);
    const from = extend && this.#holdsPicked && anchor >= 0 ? anchor : to;
    this.#anchor = all[from];
    root.focus();
    this.#pick(all.slice(Math.min(from, to), Math.max(from, to) + 1));
  }

  focusPicked() {
    this.#picked()[0]?.root.focus({ preventScroll: true });
  }

  pickAll() {
    this.#pick([...this.#tiles.values()]);
  }

  /** Keys go on to the next picture when theirs leaves. A pointer has no need to. */
  get #keyboardPlace() {
    return this.tiles.findIndex((tile) => tile.matches(":focus-visible"));
  }

  /** With no picture to go on to, the shelf itself keeps the focus. */
  #goOnFrom(place) {
    const next = place >= 0 && (this.tiles.slice(place).find(stays) ?? this.tiles.findLast(stays));
    if (next) this.reach(next);
    else this.root.focus({ preventScroll: true });
  }

  get #holdsPicked() {
    return this.#organising.picked?.shelf === this.#name;
  }

  #picked() {
    const keys = this.#holdsPicked ? this.#organising.picked.pictures.map(keyOf) : [];
    return keys.map((key) => this.#tiles.get(key)).filter(Boolean);
  }

  #pick(tiles) {
    const pictures = tiles.filter(({ root }) => stays(root)).map((tile) => tile.picture);
    this.#organising.pick({ shelf: this.#name, category: this.#category, pictures });
  }

  #tile(picture) {
    const tile = this.#tiles.get(keyOf(picture)) ?? this.#newTile(picture);
    const { caption, where, percent = null, weight = null } = picture;
    const suggested = picture.shown?.suggested;
    const other = suggested !== this.#category && this.#project.categories.get(suggested);
    const guess = [other && `${other.name}?`, percent !== null && `${percent}%`].filter(Boolean);
    const threshold = this.#project.categories.get(suggested)?.suggests_from ?? 0;
    tile.picture = picture;
    tile.root.classList.toggle("unlikely", percent !== null && percent < asPercent(threshold));
    tile.root.title = tile.root.ariaLabel = [where, caption, ...guess].filter(Boolean).join(" ");
    tile.guess.style.setProperty("--colour", other?.colour ?? "");
    setText(tile.caption, caption);
    setText(tile.guess, guess.join(" "));
    setText(tile.weight, weight === null ? "" : `Shape ${asPercent(weight)}%`);
    return tile;
  }

  #newTile(picture) {
    const tile = instantiate("tile");
    tile.image.src = addressOf(picture);
    // Not on focus, which a press brings before it is known to be a click or a drag.
    tile.root.addEventListener("keyup", ({ key }) => {
      if (key === "Tab" && !this.#picked().includes(tile)) this.reach(tile.root);
    });
    tile.root.addEventListener("click", (event) => this.#click(tile, event));
    tile.root.addEventListener("dblclick", () => this.emit("open", tile.picture));
    draggable(tile.root, () => {
      if (!this.#picked().includes(tile)) this.reach(tile.root);
      const cargo = this.#organising.picked;
      return { cargo, caption: amount(cargo), image: tile.image };
    });
    return tile;
  }

  /** A finger has no Ctrl key, so a tap adds to what is picked. */
  #click(tile, { ctrlKey, metaKey, shiftKey, pointerType }) {
    if (!ctrlKey && !metaKey && pointerType !== "touch") return this.reach(tile.root, shiftKey);
    this.#anchor = tile;
    const picked = this.#picked();
    this.#pick(picked.includes(tile) ? picked.filter((each) => each !== tile) : [...picked, tile]);
  }
}
