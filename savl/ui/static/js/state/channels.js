import { Emitter } from "../emitter.js";
import { preferences, savePreferences } from "./preferences.js";

/** The server takes no more choices than this with a request. */
const MOST_LAYOUTS = 16;

const toggled = (list, index) =>
  list.includes(index) ? list.filter((each) => each !== index) : [...list, index];

/** For some layouts, the indexes of the channels to mix. The rest get their default tracks. */
export function chosenChannels() {
  return preferences.channels.map(({ layout, heard }) => ({ layout, heard }));
}

/**
 * The sound channels at the playhead, and which of them are muted or soloed. A choice holds for
 * every source with the same layout of tracks. Emits "layout", and "choice" when one is made.
 */
export class Channels extends Emitter {
  #layout = null;
  /** Each has its `speaker`, its `track`'s name, and whether it is heard by `default`. */
  all = [];

  /** Take the channels of a block of sound, or of none. */
  follow({ layout = null, channels = [] } = {}) {
    if (layout === this.#layout && JSON.stringify(channels) === JSON.stringify(this.all)) return;
    this.#layout = layout;
    this.all = channels;
    this.emit("layout");
  }

  /** The indexes of those that are `muted`, `soloed` and so `heard`. */
  get choice() {
    const remembered = preferences.channels.find(({ layout }) => layout === this.#layout);
    const muted = [...this.all.keys()].filter((index) => !this.all[index].default);
    return remembered ?? this.#choiceOf(muted, []);
  }

  toggleMute(index) {
    const { muted, soloed } = this.choice;
    this.#choose(toggled(muted, index), soloed);
  }

  toggleSolo(index) {
    const { muted, soloed } = this.choice;
    this.#choose(muted, toggled(soloed, index));
  }

  /** Hear each channel alone in turn, and after the last go back to the mix. */
  soloNext() {
    if (!this.all.length) return;
    const { muted, soloed } = this.choice;
    const next = Math.max(-1, ...soloed) + 1;
    this.#choose(muted, next < this.all.length ? [next] : []);
  }

  #choiceOf(muted, soloed) {
    const unmuted = [...this.all.keys()].filter((index) => !muted.includes(index));
    return { layout: this.#layout, muted, soloed, heard: soloed.length ? soloed : unmuted };
  }

  #choose(muted, soloed) {
    const others = preferences.channels.filter(({ layout }) => layout !== this.#layout);
    const channels = [this.#choiceOf(muted, soloed), ...others].slice(0, MOST_LAYOUTS);
    savePreferences({ channels });
    this.emit("choice");
  }
}
