import { arrange, byId, element, setText } from "../dom.js";
import { CategoryCard } from "./category-card.js";
import { fit } from "./keypad-fit.js";

/** A button for each category, all in sight at once, in a group for each parent. */
export class Keypad {
  #grid = byId("cards");
  #modeButtons = [...document.querySelectorAll("[data-mode]")];
  #parts;
  #cards = new Map();
  /** The names and nesting that it was last laid out for. */
  #outline = null;
  /** What the next press does in place of tagging, for a hand with no Shift or Alt. */
  #mode = null;
  /** The full card that is open over the keys, if any. */
  #detail = null;

  constructor(parts) {
    const { player, project, tagger, pages } = parts;
    this.#parts = parts;
    project.on("categories", () => this.#draw());
    project.on("scores", () => this.#showScores());
    project.on("log", () => this.#showPresent());
    player.on("frame", () => this.#showPresent());
    tagger.on("change", () => this.#showPresent());
    tagger.on("said", ({ category }) => this.#cards.get(category)?.flash());
    pages.on("change", () => this.#showPage());
    for (const button of this.#modeButtons) {
      const { mode } = button.dataset;
      button.addEventListener("click", () => this.#setMode(mode === this.#mode ? null : mode));
    }
    byId("close-detail").addEventListener("click", () => this.#showDetail(null));
    // The panel, since the grid's own size depends on what `fit` chooses.
    new ResizeObserver(() => fit(this.#grid)).observe(this.#grid.parentElement);
  }

  /** With `press` and `release`, what a card's button needs of a tagger. */
  get frame() {
    return this.#parts.tagger.frame;
  }

  press(id, { shiftKey, altKey, frame }) {
    const mode = this.#mode;
    this.#setMode(null);
    if (mode === "detail") return this.#showDetail(id);
    shiftKey ||= mode === "deny";
    altKey ||= mode === "latch";
    this.#parts.tagger.press(id, { shiftKey, altKey, frame });
  }

  release(id) {
    this.#parts.tagger.release(id);
  }

  get #everyCard() {
    return [...this.#cards.values(), ...(this.#detail ? [this.#detail] : [])];
  }

  #draw() {
    const { categories } = this.#parts.project;
    const ids = [...categories.keys()];
    this.#cards = new Map(ids.map((id) => [id, this.#cards.get(id) ?? this.#makeKey(id)]));
    if (!categories.has(this.#detail?.id)) this.#showDetail(null);
    for (const card of this.#everyCard) card.describe(categories);
    byId("no-categories").hidden = ids.length > 0;
    byId("keypad-tools").hidden = ids.length === 0;
    // Learning changes what the cards say all the time, and must not move one from under a finger.
    const outline = JSON.stringify([...categories.values()].map((c) => [c.name, c.lineage]));
    if (outline !== this.#outline) this.#layOut();
    this.#outline = outline;
    this.#showScores();
    this.#showPresent();
  }

  #makeKey(id) {
    const card = new CategoryCard(id, this.#parts, this);
    card.root.addEventListener("pointerdown", ({ button }) => button === 2 && this.#showDetail(id));
    return card;
  }

  #layOut() {
    const categories = this.#parts.project.categories.values();
    const families = Map.groupBy(categories, ({ lineage }) => lineage.at(-1));
    const cells = [...families.values()].map((family) => {
      const keys = family.map(({ id }) => this.#cards.get(id).root);
      if (keys.length === 1) return keys[0];
      const [{ name, colour }] = family;
      const list = element("ul", { ariaLabel: name }, ...keys);
      const group = element("li", { className: "group" }, list);
      group.style.setProperty("--family", colour);
      return group;
    });
    arrange(this.#grid, cells);
    fit(this.#grid);
  }

  #setMode(mode) {
    this.#mode = mode;
    for (const button of this.#modeButtons) button.ariaPressed = button.dataset.mode === mode;
  }

  #showDetail(id) {
    this.#detail = id && new CategoryCard(id, this.#parts, this);
    this.#detail?.describe(this.#parts.project.categories);
    byId("detail-card").replaceChildren(...(id ? [this.#detail.root] : []));
    byId("detail").hidden = !id;
    this.#showScores();
    this.#showPresent();
  }

  #showScores() {
    for (const card of this.#everyCard) card.showScore(this.#parts.project.scores[card.id]);
  }

  #showPresent() {
    const { player, project, tagger } = this.#parts;
    const here = project.entries.during(player.position);
    for (const card of this.#everyCard) {
      const entry = here.find(({ category }) => category === card.id);
      card.showPresence(entry?.origin, tagger.open.get(card.id));
    }
  }

  #showPage() {
    const { pages, project } = this.#parts;
    for (const [id, { root }] of this.#cards) {
      const { keystrokes } = project.categories.get(id);
      root.toggleAttribute(
        "data-off-page",
        pages.prefix && keystrokes.slice(0, -1) !== pages.prefix,
      );
    }
    byId("key-page").hidden = !pages.prefix;
    setText(byId("key-page"), `Keys: page ${pages.prefix.length + 1}`);
  }
}
