import { toSeconds } from "../time.js";
import { offer } from "./notices.js";

/** Says what each undo and redo has changed, which may be out of sight, and offers to go there. */
export function showReversals({ steps, sources }) {
  steps.on("reversed", ({ text, source, time }) => {
    const go = () => sources.open(source, time ? toSeconds(time) : undefined);
    offer(text, "Go there", source && go);
  });
}
