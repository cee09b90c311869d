import { Emitter } from "../emitter.js";
import { toExact } from "../time.js";
import { unpack } from "./packets.js";

const SECONDS_AHEAD = 1;
/** Live blocks are short, so one request at a time might not keep up with them. */
const REQUESTS_AT_ONCE = 8;
const CHANNELS = 2;
/** Live sound that nothing waits for comes after its pictures, and is metered all the same. */
const SECONDS_BEHIND = 1;

/**
 * The blocks of sound around the playhead. Each has `from`, `until`, a stereo `buffer`, and the
 * `layout`, `channels` and `peaks` of what it was mixed from. Emits each "block", and "open".
 */
export class Soundtrack extends Emitter {
  #link;
  #segment = 0;
  #request = null;
  /** Past the end of the sound no answer comes, and so nothing more is asked. */
  #unanswered = 0;
  #blocks = [];
  /** Where the sound that has arrived ends, in seconds, or null if none has. */
  until = null;
  /** Its samples a second. */
  rate = null;

  constructor(link) {
    super();
    this.#link = link;
    link.on("packet", (packet) => this.#receive(unpack(packet)));
    link.on("open", () => {
      this.drop();
      this.emit("open");
    });
  }

  /**
   * The blocks that have arrived and last beyond `seconds`. Until a `drop`, that only advances and
   * the `choices` of channels stay the same.
   */
  ahead(source, seconds, choices) {
    this.#request ??= { segment: this.#segment, source, time: toExact(seconds), choices };
    this.#blocks = this.#blocks.filter(({ until }) => until > seconds - SECONDS_BEHIND);
    while (this.#unanswered < REQUESTS_AT_ONCE && !(this.until > seconds + SECONDS_AHEAD)) {
      this.#unanswered += 1;
      this.#link.send(this.#request);
    }
    return this.#blocks.filter(({ until }) => until > seconds);
  }

  /** The block at `seconds`, or else one that ended shortly before. */
  latestAt(seconds) {
    return this.#blocks.findLast(({ from }) => from <= seconds);
  }

  /** Ask for a source's first block, to learn its channels before it is played. */
  preview(source) {
    this.drop();
    this.#link.send({ segment: this.#segment, source, time: toExact(0) });
    this.drop();
  }

  drop() {
    this.#segment += 1;
    this.#request = null;
    this.#unanswered = 0;
    this.#blocks = [];
    this.until = null;
  }

  #receive({ facts, body }) {
    this.emit("block", facts);
    if (facts.segment !== this.#segment) return;
    const samples = new Float32Array(body.slice().buffer);
    const length = samples.length / CHANNELS;
    const buffer = new AudioBuffer({ length, numberOfChannels: CHANNELS, sampleRate: facts.rate });
    for (let channel = 0; channel < CHANNELS; channel += 1) {
      buffer.copyToChannel(samples.subarray(channel * length, (channel + 1) * length), channel);
    }
    this.#blocks.push({ ...facts, buffer });
    this.#unanswered -= 1;
    this.until = facts.until;
    this.rate = facts.rate;
  }
}
