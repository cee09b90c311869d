import { arrange, byId, instantiate, setText } from "../../dom.js";
import { bindTagButton } from "../tag-button.js";
import { draggable, dropTarget } from "./drag.js";

/** The categories as they nest. Each row can be chosen, dragged and dropped on, and its key tags. */
export class Tree {
  #rows = new Map();
  #parts;
  #offers;
  #splitter;

  constructor(parts, offers, splitter) {
    const { project, tagger, organising } = parts;
    this.#parts = parts;
    this.#offers = offers;
    this.#splitter = splitter;
    project.on("categories", () => this.#draw());
    organising.on("chosen", () => this.#draw());
    tagger.on("change", () => this.#showPresses());
    dropTarget(byId("drop-top"), (cargo) => offers.nest(cargo, null));
    dropTarget(byId("drop-new"), (cargo) => offers.found(cargo));
    dropTarget(byId("drop-out"), (cargo) => offers.discard(cargo));
  }

  focus() {
    this.#rows.get(this.#parts.organising.chosen)?.root.focus();
  }

  step(by) {
    const ids = [...this.#rows.keys()];
    this.#rows.get(ids[ids.indexOf(this.#parts.organising.chosen) + by])?.root.focus();
  }

  #draw() {
    const { project, organising } = this.#parts;
    const hadFocus = byId("tree").contains(document.activeElement);
    const ids = [...project.categories.keys()];
    this.#rows = new Map(ids.map((id) => [id, this.#rows.get(id) ?? this.#row(id)]));
    for (const [id, row] of this.#rows) {
      const { name, keystrokes, colour, lineage, tags } = project.categories.get(id);
      row.root.style.setProperty("--colour", colour);
      row.root.style.setProperty("--depth", lineage.length - 1);
      row.root.ariaLevel = lineage.length;
      row.root.ariaLabel = row.name.title = name;
      row.root.ariaSelected = String(id === organising.chosen);
      row.root.tabIndex = id === organising.chosen ? 0 : -1;
      row.tag.title = `Tag ${name} on the frame shown`;
      setText(row.key, keystrokes.toUpperCase());
      setText(row.name, name);
      setText(row.tags, tags ? tags.toLocaleString("en-GB") : "");
    }
    arrange(
      byId("tree"),
      [...this.#rows.values()].map((row) => row.root),
    );
    if (hadFocus) this.focus();
  }

  #choose(id) {
    const { organising } = this.#parts;
    if (id !== organising.chosen && this.#splitter.holdsWork) {
      this.focus(); // The question hands the focus back to where it found it.
      this.#splitter.leave(() => organising.choose(id));
    } else {
      organising.choose(id);
      organising.pick(null);
    }
  }

  #row(id) {
    const { project, tagger } = this.#parts;
    const row = instantiate("branch");
    bindTagButton(row.tag, id, tagger);
    row.root.addEventListener("focus", () => this.#choose(id));
    draggable(row.grip, () => ({
      cargo: { category: id },
      caption: project.categories.get(id).name,
    }));
    dropTarget(row.merge, (cargo) => this.#offers.merge(cargo, id));
    dropTarget(row.root, (cargo) => this.#offers.file(cargo, id) ?? this.#offers.nest(cargo, id));
    return row;
  }

  #showPresses() {
    for (const [id, { tag }] of this.#rows)
      tag.ariaPressed = String(this.#parts.tagger.open.has(id));
  }
}
