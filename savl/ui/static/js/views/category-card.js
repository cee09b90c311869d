import { counted, instantiate, setText } from "../dom.js";
import { activityOf, evidenceOf, needsOf, percent } from "./standing.js";
import { bindTagButton } from "./tag-button.js";

const FLASH = [[{ opacity: 0.45 }, { opacity: 0 }], { duration: 300, easing: "ease-out" }];
const PHASES = { bootstrapping: "Bootstrapping", updating: "Updating", manual: "Never learnt" };

/** One category's button, its live confidence, and how far it has come. */
export class CategoryCard {
  #parts = instantiate("card");
  root = this.#parts.root;

  constructor(id, { tagger, editor }, keypad) {
    this.id = id;
    const { tag, deny, latch, edit } = this.#parts;
    bindTagButton(tag, id, keypad);
    deny.addEventListener("click", () => tagger.deny(id));
    latch.addEventListener("click", () => tagger.press(id, { altKey: true }));
    edit.addEventListener("click", () => editor.open(id));
  }

  describe(categories) {
    const category = categories.get(this.id);
    const { name, description, colour, lineage, manual, phase, activity, tags, sense } = category;
    const key = category.keystrokes.toUpperCase();
    const parts = this.#parts;
    parts.root.style.setProperty("--colour", colour);
    const isParent = categories.values().some(({ parent }) => parent === this.id);
    parts.root.toggleAttribute("data-parent", isParent);
    parts.root.dataset.activity = manual ? "manual" : activity;
    setText(parts.name, name);
    setText(parts.key, key);
    setText(parts.activity, activityOf(category));
    setText(parts.phase, [PHASES[phase], ...(tags ? [counted(tags, "tag")] : [])].join(" · "));
    setText(parts.needs, needsOf(category));
    setText(parts.evidence, evidenceOf(category));
    setText(parts.sense, sense ? `Stills: ${sense}` : "");
    // A key has no room for these.
    const path = lineage
      .map((id) => categories.get(id).name)
      .reverse()
      .join(" › ");
    const lines = [parts.activity, parts.needs, parts.evidence, parts.phase, parts.sense];
    parts.root.title = [path, ...lines.map((line) => line.textContent), description]
      .filter(Boolean)
      .join("\n");
    for (const [part, verb] of Object.entries({
      tag: "Tag",
      deny: "Not",
      latch: "Latch",
      edit: "Edit",
    })) {
      parts[part].ariaLabel = `${verb} ${name}`;
    }
    parts.deny.title = `Not here (${modified(key, "Shift")})`;
    parts.latch.title = `Latch (${modified(key, "Alt")})`;
    placeMark(parts.suggests, category.suggests_from, "Suggests");
    placeMark(parts.logs, category.logs_from, "Logs");
  }

  showScore(confidence) {
    const known = confidence !== undefined;
    setText(this.#parts.score, known ? `${percent(confidence)}%` : "–");
    this.#parts.level.style.transform = `scaleX(${confidence ?? 0})`;
  }

  /** `origin` is that of its entry at the playhead, and `press` is its open press, if any. */
  showPresence(origin, press) {
    const presence = press ? "open" : (origin ?? "absent");
    const latched = String(Boolean(press?.latched));
    const { root, latch } = this.#parts;
    if (root.dataset.presence !== presence) root.dataset.presence = presence;
    if (latch.ariaPressed !== latched) latch.ariaPressed = latched;
  }

  flash() {
    this.#parts.flash.animate(...FLASH);
  }
}

/** A modifier goes with the last key of a sequence: ". Shift+Q". */
const modified = (keys, modifier) =>
  [...keys].with(-1, `${modifier}+${[...keys].at(-1)}`).join(" ");

function placeMark(mark, confidence, verb) {
  mark.hidden = confidence === null;
  mark.style.left = `${percent(confidence)}%`;
  mark.title = `${verb} from ${percent(confidence)}%`;
}
