import { toSeconds } from "../time.js";

const HEADER_LENGTH_BYTES = 2;

/** A picture's or sound's `body`, and its `facts`, which gain `from` and `until` in seconds. */
export function unpack(packet) {
  const headerLength = new DataView(packet).getUint16(0);
  const header = new Uint8Array(packet, HEADER_LENGTH_BYTES, headerLength);
  const facts = JSON.parse(new TextDecoder().decode(header));
  return {
    facts: { ...facts, from: toSeconds(facts.time), until: toSeconds(facts.end) },
    body: new Uint8Array(packet, HEADER_LENGTH_BYTES + headerLength),
  };
}
