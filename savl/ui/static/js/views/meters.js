import { byId, instantiate, setText } from "../dom.js";
import { MILLISECONDS } from "../time.js";

/** A meter rises at once, and falls slowly enough for the eye to follow. */
const FALL_DB_A_SECOND = 40;

/** A peak meter for each sound channel, with its mute and solo buttons. */
export class Meters {
  #channels;
  #soundtrack;
  #source = null;
  #cells = [];
  #lastTick = 0;

  constructor({ player, channels, soundtrack }) {
    this.#channels = channels;
    this.#soundtrack = soundtrack;
    channels.on("layout", () => this.#build());
    channels.on("choice", () => this.#showChoice());
    soundtrack.on("block", (block) => {
      if (block.source === this.#source && !channels.all.length) channels.follow(block);
    });
    soundtrack.on("open", () => this.#source && soundtrack.preview(this.#source));
    for (const type of ["tick", "wait"]) player.on(type, (tick) => this.#move(tick));
    player.on("change", () => {
      if (player.source.id !== this.#source) this.#open(player.source.id);
      if (!player.playing) for (const { meter } of this.#cells) meter.value = meter.min;
    });
  }

  #open(source) {
    this.#source = source;
    this.#channels.follow();
    this.#soundtrack.preview(source);
  }

  #build() {
    this.#cells = this.#channels.all.map((channel, index) => this.#cell(channel, index));
    const strip = byId("meters");
    strip.replaceChildren(...this.#cells.map(({ root }) => root));
    strip.style.setProperty("--channels", this.#cells.length);
    strip.hidden = !this.#cells.length;
    this.#showChoice();
  }

  #cell({ speaker, track }, index) {
    const cell = instantiate("channel");
    const detail = [speaker, track].filter(Boolean).join(" ");
    const name = `channel ${index + 1}${detail && ` (${detail})`}`;
    setText(cell.number, `${index + 1}`);
    setText(cell.detail, detail);
    cell.detail.title = detail;
    cell.meter.ariaLabel = `Level of ${name}`;
    cell.mute.ariaLabel = cell.mute.title = `Mute ${name}`;
    cell.solo.ariaLabel = cell.solo.title = `Solo ${name}`;
    cell.mute.addEventListener("click", () => this.#channels.toggleMute(index));
    cell.solo.addEventListener("click", () => this.#channels.toggleSolo(index));
    return cell;
  }

  #showChoice() {
    const { muted, soloed, heard } = this.#channels.choice;
    this.#cells.forEach(({ root, mute, solo }, index) => {
      mute.ariaPressed = muted.includes(index);
      solo.ariaPressed = soloed.includes(index);
      root.dataset.heard = heard.includes(index);
    });
  }

  #move({ clock, now }) {
    const fall = (FALL_DB_A_SECOND * (now - this.#lastTick)) / MILLISECONDS;
    this.#lastTick = now;
    const block = this.#soundtrack.latestAt(clock);
    if (block) this.#channels.follow(block);
    const peaks = block ? peaksAt(block, clock) : [];
    this.#cells.forEach(({ meter }, index) => {
      const decibels = Math.max(peaks[index] ?? meter.min, meter.value - fall, meter.min);
      if (decibels !== meter.value) meter.value = decibels;
    });
  }
}

function peaksAt({ from, until, peaks }, seconds) {
  const index = Math.floor(((seconds - from) / (until - from)) * peaks.length);
  return peaks[Math.min(index, peaks.length - 1)];
}
