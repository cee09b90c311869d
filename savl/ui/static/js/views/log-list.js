import { arrange, byId, counted, setText } from "../dom.js";
import { countUpTo } from "../time.js";
import { fillRow, makeRow } from "./entry-row.js";

const SPARE_ROWS = 4;
/** How long the list stays where the operator has put it before it follows the playhead again. */
const HANDS_OFF_MS = 3000;

/** The log, with any gaps. Only the rows in sight exist, so its length costs nothing. */
export class LogList {
  #scroller = byId("log");
  #list = byId("rows");
  #rowHeight = Number.parseFloat(getComputedStyle(this.#list).getPropertyValue("--row-height"));
  #rows = new Map();
  #player;
  #project;
  #entryActions;
  #gapActions;
  #gaps = [];
  /** The entries, notes and gaps in order, and the seconds at which each starts. */
  #lines = [];
  #starts = [];
  #followed = null;
  #handledAt = -Infinity;

  constructor({ player, project, entryEditor }) {
    this.#player = player;
    this.#project = project;
    this.#gapActions = { go: (gap) => player.seek(gap.until) };
    this.#entryActions = {
      go: (entry) => player.seek(entry.from),
      edit: (entry) => entryEditor.open(entry),
    };
    project.on("log", () => this.#logChanged());
    project.on("footage", () => project.gapRows === this.#gaps || this.#logChanged());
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
    this.#gaps = this.#project.gapRows;
    this.#lines = [...all, ...this.#gaps].sort((a, b) => a.from - b.from);
    this.#starts = this.#lines.map(({ from }) => from);
    byId("no-entries").hidden = this.#lines.length > 0;
    this.#list.style.height = `${this.#lines.length * this.#rowHeight}px`;
    this.#follow();
    this.#draw();
  }

  #follow() {
    const passed = countUpTo(this.#starts, this.#player.position);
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
    const inSight = this.#lines.slice(first, past);
    this.#rows = new Map(
      inSight.map((entry) => [entry, this.#rows.get(entry) ?? this.#make(entry)]),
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

  #make(line) {
    return makeRow(line, line.origin === "gap" ? this.#gapActions : this.#entryActions);
  }

  #fill(row, entry, index) {
    fillRow(row, entry, this.#project.categories);
    row.root.style.top = `${index * this.#rowHeight}px`;
    row.root.ariaPosInSet = index + 1;
    row.root.ariaSetSize = this.#lines.length;
  }

  #markCurrent() {
    const { position } = this.#player;
    for (const [{ from, until }, { root }] of this.#rows) {
      const current = String(from <= position && position < until);
      if (root.ariaCurrent !== current) root.ariaCurrent = current;
    }
  }
}
