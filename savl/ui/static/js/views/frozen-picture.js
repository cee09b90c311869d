import { byId, element, setText } from "../dom.js";
import { freezeCause } from "../state/freeze.js";
import { inform, warn } from "./notices.js";

const MS_BETWEEN_CHECKS = 200;
/** Within this long of a picture stopping, a press is still an answer to that picture. */
const SECONDS_TO_REACT = 0.5;
const LABELS = {
  offline: "The picture is frozen: SAVL is out of reach.",
  lost: "The picture is frozen: there is no signal.",
  stalled: "Waiting for pictures…",
};

/** Dims a picture that has frozen, and warns of any press that is logged on it. */
export function showFrozenPicture(models) {
  const { player, tagger } = models;
  const label = element("p");
  const cover = element("div", { id: "frozen", role: "status", hidden: true }, label);
  byId("picture").after(cover);

  function show() {
    const text = LABELS[freezeCause(models)] ?? "";
    if (cover.hidden !== !text) cover.hidden = !text;
    setText(label, text);
  }

  setInterval(show, MS_BETWEEN_CHECKS);
  player.on("frame", () => cover.hidden || show());
  tagger.on("pressed", (frame) => {
    if (!frame) inform("That press was not logged, as the picture had not appeared yet.");
    else if (freezeCause(models, SECONDS_TO_REACT)) {
      warn(
        `A press was logged on a frozen picture, at ${frame.timecode}. Undo it if you meant another moment.`,
      );
    }
  });
}
