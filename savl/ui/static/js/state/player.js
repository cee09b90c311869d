import { Emitter } from "../emitter.js";
import { Reel } from "../server/reel.js";
import { clamp, MILLISECONDS } from "../time.js";
import { LATEST_SOUND, LivePace } from "./live-pace.js";

export const SPEEDS = [0.25, 0.5, 1, 1.5, 2, 4, 8];
const SECONDS_AHEAD = 0.5;
const MOST_FRAMES_A_SECOND = 60;
/** More than a picture can wait for its sound, or it would wait for ever once the sound stops. */
const SECONDS_AHEAD_OF_LIVE_SOUND = LATEST_SOUND + 0.1;
/** Enough to land in the previous frame, since the server allows a millisecond for rounding. */
export const JUST_BEFORE = 0.002;

/**
 * Presents frames on a screen by the page's own clock. `shown` is always the frame on that screen,
 * and of `source`: from a change of source until its first frame, the screen is blank and it is null.
 *
 * Emits "frame" after each is drawn, "leave" just before a seek replaces `shown`, "end" on reaching
 * the end, "source" on opening another, "change" when the source, speed or play state does, and
 * "problem". For whatever keeps time with it, it emits "cue" when the clock is to be reset, and
 * while playing either "tick" or "wait", with the `clock` at the page's time `now`.
 */
export class Player extends Emitter {
  #reel;
  #screen;
  #stride = 1;
  #cuedLive = false;
  #cuedReverse = false;
  /** In seconds of the source, negated in reverse so that it always advances. */
  #clock = 0;
  #lastTick = null;
  #animation;
  #livePace;
  /** The seek that is wanted, and the one that the server is working on. */
  #wanted = null;
  #cued = null;
  /** The page's time at which a frame was last shown, or the picture was set going. */
  #movedAt = 0;
  link;
  source = null;
  shown = null;
  playing = false;
  speed = 1;
  /** Only ever while playing. */
  reverse = false;
  /** Whether it is keeping up with a live source, dropping frames if it must. */
  following = false;
  /** Whether it was following, and was stopped by something other than the operator. */
  interrupted = false;
  /** How far the clock can go and be heard, in seconds, or null. The live edge waits for it. */
  soundUntil = null;

