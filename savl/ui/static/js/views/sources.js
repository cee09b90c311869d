import { byId, setText } from "../dom.js";
import { post, requestJson } from "../server/requests.js";
import { preferences } from "../state/preferences.js";
import { elapsed, toSeconds } from "../time.js";
import { warn } from "./notices.js";

const STORAGE_KEY = `source ${location.pathname}`;
const RATE_DECIMALS = 3;

/** The source's name and format, and a switcher if several are open. */
export class Sources {
  #switcher = byId("source");
  #player;
  #refreshing = Promise.resolve();
  /** Those that are open. */
  all = [];

  constructor({ control, player, project }, described) {
    this.#player = player;
    for (const source of described) this.#add(source);
    this.#list();
    this.#switcher.addEventListener("change", () => {
      this.open(this.#switcher.value);
      this.#switcher.blur();
    });
    let feeds = "[]";
    project.on("status", () => {
      const now = JSON.stringify(project.status.feeds ?? []);
      if (now !== feeds) this.refresh();
      feeds = now;
    });
    // SAVL may have been started again, with other sources.
    let wasClosed = false;
    control.on("close", () => {
      wasClosed = true;
    });
    control.on("open", () => wasClosed && this.refresh());
  }

  get several() {
    return this.all.length > 1;
  }

  /** Open the source that this tab last showed, or else the first. */
  resume() {
    this.#show(this.#find(sessionStorage.getItem(STORAGE_KEY)) ?? this.all[0]);
  }

  /** Any of the project's, at `seconds` or else where it was left. Resolves to whether it opened. */
  async open(id, seconds) {
    try {
      this.#show(this.#find(id) ?? (await this.#fetch(id)), seconds);
      return true;
    } catch (error) {
      warn(error.message);
      return false;
    }
  }

  /** Catch up with the sources that are open, as feeds are added, renamed and stopped. */
  refresh() {
    // If the server cannot be reached, this is done again once it can.
    this.#refreshing = this.#refreshing.then(() => this.#refresh()).catch(() => {});
    return this.#refreshing;
  }

  async #refresh() {
    const { sources } = await requestJson("setup", { operator: preferences.operator });
    const { source: shown, following, position } = this.#player;
    const isOpen = (source) => sources.some(({ id }) => id === source.id);
    const added = sources.filter(({ id }) => !this.#find(id)).map((each) => this.#add(each));
    for (const { id, name, live } of sources) Object.assign(this.#find(id), { name, live });
    this.all = this.all.filter(isOpen);
    this.#list();
    if (isOpen(shown)) return this.#describe(shown);
    const successor = following && added.find(({ live }) => live);
    if (successor) {
      warn(`SAVL has started again without ${shown.name}. This is now ${successor.name}.`);
      this.#show(successor);
    } else if (!(await this.open(shown.id, position))) this.#show(this.all[0]);
  }

  async #fetch(id) {
    const answer = await post("bin/open", { source: id, operator: preferences.operator });
    const described = await answer.json();
    const source = this.#find(id) ?? this.#add(described);
    this.#list();
    return source;
  }

  #add(described) {
    const [rate, duration, playhead] = [described.rate, described.duration, described.playhead].map(
      toSeconds,
    );
    const source = { ...described, rate, duration, playhead };
    this.all.push(source);
    return source;
  }

  #list() {
    this.#switcher.replaceChildren(...this.all.map(({ name, id }) => new Option(name, id)));
    this.#switcher.value = this.#player.source?.id;
    this.#switcher.hidden = !this.several;
    byId("source-name").hidden = this.several;
  }

  #show(source, seconds) {
    sessionStorage.setItem(STORAGE_KEY, source.id);
    this.#switcher.value = source.id;
    this.#describe(source);
    this.#player.open(source, seconds);
  }

  #describe({ name, width, height, rate, duration, live }) {
    const format = [`${width}×${height}`, `${Number(rate.toFixed(RATE_DECIMALS))} fps`];
    document.title = `${name} – SAVL`;
    setText(byId("source-name"), name);
    setText(byId("source-format"), (live ? format : [...format, elapsed(duration)]).join(" · "));
  }

  #find(id) {
    return this.all.find((each) => each.id === id);
  }
}
