// Panels that fold away and are resized by an edge. The browser remembers both for each layout.

import { element } from "../dom.js";
import { preferences, savePreferences } from "../state/preferences.js";
import { clamp } from "../time.js";
import { percent } from "./standing.js";

/** Of the console's width or height. */
const SHARES = { least: 0.12, most: 0.6, step: 0.02 };
/** For each edge: the size that it sets, and the arrows that make the panel smaller and larger. */
const EDGES = {
  left: { size: "width", keys: ["ArrowRight", "ArrowLeft"], reach: (box, at) => box.right - at.x },
  right: { size: "width", keys: ["ArrowLeft", "ArrowRight"], reach: (box, at) => at.x - box.left },
  top: { size: "height", keys: ["ArrowDown", "ArrowUp"], reach: (box, at) => box.bottom - at.y },
};

const main = document.querySelector("main");
const setting = (node, name) => getComputedStyle(node).getPropertyValue(name);

/** `css/layout.css` names the layout in `--layout`, and the panel's free edge in `--edge`. */
export class Panel {
  #name;
  #root;
  #foldButton;
  #handle = element("div", { className: "handle", role: "separator", tabIndex: 0 });

  constructor(name) {
    this.#name = name;
    this.#root = main.querySelector(`.panel.${name}`);
    this.#foldButton = this.#root.querySelector(".fold");
    this.#foldButton.addEventListener("click", () => this.#change({ folded: !this.#state.folded }));
    this.#handle.ariaLabel = `Size of the ${name}`;
    this.#handle.title = "Drag to resize. Double-click for the usual size.";
    this.#root.append(this.#handle);
    this.#bindHandle();
    addEventListener("resize", () => this.#show());
    this.#show();
  }

  unfold() {
    if (this.#state.folded) this.#change({ folded: false });
  }

  get #key() {
    return `${setting(main, "--layout")} ${this.#name}`;
  }

  get #state() {
    return preferences.panels[this.#key] ?? {};
  }

  get #edge() {
    return EDGES[this.#root.dataset.edge];
  }

  get #share() {
    return this.#shareOf(this.#root.getBoundingClientRect()[this.#edge.size]);
  }

  #shareOf(pixels) {
    return pixels / main.getBoundingClientRect()[this.#edge.size];
  }

  #bindHandle() {
    const handle = this.#handle;
    handle.addEventListener("pointerdown", (event) => {
      event.preventDefault(); // It would take the focus, and the arrow keys with it.
      handle.setPointerCapture(event.pointerId);
    });
    handle.addEventListener("pointermove", (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      this.#resize(this.#shareOf(this.#edge.reach(this.#root.getBoundingClientRect(), event)));
    });
    handle.addEventListener("dblclick", () => this.#change({ share: null }));
    handle.addEventListener("keydown", (event) => {
      const index = this.#edge.keys.indexOf(event.key);
      if (index < 0) return;
      event.stopPropagation();
      this.#resize(this.#share + (index ? SHARES.step : -SHARES.step));
    });
  }

  #resize(share) {
    this.#change({ share: clamp(share, SHARES.least, SHARES.most) });
  }

  #change(changes) {
    const state = { ...this.#state, ...changes };
    savePreferences({ panels: { ...preferences.panels, [this.#key]: state } });
    this.#show();
  }

  #show() {
    const { folded = false, share } = this.#state;
    this.#root.dataset.edge = setting(this.#root, "--edge");
    this.#root.toggleAttribute("data-folded", folded);
    main.style.setProperty(`--${this.#name}-share`, share ? `${share * 100}%` : "");
    this.#foldButton.ariaExpanded = !folded;
    this.#foldButton.ariaLabel = `${folded ? "Unfold" : "Fold"} the ${this.#name}`;
    this.#foldButton.title = this.#foldButton.ariaLabel;
    this.#handle.hidden = folded || !this.#edge;
    if (this.#handle.hidden) return;
    this.#handle.ariaOrientation = this.#edge.size === "width" ? "vertical" : "horizontal";
    this.#handle.ariaValueNow = percent(this.#share);
  }
}
