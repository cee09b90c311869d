import { byId, setText } from "../dom.js";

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

  for (const speaker of [tagger, steps, queue]) speaker.on("said", show);
}
