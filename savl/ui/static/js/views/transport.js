import { byId, setText } from "../dom.js";
import { SPEEDS } from "../state/player.js";

/** The timecode, the play button's state and the speed. */
export function showTransport({ player }) {
  const [timecode, speed, play] = ["timecode", "speed", "play"].map(byId);
  speed.append(...SPEEDS.map((each) => new Option(`${each}×`, each)));
  speed.addEventListener("change", () => {
    player.setSpeed(Number(speed.value));
    speed.blur();
  });
  const noTimecode = timecode.textContent;
  player.on("source", () => setText(timecode, noTimecode));
  player.on("frame", (frame) => setText(timecode, frame.timecode));
  player.on("change", () => {
    speed.value = player.speed;
    play.ariaLabel = player.playing ? "Pause" : "Play";
    play.querySelector("use").setAttribute("href", player.playing ? "#i-pause" : "#i-play");
  });
}
