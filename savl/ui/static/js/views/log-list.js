import { arrange, byId, counted, setText } from "../dom.js";
import { countUpTo } from "../time.js";
import { fillRow, makeRow } from "./entry-row.js";

const SPARE_ROWS = 4;
/** How long the list stays where the operator has put it before it follows the playhead again. */
const HANDS_OFF_MS = 3000;

/** The log. Only the rows in sight exist, so its length costs nothing. */
export class LogList {
  #scroller = byId("log");
  #list = byId("rows");
  #rowHeight = Number.parseFloat(getComputedStyle(this.#list).getPropertyValue("--row-height"));
  #rows = new Map();
  #player;
  #project;
  #rowActions;
  #followed = null;
  #handledAt = -Infinity;

  constructor({ player, project, entryEditor }) {
    this.#player = player;
    this.#project = project;
    this.#rowActions = {
      go: (entry) => player.seek(entry.from),
      edit: (entry) => entryEditor.open(entry),
    };
    project.on("log", () => this.#logChanged());
    project.on("categories", () => this.#draw());
    player.on("frame", () => this.#follow());
    this.#scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#resized()).observe(this.#scroller);
    for (const type of ["wheel", "pointermove", "pointerdown", "touchmove"]) {
      const note = (event) => {
        this.#handledAt = event.timeStamp;
      };
      this.#scroller.addEventListener(type, note, { passive: true });
    }
  }

  /** Hiding the list behind another tab loses its place. */
  #resized() {
    this.#followed = null;
    this.#follow();
    this.#draw();
  }

  #logChanged() {
    const { all, suggestions, notes } = this.#project.entries;
    const logged = counted(all.length - suggestions - notes, "entry", "entries");
    setText(byId("log-count"), suggestions ? `${logged} · ${suggestions} suggested` : logged);
    byId("no-entries").hidden = all.length > 0;
    this.#list.style.height = `${all.length * this.#rowHeight}px`;
    this.#follow();
    this.#draw();
  }

  #follow() {
    const passed = countUpTo(this.#project.entries.starts, this.#player.position);
    if (passed !== this.#followed && performance.now() - this.#handledAt > HANDS_OFF_MS) {
      this.#followed = passed;
      this.#scroller.scrollTop = passed * this.#rowHeight - this.#scroller.clientHeight / 2;
      this.#draw();
    } else {
      this.#markCurrent();
    }
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / this.#rowHeight) - SPARE_ROWS);
    const past = Math.ceil((scrollTop + clientHeight) / this.#rowHeight) + SPARE_ROWS;
    const inSight = this.#project.entries.all.slice(first, past);
    this.#rows = new Map(
      inSight.map((entry) => [entry, this.#rows.get(entry) ?? makeRow(entry, this.#rowActions)]),
    );
    inSight.forEach((entry, offset) => {
      this.#fill(this.#rows.get(entry), entry, first + offset);
    });
    arrange(
      this.#list,
      [...this.#rows.values()].map((row) => row.root),
    );
    this.#markCurrent();
  }

  #fill(row, entry, index) {
    fillRow(row, entry, this.#project.categories);
    row.root.style.top = `${index * this.#rowHeight}px`;
    row.root.ariaPosInSet = index + 1;
    row.root.ariaSetSize = this.#project.entries.all.length;
  }

  #markCurrent() {
    const { position } = this.#player;
    for (const [{ from, until }, { root }] of this.#rows) {
      const current = String(from <= position && position < until);
      if (root.ariaCurrent !== current) root.ariaCurrent = current;
    }
  }
}
