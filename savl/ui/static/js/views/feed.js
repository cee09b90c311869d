import { byId, setText } from "../dom.js";
import { freezeCause } from "../state/freeze.js";
import { returnToLive } from "../state/return-to-live.js";
import { showFrozenPicture } from "./frozen-picture.js";

const MS_BETWEEN_CHECKS = 200;
const MINUTES_IN_AN_HOUR = 60;
const LEAST_HOURS_SHOWN = 2;
const MOST_HOURS_SHOWN = 999;
const BADGES = {
  live: "LIVE",
  behind: "Back to live",
  lost: "No signal",
  stalled: "Stalled",
  offline: "Reconnecting",
  ended: "Ended",
};

/** Whether the picture is live, frozen or being recorded. */
export function showFeed(models) {
  const { control, player, project } = models;
  const [live, recording] = ["live", "recording"].map(byId);

  function show() {
    const { feed } = project;
    live.hidden = !feed;
    // With SAVL out of reach, what it last said may no longer be true.
    recording.hidden = !feed || !control.answering;
    if (!feed) return;
    const state = liveState(models);
    live.dataset.state = state;
    live.disabled = feed.ended;
    setText(live, BADGES[state]);
    recording.dataset.state = feed.recording ? "recording" : "off";
    setText(recording, feed.recording ? `Recording${timeLeft(feed.hours_left)}` : "Not recording");
  }

  // A picture that stops says nothing of it.
  setInterval(show, MS_BETWEEN_CHECKS);
  project.on("status", show);
  player.on("change", show);
  showFrozenPicture(models);
  returnToLive(models);
}

function liveState(models) {
  const { control, player, project } = models;
  if (!control.answering || !player.link.answering) return "offline";
  if (project.feed.ended) return "ended";
  return player.following ? (freezeCause(models) ?? "live") : "behind";
}

function timeLeft(hours) {
  if (hours === null || hours > MOST_HOURS_SHOWN) return "";
  const [count, unit] =
    hours < LEAST_HOURS_SHOWN ? [hours * MINUTES_IN_AN_HOUR, "min"] : [hours, "h"];
  return `, ${Math.floor(count)} ${unit} left`;
}