  constructor(link, screen) {
    super();
    this.link = link;
    this.#screen = screen;
    this.#reel = new Reel(link);
    this.#reel.on("arrival", () => this.#cued && this.#land());
    this.#reel.on("end", (problem) => (problem || this.#cued) && this.#fail(problem));
    link.on("open", () => {
      this.#cued = null;
      if (this.following) this.goToEnd();
      else this.#refresh();
    });
    screen.on("resize", () => this.playing || this.#refresh());
  }

  /** In seconds. During a seek it is already the destination. */
  get position() {
    return this.#wanted?.seconds ?? this.shown?.from ?? this.source?.playhead ?? 0;
  }

  /** Seconds of the source for each second of play. */
  get velocity() {
    return this.reverse ? -this.speed : this.speed;
  }

  /** For how many seconds the picture should have moved on, and has not. */
  get overdue() {
    if (this.#atRest) return 0;
    const { from, until } = (this.playing && this.shown) || { from: 0, until: 0 };
    const stay = ((until - from) * this.#stride) / this.speed;
    return Math.max((performance.now() - this.#movedAt) / MILLISECONDS - stay, 0);
  }

  /** At `seconds`, or else at the live edge or where it was left. */
  open(source, seconds) {
    if (this.source) this.source.playhead = this.position;
    if (source !== this.source) this.#switchTo(source);
    if (source.live && seconds === undefined) return this.goToEnd();
    this.seek(seconds ?? source.playhead);
    this.pause();
    this.emit("change");
  }

  /** In a gap, it lands on the first frame after. */
  seek(seconds) {
    this.#jump(seconds, { back: false });
  }

  /** In a gap, it lands on the last frame before. */
  seekBack(seconds) {
    this.#jump(seconds, { back: true });
  }

  /** The last frame, or the live edge and from then on whatever arrives. */
  goToEnd() {
    if (!this.source.live) return this.seek(Infinity);
    this.following = true;
    this.reverse = this.interrupted = false;
    this.speed = 1;
    this.#request(Infinity, { jumps: true });
    this.play();
    this.emit("change");
  }

  /** Move one frame, forwards if `direction` is 1 and back if it is -1. */
  step(direction) {
    this.pause();
    const { duration, rate } = this.source;
    // The end is where a seek to the last frame is bound, but is past that frame.
    const bound = this.position === duration ? duration - JUST_BEFORE : this.position;
    const back = direction < 0;
    if (this.#wanted) this.#request(bound + direction / rate, { back });
    else if (back) this.#request(this.position - JUST_BEFORE, { back });
    else if (this.#reel.frames.length) this.#show(this.#reel.take());
    else if (this.shown) this.#request(this.shown.until);
  }

  play() {
    if (this.playing) return;
    if (!this.#wanted && this.#exhausted) this.seek(0);
    this.#setGoing();
    this.playing = true;
    this.interrupted = false;
    this.#lastTick = null;
    this.#clock = this.position;
    this.#animation = requestAnimationFrame((now) => this.#tick(now));
    this.#paceChanged();
  }

  /** Play one way, or go faster if it is playing that way already. */
  shuttle(reverse) {
    if (reverse !== this.reverse) {
      this.reverse = reverse;
      this.seek(this.position);
      this.setSpeed(1);
    } else if (this.playing) this.shiftSpeed(1);
    this.play();
  }

  pause() {
    this.interrupted = false;
    if (!this.playing) return;
    this.playing = this.following = this.reverse = false;
    cancelAnimationFrame(this.#animation);
    this.#paceChanged();
  }

  /** Pause, though the operator has not asked for it. */
  interrupt() {
    const wasLive = this.following || this.interrupted;
    this.pause();
    this.interrupted = wasLive;
  }

  setSpeed(speed) {
    this.speed = speed;
    this.following &&= speed === 1;
    this.#paceChanged();
  }

  /** Go `steps` up or down the list of speeds. */
  shiftSpeed(steps) {
    this.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)]);
  }

  get #atRest() {
    return !this.playing && !this.#wanted;
  }

  get #exhausted() {
    return this.#reel.complete && !this.#reel.frames.length;
  }

  get #framesASecond() {
    return this.source.rate * this.speed;
  }

  get #bestStride() {
    return this.playing ? Math.ceil(this.#framesASecond / MOST_FRAMES_A_SECOND) : 1;
  }

  #paceChanged() {
    const turned = this.#cuedLive !== this.following || this.#cuedReverse !== this.reverse;
    if (turned || this.#stride !== this.#bestStride) this.#refresh();
    this.emit("change");
  }

  #setGoing() {
    if (this.#atRest) this.#movedAt = performance.now();
  }

  #switchTo(source) {
    if (this.shown) this.emit("leave");
    this.source = source;
    this.shown = this.#wanted = this.#cued = null;
    this.#movedAt = performance.now();
    this.#screen.clear();
    this.emit("source");
  }

  #jump(seconds, { back }) {
    const wasFollowing = this.following;
    this.following = this.interrupted = false;
    this.#request(seconds, { jumps: true, back });
    if (wasFollowing) this.emit("change");
  }

  #refresh() {
    this.#request(this.position, { back: this.#wanted?.back });
  }

