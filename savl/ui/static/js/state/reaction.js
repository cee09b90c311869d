import { preferences } from "./preferences.js";

/** Remembers the frames that have just played, so that a late press can land on an earlier one. */
export class Reaction {
  #player;
  /** From the frame that a press now means up to the one that is shown. */
  #trail = [];

  constructor(player) {
    this.#player = player;
    player.on("frame", (frame) => this.#follow(frame));
    player.on("change", () => player.playing || this.#forget());
    player.on("leave", () => this.#forget());
  }

  /** The frame that the operator is answering. It is never from before a seek or a pause. */
  get frame() {
    return this.#trail[0] ?? this.#player.shown;
  }

  #follow(frame) {
    const { playing, velocity } = this.#player;
    if (!playing) return;
    this.#trail.push(frame);
    const meant = frame.from - preferences.reactionSeconds * velocity;
    while (this.#trail.length > 1 && isNearer(this.#trail[1], this.#trail[0], meant)) {
      this.#trail.shift();
    }
  }

  #forget() {
    this.#trail = [];
  }
}

const isNearer = (one, other, time) => Math.abs(one.from - time) <= Math.abs(other.from - time);
