import { Emitter } from "../emitter.js";
import { nearestFrame, revise } from "../state/entry-edits.js";
import { JUST_BEFORE } from "../state/player.js";
import { clamp } from "../time.js";
import { warn } from "./notices.js";

/** In pixels: how near to an edge takes hold of it, and how far it must move to be a drag. */
const REACH = { pointer: 5, finger: 22 };
const LEAST_DRAG = 3;
/** On a narrower bar, every click would be on an edge. */
const LEAST_WIDTH = 12;
const DECIMALS = 6;

/** Trims an entry by dragging one of its edges on the timeline. Emits "change". */
export class EdgeDragging extends Emitter {
  #parts;
  /** The `entry`, the `field` that is held, where it was taken hold of, and the `span` so far. */
  #held = null;

  constructor(parts) {
    super();
    this.#parts = parts;
    const onKey = (event) => {
      if (event.key !== "Escape" || !this.#held) return;
      event.stopImmediatePropagation();
      this.cancel();
    };
    addEventListener("keydown", onKey, true);
  }

  /** The `category`, `from` and `until` that letting go would save, once the edge has moved. */
  get preview() {
    return this.#held?.span ? { category: this.#held.entry.category, ...this.#held.span } : null;
  }

  /**
   * The edge at a `place` on the timeline, if any. Where two meet, it is that of the entry that the
   * pointer is on. A finger takes only the entry that is being edited, so a swipe trims nothing.
   */
  edgeAt({ category, seconds, secondsAPixel }, { pointerType }) {
    const { project, entryEditor } = this.#parts;
    const isFinger = pointerType === "touch";
    const reach = (isFinger ? REACH.finger : REACH.pointer) * secondsAPixel;
    const edges = project.entries
      .during(seconds - reach, seconds + reach)
      .filter((entry) => entry.category === category)
      .filter(({ id }) => !isFinger || id === entryEditor.editing?.id)
      .filter(({ from, until }) => until - from >= LEAST_WIDTH * secondsAPixel)
      .map((entry) => {
        const [toStart, toEnd] = [seconds - entry.from, entry.until - seconds];
        const inside = Math.min(toStart, toEnd);
        return { entry, field: toStart < toEnd ? "start" : "end", inside };
      })
      .filter(({ inside }) => Math.abs(inside) <= reach);
    return edges.find(({ inside }) => inside >= 0) ?? edges[0];
  }

  /** Take hold of any edge that is there. */
  grab(place, event) {
    const edge = this.edgeAt(place, event);
    this.#held = edge ? { ...edge, grabbedAt: place.seconds, span: null } : null;
  }

  /** Move the edge, and show the frame just inside it. Returns whether one is held. */
  drag({ seconds, secondsAPixel }) {
    if (!this.#held) return false;
    const { player } = this.#parts;
    const { entry, field, grabbedAt, span } = this.#held;
    const moved = seconds - grabbedAt;
    if (!span && Math.abs(moved) < LEAST_DRAG * secondsAPixel) return true;
    const { rate, duration } = player.source;
    const onFrame = (time) => Math.round(time * rate) / rate;
    let { from, until } = entry;
    if (field === "start") from = clamp(onFrame(from + moved), 0, until - 1 / rate);
    else until = clamp(onFrame(until + moved), from + 1 / rate, duration);
    this.#held.span = { from, until };
    player.pause();
    player.seek(field === "start" ? from : until - JUST_BEFORE);
    this.emit("change");
    return true;
  }

  async drop() {
    const { entry, field, span } = this.#held ?? {};
    this.cancel();
    if (!span || (span.from === entry.from && span.until === entry.until)) return;
    const seconds = (field === "start" ? span.from : span.until).toFixed(DECIMALS);
    try {
      const time = await nearestFrame(entry.source, seconds);
      await revise(this.#parts.outbox, entry, { [field]: time });
    } catch (error) {
      warn(`Not saved. ${error.message}`);
    }
  }

  cancel() {
    this.#held = null;
    this.emit("change");
  }
}
