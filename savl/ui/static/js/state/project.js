import { Emitter } from "../emitter.js";
import { colourAt } from "../palette.js";
import { toExact, toSeconds } from "../time.js";
import { Entries } from "./entries.js";

const MS_BETWEEN_LOOKS = 150;

const gapRow = (gap) => ({
  ...gap,
  origin: "gap",
  from: toSeconds(gap.start),
  until: toSeconds(gap.end),
});

/** What the page knows of a source until the server's view of it has come. */
const unknown = (source) => ({
  entries: new Entries(source),
  cuts: [],
  analysed: [],
  gapRows: [],
  feed: null,
  timecode: null,
  shift: null,
});

/**
 * The page's copy of the server's view, for the source that is being played.
 * Emits "categories", "footage" (length, cuts, gaps and analysis), "log", "scores" and "status".
 */
export class Project extends Emitter {
  #link;
  #player;
  #lookTimer = null;
  /** The source of the last view, as the server believes the page to have it. */
  #viewed = unknown(null);
  /** The same, or if the player has moved to another source since, nothing. */
  #played = this.#viewed;
  #waiting = [];
  /** By id, each after its parent. A `lineage` is a category's own id and then its ancestors'. */
  categories = new Map();
  /** By category: its confidence at the playhead. */
  scores = {};
  status = { learning: false, task: null, problems: [], reviewed: [] };

  constructor(link, player) {
    super();
    this.#link = link;
    this.#player = player;
    link.on("view", (view) => this.#update(view));
    link.on("scores", ({ scores }) => {
      this.scores = scores;
      this.emit("scores");
    });
    // At once, since no category's key works until the server has answered.
    link.on("open", () => this.#look());
    player.on("source", () => this.#sourceChanged());
    player.on("frame", () => this.#lookSoon());
    player.on("problem", () => this.#lookSoon());
  }

  get entries() {
    return this.#played.entries;
  }

  get cuts() {
    return this.#played.cuts;
  }

  get analysed() {
    return this.#played.analysed;
  }

  /** Each has its `from` and `until` in seconds, and its `timecode` and `endTimecode`. */
  get gapRows() {
    return this.#played.gapRows;
  }

  get gaps() {
    return this.gapRows.map(({ from, until }) => [from, until]);
  }

  /** How the source is doing, if it is live. */
  get feed() {
    return this.#played.feed;
  }

  /** The start timecode that an operator has given the source. */
  get timecode() {
    return this.#played.timecode;
  }

  /** How far the source's exported timecodes are moved, if they are. */
  get shift() {
    return this.#played.shift;
  }

  /** Do something as soon as the source's cuts and log are known, unless it is left first. */
  whenCurrent(action) {
    if (this.#played === this.#viewed) action();
    else this.#waiting.push(action);
  }

  /** The category whose key is the first of `keys` that any has. */
  withKey(keys) {
    const categories = [...this.categories.values()];
    return keys.map((key) => categories.find((each) => each.keystrokes === key)).find(Boolean);
  }

  #lookSoon() {
    this.#lookTimer ??= setTimeout(() => {
      this.#lookTimer = null;
      this.#look();
    }, MS_BETWEEN_LOOKS);
  }

  #look() {
    const { source, shown } = this.#player;
    const time = shown?.time ?? toExact(source.playhead);
    this.#link.send({ kind: "look", source: source.id, time });
  }

  #sourceChanged() {
    const { id } = this.#player.source;
    this.#played = this.#viewed.entries.source === id ? this.#viewed : unknown(id);
    this.#waiting = [];
    this.scores = {};
    this.#look();
    // Once the player has been told where to go, since a listener may move it.
    queueMicrotask(() => {
      for (const part of ["footage", "log", "scores", "status"]) this.emit(part);
    });
  }

  #update({ source, fresh, log, timecode, shift, parts }) {
    const { categories, cuts, analysed, gaps, duration, feed, ...status } = parts;
    if (fresh) this.#viewed = unknown(source);
    const viewed = Object.assign(this.#viewed, { timecode, shift });
    const logChanged = viewed.entries.apply(log) || fresh;
    if (cuts) viewed.cuts = cuts.map(toSeconds);
    if (analysed) viewed.analysed = analysed.map((span) => span.map(toSeconds));
    if (gaps) viewed.gapRows = gaps.map(gapRow);
    if (feed !== undefined) viewed.feed = feed;
    if (categories) this.categories = this.#identified(categories);
    Object.assign(this.status, status);

    const played = this.#player.source;
    if (played.id === source) {
      this.#played = viewed;
      if (duration) played.duration = Math.max(played.duration, toSeconds(duration));
      played.live = viewed.feed?.ended === false;
      for (const action of this.#waiting.splice(0)) action();
    }

    if (categories) this.emit("categories");
    if (cuts || analysed || gaps || duration) this.emit("footage");
    if (logChanged) this.emit("log");
    this.emit("status");
  }

  #identified(statuses) {
    const categories = new Map();
    for (const { category, ...progress } of statuses) {
      const { id, parent } = progress;
      const lineage = [id, ...(categories.get(parent)?.lineage ?? [])];
      categories.set(id, { ...category, ...progress, lineage, colour: colourAt(progress.colour) });
    }
    return categories;
  }
}
