import { byId, setText } from "../dom.js";
import { elapsed } from "../time.js";

const STORAGE_KEY = `source ${location.pathname}`;
const RATE_DECIMALS = 3;

/** The source's name and format, and a switcher if there are several. */
export class Sources {
  #switcher = byId("source");
  #player;
  #all;

  constructor({ player }, sources) {
    this.#player = player;
    this.#all = sources;
    this.#switcher.append(...sources.map(({ name, id }) => new Option(name, id)));
    this.#switcher.hidden = !this.several;
    byId("source-name").hidden = this.several;
    this.#switcher.addEventListener("change", () => {
      this.open(this.#switcher.value);
      this.#switcher.blur();
    });
  }

  get several() {
    return this.#all.length > 1;
  }

  nameOf(id) {
    return this.#find(id).name;
  }

  /** Open the source that this tab last showed, or else the first. */
  resume() {
    this.open(sessionStorage.getItem(STORAGE_KEY));
  }

  /** The others, going round from the one that follows `source`. */
  after(source) {
    const index = this.#all.indexOf(source);
    return [...this.#all.slice(index + 1), ...this.#all.slice(0, index)];
  }

  /** At `seconds`, or else where it was left. */
  open(id, seconds) {
    const source = this.#find(id);
    const { name, width, height, rate, duration, live } = source;
    const format = [`${width}×${height}`, `${Number(rate.toFixed(RATE_DECIMALS))} fps`];
    sessionStorage.setItem(STORAGE_KEY, source.id);
    this.#switcher.value = source.id;
    document.title = `${name} – SAVL`;
    setText(byId("source-name"), name);
    setText(byId("source-format"), (live ? format : [...format, elapsed(duration)]).join(" · "));
    this.#player.open(source, seconds);
  }

  #find(id) {
    return this.#all.find((each) => each.id === id) ?? this.#all[0];
  }
}
