// A row of the log or of the review queue.

import { instantiate, setText } from "../dom.js";
import { preferences } from "../state/preferences.js";
import { duration } from "../time.js";
import { GAP_LABEL } from "./timeline-paint.js";

const author = ({ operator }) =>
  operator === preferences.operator ? "You" : operator || "Unnamed";
const ORIGINS = {
  operator: author,
  note: author,
  auto: ({ percent }) => `Auto ${percent}%`,
  suggestion: ({ percent }) => `Maybe ${percent}%`,
  gap: () => "",
};

export function makeRow(entry, { go, edit }) {
  const row = instantiate("row");
  row.root.dataset.origin = entry.origin;
  row.timecode.textContent = entry.timecode;
  row.rating.textContent = entry.rating ? `★${entry.rating}` : "";
  row.duration.textContent = entry.note ? "" : duration(entry.until - entry.from);
  row.seek.title = entry.note ?? "";
  row.seek.addEventListener("click", () => go(entry));
  row.edit.hidden = !edit;
  row.edit.addEventListener("click", () => edit(entry));
  return row;
}

/** The parts that can change while the entry stays the same. */
export function fillRow(row, entry, categories) {
  const subject = categories.get(entry.about);
  const note = subject ? `${subject.name}: ${entry.note}` : entry.note;
  const { name = entry.origin === "gap" ? GAP_LABEL : note, colour = "" } =
    categories.get(entry.category) ?? {};
  row.root.style.setProperty("--colour", colour);
  row.edit.ariaLabel = `Edit ${name} at ${entry.timecode}`;
  setText(row.name, name);
  setText(row.origin, ORIGINS[entry.origin](entry));
}
