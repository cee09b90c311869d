import { Emitter } from "../emitter.js";
import { toExact } from "../time.js";
import { unpack } from "./packets.js";

/**
 * The decoded frames that lie ahead of the playhead. Emits "arrival", and "end" with any problem.
 *
 * A frame has its `source`, `timecode`, exact `time` and `end`, the same in seconds as `from` and
 * `until`, and a `bitmap` that whoever takes it must close. One that is `stale` is the live edge
 * of a source that has lost its signal.
 */
export class Reel extends Emitter {
  #link;
  #segment = 0;
  #taken = 0;
  #inOrder = Promise.resolve();
  frames = [];
  /** Whether the last frame of the source has arrived. */
  complete = false;

  constructor(link) {
    super();
    this.#link = link;
    link.on("packet", (packet) => this.#receive(unpack(packet)));
    link.on("end", ({ segment, problem }) => {
      this.#inOrder = this.#inOrder.then(() => {
        if (segment !== this.#segment) return;
        this.complete = true;
        this.emit("end", problem);
      });
    });
  }

  /**
   * Drop everything, and start again from the frame at `seconds`, or with null the live edge.
   * The `manner` is the `stride`, and whether to play in `reverse` and to go `back` from a gap.
   */
  cue(source, seconds, manner) {
    for (const frame of this.frames.splice(0)) frame.bitmap.close();
    this.#segment += 1;
    this.#taken = 0;
    this.complete = false;
    this.#link.send({
      kind: "cue",
      segment: this.#segment,
      source,
      time: seconds === null ? null : toExact(seconds),
      ...manner,
    });
  }

  /** Let the server get `count` frames ahead, each at most `side` pixels long. */
  keepAhead(count, side) {
    this.#link.send({ kind: "credit", frames: this.#taken + count, side });
  }

  take() {
    this.#taken += 1;
    return this.frames.shift();
  }

  #receive({ facts, body }) {
    if (facts.segment !== this.#segment) return;
    // Pictures decode side by side, and may finish in any order.
    const decoding = createImageBitmap(new Blob([body], { type: "image/jpeg" }));
    this.#inOrder = this.#inOrder
      .then(() => decoding)
      .then((bitmap) => this.#add(facts, bitmap), reportError);
  }

  #add(facts, bitmap) {
    if (facts.segment !== this.#segment) return bitmap.close();
    this.frames.push({ ...facts, bitmap });
    this.emit("arrival");
  }
}
