import { byId } from "../dom.js";
import { chosenChannels } from "../state/channels.js";
import { preferences, savePreferences } from "../state/preferences.js";
import { MILLISECONDS } from "../time.js";

/** Sound that has strayed this many seconds from the picture is started again in step. */
const MOST_DRIFT = 0.03;
/** A block is scheduled at the tick after it arrives, and must not be due before then. */
const SECONDS_TO_SCHEDULE = 0.04;

/** Plays the sound at normal speed, by the player's clock. Only the live edge waits for it. */
export class Loudspeaker {
  #player;
  #soundtrack;
  #context = null;
  #volume = null;
  /** The sound card's time less the source's, while sound is playing. */
  #offset = null;
  /** By block: the node that plays it. */
  #scheduled = new Map();

  constructor({ player, channels, soundtrack }) {
    this.#player = player;
    this.#soundtrack = soundtrack;
    player.on("tick", (tick) => this.#keepUp(tick));
    player.on("wait", ({ clock }) => {
      this.#hush();
      this.#fetch(clock);
    });
    player.on("cue", () => this.#forget());
    player.on("change", () => this.#atNormalSpeed || this.#forget());
    channels.on("choice", () => this.#forget());
    // A browser may allow sound only once the page has been touched.
    for (const type of ["keydown", "pointerup"]) {
      addEventListener(type, () => this.#context?.resume());
    }
    this.adjust({});
  }

  toggle() {
    this.adjust({ muted: !preferences.muted });
  }

  /** Change `muted`, or `volume` from 0 to 1. */
  adjust(changes) {
    savePreferences(changes);
    const { muted, volume } = preferences;
    const button = byId("mute");
    button.ariaPressed = muted;
    button.querySelector("use").setAttribute("href", muted ? "#i-muted" : "#i-sound");
    // Squared, so that equal steps sound roughly equal.
    if (this.#volume) this.#volume.gain.value = volume ** 2;
    if (!muted) return;
    this.#hush();
    this.#player.soundUntil = null;
  }

  get #atNormalSpeed() {
    const { playing, velocity } = this.#player;
    return playing && velocity === 1;
  }

  /** Returns the blocks from `clock` on, and tells the player how far they will take it. */
  #fetch(clock) {
    if (!this.#atNormalSpeed) return [];
    const blocks = this.#soundtrack.ahead(this.#player.source.id, clock, chosenChannels());
    const { until, rate } = this.#soundtrack;
    // Muted sound is still fetched, for the meters, but nothing waits for it.
    if (until === null || preferences.muted) return [];
    if (!this.#context) this.#connect(rate);
    const { state, baseLatency, outputLatency = 0 } = this.#context;
    const lead = baseLatency + outputLatency + SECONDS_TO_SCHEDULE;
    this.#player.soundUntil = state === "running" ? until - lead : null;
    return blocks;
  }

  #keepUp({ clock, now }) {
    const blocks = this.#fetch(clock);
    if (!blocks.length) return;
    // This is when samples leave the loudspeaker, so it allows for the delay of wireless ones.
    const { contextTime, performanceTime } = this.#context.getOutputTimestamp();
    if (this.#context.state !== "running" || !contextTime) return;
    const offset = contextTime + (now - performanceTime) / MILLISECONDS - clock;
    if (Math.abs(offset - this.#offset) > MOST_DRIFT) this.#hush();
    this.#offset ??= offset;
    for (const block of this.#scheduled.keys()) {
      if (!blocks.includes(block)) this.#scheduled.delete(block);
    }
    for (const block of blocks) if (!this.#scheduled.has(block)) this.#schedule(block);
  }

  #connect(sampleRate) {
    this.#context = new AudioContext({ sampleRate });
    this.#volume = new GainNode(this.#context);
    this.#volume.connect(this.#context.destination);
    this.adjust({});
  }

  #schedule(block) {
    const { sampleRate, currentTime } = this.#context;
    // On a whole sample, so that one block meets the next without a click.
    const due = Math.round((block.from + this.#offset) * sampleRate) / sampleRate;
    const late = Math.max(currentTime - due, 0);
    const node = new AudioBufferSourceNode(this.#context, { buffer: block.buffer });
    node.connect(this.#volume);
    node.start(due + late, late);
    this.#scheduled.set(block, node);
  }

  #hush() {
    for (const node of this.#scheduled.values()) node.stop();
    this.#scheduled.clear();
    this.#offset = null;
  }

  #forget() {
    this.#hush();
    this.#soundtrack.drop();
    this.#player.soundUntil = null;
  }
}
