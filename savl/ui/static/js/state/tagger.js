import { Emitter } from "../emitter.js";
import { Reaction } from "./reaction.js";

/** Seconds of playback after which a tap has become a hold, and between reports of a hold. */
const HOLD_AFTER = 0.35;
const REPORT_EVERY = 2;

/**
 * Turns presses into actions on the frame that was meant. Categories are named by id.
 * Emits "said" with what was done, "change" when a press opens or closes, and "pressed" with the
 * frame of each press that the operator makes or ends, which is null if there was none to log.
 */
export class Tagger extends Emitter {
  #player;
  #outbox;
  #reaction;
  /** By category: the presses that are still down, or latched. */
  open = new Map();

  constructor(player, outbox, steps) {
    super();
    this.#player = player;
    this.#outbox = outbox;
    this.#reaction = new Reaction(player);
    steps.on("undoing", (undone) => {
      for (const [category, { id }] of this.open) if (id === undone) this.#close(category);
    });
    player.on("frame", () => this.#reportHolds());
    player.on("leave", () => this.closeAll());
    player.on("end", () => this.closeAll());
  }

  /** The frame that a press would now mean, or null. */
  get frame() {
    return this.#reaction.frame;
  }

  /** A category's key or button went down, with whichever modifiers, at `frame`. */
  press(category, { shiftKey = false, altKey = false, frame = this.frame } = {}) {
    if (shiftKey) return this.deny(category, frame);
    if (!this.#admit(frame)) return;
    if (this.open.has(category)) return this.#close(category, frame.end);
    const id = this.#state({ kind: "tag", category }, frame);
    this.open.set(category, { id, frame, latched: altKey, reportedAt: null });
    this.emit("said", { what: altKey ? "latch" : "tag", category, frame });
    this.emit("change");
    this.#reportHolds();
  }

  release(category) {
    const press = this.open.get(category);
    if (!press || press.latched) return;
    if (press.reportedAt !== null) this.emit("pressed", this.frame);
    this.#close(category);
  }

  releaseAll() {
    for (const category of this.open.keys()) this.release(category);
  }

  closeAll() {
    for (const category of this.open.keys()) this.#close(category);
  }

  /** The category, or with null every category, is not in this frame. */
  deny(category, frame = this.frame) {
    if (!this.#admit(frame)) return;
    for (const each of this.open.keys()) {
      if (category === null || each === category) this.#close(each, frame.time);
    }
    this.#state({ kind: "deny", category }, frame);
    this.emit("said", { what: category ? "deny" : "nothing", category, frame });
  }

  /** Whether a press has a frame of the present source to go to. */
  #admit(frame) {
    const isPresent = Boolean(this.frame) && frame?.source === this.frame.source;
    this.emit("pressed", isPresent ? frame : null);
    return isPresent;
  }

  #state(action, { source, time }) {
    return this.#outbox.send({ ...action, source, time });
  }

  #reportHolds() {
    const { frame } = this.#reaction;
    for (const press of this.open.values()) {
      const [since, wait] =
        press.reportedAt === null
          ? [press.frame.from, HOLD_AFTER]
          : [press.reportedAt, REPORT_EVERY];
      if (frame.from - since < wait * this.#player.speed) continue;
      press.reportedAt = frame.from;
      this.#outbox.send({ kind: "hold", tag: press.id, until: frame.end, released: false });
    }
  }

  #close(category, end = this.#reaction.frame.end) {
    const { id, frame, latched, reportedAt } = this.open.get(category);
    const moved = this.#reaction.frame.from > frame.from;
    this.open.delete(category);
    if (reportedAt !== null || (latched && moved)) {
      this.#outbox.send({ kind: "hold", tag: id, until: moved ? end : frame.end, released: true });
      this.emit("said", { what: "close", category, frame: this.#reaction.frame });
    }
    this.emit("change");
  }
}
