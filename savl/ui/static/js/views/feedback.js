import { byId, setText } from "../dom.js";
import { preferences } from "../state/preferences.js";
import { inform } from "./notices.js";

const LINGER = { duration: 2200 };
const FADE = [{ opacity: 1 }, { opacity: 1, offset: 0.85 }, { opacity: 0 }];
const WORDING = {
  tag: (name) => name,
  latch: (name) => `${name} latched`,
  close: (name) => `${name} out`,
  deny: (name) => `Not ${name}`,
  nothing: () => "Nothing here",
  accept: (name) => `${name} accepted`,
  undo: () => "Undo",
  redo: () => "Redo",
};

/** Answers each press at once, on the picture, where the operator is looking. */
export function showFeedback({ tagger, steps, queue, project }) {
  const feedback = byId("feedback");
  let fading;

  function show({ what, category, frame }) {
    const { name, colour = "" } = project.categories.get(category) ?? {};
    feedback.dataset.what = what;
    feedback.style.setProperty("--colour", colour);
    setText(byId("feedback-text"), WORDING[what](name));
    setText(byId("feedback-time"), frame?.timecode ?? "");
    fading?.cancel();
    fading = feedback.animate(FADE, LINGER);
  }

  /** A no cuts only the operator's own entries, so they are told of any other that stays. */
  function mentionSpared({ what, category, frame }) {
    if (what !== "deny" && what !== "nothing") return;
    for (const entry of project.entries.during(frame.from)) {
      if (entry.origin !== "operator" || entry.operator === preferences.operator) continue;
      const { name, lineage } = project.categories.get(entry.category);
      if (category && !lineage.includes(category)) continue;
      inform(`${entry.operator || "An unnamed operator"}’s entry of “${name}” stays as it is.`);
    }
  }

  tagger.on("said", mentionSpared);
  for (const speaker of [tagger, steps, queue]) speaker.on("said", show);
}