  /** One seek is sent at a time, so that dragging shows pictures as fast as they can be found. */
  #request(seconds, { jumps = false, back = false } = {}) {
    const { live, duration } = this.source;
    this.#setGoing();
    // A live source that was out of sight has grown past the length that the page knows.
    const last = live && Number.isFinite(seconds) ? Infinity : duration;
    // A jump that has been sent lands by itself. Leaving twice would close a press made between.
    const unsent = this.#wanted === this.#cued ? null : this.#wanted;
    this.#wanted = {
      seconds: clamp(seconds, 0, last),
      jumps: jumps || Boolean(unsent?.jumps),
      back,
    };
    if (!this.#cued) this.#cue();
  }

  #cue() {
    this.emit("cue");
    this.#cued = this.#wanted;
    this.#stride = this.#bestStride;
    this.#cuedLive = this.following;
    this.#livePace = new LivePace();
    this.#cuedReverse = this.reverse;
    const { seconds, back } = this.#cued;
    const manner = { stride: this.#stride, reverse: this.reverse, back };
    this.#reel.cue(this.source.id, this.following ? null : seconds, manner);
    this.#reel.keepAhead(1, this.#screen.sideFor(this.source));
  }

  #land() {
    const frame = this.#reel.take();
    if (this.#cued.jumps && this.shown) this.emit("leave");
    if (this.#wanted === this.#cued) this.#wanted = null;
    this.#cued = null;
    this.#clock = this.#enters(frame);
    this.#show(frame);
    if (this.#wanted) this.#cue();
  }

  /** The server has given up, or has come to the end without a frame for the seek. */
  #fail(problem) {
    const superseded = this.#wanted !== this.#cued;
    this.#cued = null;
    if (superseded) this.#cue();
    else this.#wanted = null;
    this.emit("problem", problem ?? "There is no picture there.");
  }

  #tick(now) {
    const passed = (now - (this.#lastTick ?? now)) / MILLISECONDS;
    this.#lastTick = now;
    this.#animation = requestAnimationFrame((next) => this.#tick(next));
    if (this.#wanted) return;
    if (this.#exhausted) {
      this.interrupt();
      return this.emit("end");
    }
    // If pictures run out the clock waits for them, so no footage goes by unseen.
    const { frames } = this.#reel;
    const horizon = this.#exits(frames.at(-1) ?? this.shown);
    const { clock, waiting } = this.#advance(passed, horizon);
    this.#clock = Math.min(clock, horizon);
    // Where frames are missing, as in a gap, there is nothing to wait through.
    const skipped = (this.#stride - 1) / this.source.rate;
    if (frames.length && this.#clock >= this.#exits(this.shown) + skipped) {
      this.#clock = Math.max(this.#clock, this.#enters(frames[0]));
    }
    const isDue = (frame) => frame && this.#enters(frame) <= this.#clock;
    while (isDue(frames[1])) this.#reel.take().bitmap.close();
    if (isDue(frames[0])) this.#show(this.#reel.take());
    else if (waiting) this.#keepAhead();
    this.emit(waiting || this.#clock === horizon ? "wait" : "tick", { clock: this.#clock, now });
  }

  #advance(passed, horizon) {
    if (!this.following) return { clock: this.#clock + passed * this.speed, waiting: false };
    return this.#livePace.advance(this.#clock, passed, {
      frames: this.#reel.frames.length,
      pictures: horizon,
      sound: this.#reel.complete ? null : this.soundUntil,
    });
  }

  #keepAhead() {
    const heardLive = this.following && this.soundUntil !== null;
    const seconds = heardLive ? SECONDS_AHEAD_OF_LIVE_SOUND : SECONDS_AHEAD;
    const frames = Math.ceil((seconds * this.#framesASecond) / this.#stride) + 1;
    this.#reel.keepAhead(frames, this.#screen.sideFor(this.source));
  }

  /** When, by the clock, a frame comes on to the screen. */
  #enters({ from, until }) {
    return this.reverse ? -until : from;
  }

  #exits({ from, until }) {
    return this.reverse ? -from : until;
  }

  #show(frame) {
    this.#screen.draw(frame.bitmap);
    frame.bitmap.close();
    this.shown = frame;
    this.#movedAt = performance.now();
    if (this.source.live) this.source.duration = Math.max(this.source.duration, frame.until);
    if (!this.#wanted) this.#keepAhead();
    this.emit("frame", frame);
  }
}
