// Sends keys and buttons to categories and to named actions.

import { ACTIONS } from "./actions.js";
import { characters, chords } from "./keys.js";
import { PAGE_KEY } from "./state/key-pages.js";

const MODIFIERS = ["Shift", "Alt", "AltGraph", "Control", "Meta", "CapsLock"];
const isLetterOrDigit = (key) => /[\p{L}\p{N}]/u.test(key);

const BINDINGS = Object.values(ACTIONS).flatMap((action) =>
  action.keys.map((chord) => ({ chord, action })),
);

/** For the likeliest chord that has any: the action for the present place, or the general one. */
function bindingFor(event, parts) {
  for (const chord of chords(event)) {
    const bound = BINDINGS.filter((each) => each.chord === chord);
    const binding =
      bound.find(({ action }) => action.when?.(parts)) ?? bound.find(({ action }) => !action.when);
    if (binding) return binding;
  }
  return {};
}

export function bindKeyboard(parts) {
  const { pages, tagger } = parts;
  /** The category under each physical key that is down: its character may change before it rises. */
  const down = new Map();

  addEventListener("keydown", (event) => {
    if (belongsElsewhere(event) || MODIFIERS.includes(event.key)) return;
    const keys = event.ctrlKey || event.metaKey ? [] : characters(event);
    const category = pages.find(keys);
    const { action, chord } = bindingFor(event, parts);
    if (!category && !action && keys.includes(PAGE_KEY)) {
      if (!event.repeat) pages.turn();
      return event.preventDefault();
    }
    // After a full stop, a key that no category has is a slip, and Escape is a change of mind.
    const isDropped = pages.prefix && (keys.some(isLetterOrDigit) || event.key === "Escape");
    if (!event.repeat) pages.reset();
    if (!category && !action) return;
    event.preventDefault();
    if (event.repeat && (category || !action.repeat)) return;
    if (category) {
      down.set(event.code, category.id);
      tagger.press(category.id, event);
    } else if (!isDropped) action.run(parts, chord);
  });
  addEventListener("keyup", ({ code }) => {
    tagger.release(down.get(code));
    down.delete(code);
  });
  addEventListener("blur", () => {
    tagger.releaseAll();
    pages.reset();
  });
  addEventListener("pointerdown", () => pages.reset());
}

export function bindButtons(parts) {
  // A clicked button takes no focus, so a later Enter cannot press it again by accident.
  addEventListener("mousedown", (event) => {
    if (!event.target.closest("button:not(dialog *)")) return;
    event.preventDefault();
    document.activeElement.blur();
  });
  for (const button of document.querySelectorAll("[data-action]")) {
    const { label, run } = ACTIONS[button.dataset.action];
    if (!button.textContent.trim()) button.ariaLabel ??= label;
    button.addEventListener("click", () => run(parts));
  }
  for (const button of document.querySelectorAll("[data-closes]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
}

/** Dialogs and text fields keep every key, and lists and buttons keep those that work them. */
function belongsElsewhere({ target, key }) {
  if (document.querySelector("dialog[open]")) return true;
  // A dialog that has just closed keeps the focus until the next paint.
  if (target.closest("dialog")) return false;
  const worksList =
    target instanceof HTMLSelectElement && [" ", "ArrowUp", "ArrowDown", "Enter"].includes(key);
  const worksButton = target instanceof HTMLButtonElement && key === "Enter";
  return worksList || worksButton || target instanceof HTMLInputElement;
}
