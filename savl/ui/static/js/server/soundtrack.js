import { toExact } from "../time.js";
import { unpack } from "./packets.js";

const SECONDS_AHEAD = 1;
const CHANNELS = 2;

/** The blocks of sound that lie ahead of the playhead, each with `from`, `until` and a `buffer`. */
export class Soundtrack {
  #link;
  #segment = 0;
  #request = null;
  /** Past the end of the sound no answer comes, and so nothing more is asked. */
  #awaiting = false;
  #blocks = [];

  constructor(link) {
    this.#link = link;
    link.on("packet", (packet) => this.#receive(unpack(packet)));
    link.on("open", () => this.drop());
  }

  /** The blocks that have arrived and last beyond `seconds`, which only advances until a `drop`. */
  ahead(source, seconds) {
    this.#request ??= { segment: this.#segment, source, time: toExact(seconds) };
    this.#blocks = this.#blocks.filter(({ until }) => until > seconds);
    if (!this.#awaiting && !(this.#blocks.at(-1)?.until > seconds + SECONDS_AHEAD)) {
      this.#awaiting = true;
      this.#link.send(this.#request);
    }
    return this.#blocks;
  }

  drop() {
    this.#segment += 1;
    this.#request = null;
    this.#awaiting = false;
    this.#blocks = [];
  }

  #receive({ facts, body }) {
    if (facts.segment !== this.#segment) return;
    const samples = new Float32Array(body.slice().buffer);
    const length = samples.length / CHANNELS;
    const buffer = new AudioBuffer({ length, numberOfChannels: CHANNELS, sampleRate: facts.rate });
    for (let channel = 0; channel < CHANNELS; channel += 1) {
      buffer.copyToChannel(samples.subarray(channel * length, (channel + 1) * length), channel);
    }
    this.#blocks.push({ ...facts, buffer });
    this.#awaiting = false;
  }
}
