// The actions that trim, split and join entries. A refusal is thrown.

import { requestJson } from "../server/requests.js";
import { aboutEntry } from "./entries.js";

/** The exact time of the frame that is nearest to a timecode, or to some seconds. */
export const nearestFrame = (source, text) => requestJson("nearest-frame", { source, text });

export function revise(outbox, entry, changes) {
  return outbox.insist({ kind: "revise", ...aboutEntry(entry), ...changes });
}

/** The second part starts with the `frame` that is shown. */
export async function split(outbox, entry, frame) {
  if (frame?.source !== entry.source) throw new Error("That entry is in another source.");
  await outbox.insist({ kind: "split", ...aboutEntry(entry), time: frame.time });
}

export async function joinNext(outbox, entry, entries) {
  const next = entries.after(entry);
  if (!next) throw new Error("No later entry of that category is there to join it with.");
  await outbox.insist({ kind: "join", ...aboutEntry(entry), other: aboutEntry(next).seen });
}
