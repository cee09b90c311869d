import { byId, setText } from "../dom.js";
import { elapsed } from "../time.js";

const STORAGE_KEY = `source ${location.pathname}`;
const RATE_DECIMALS = 3;

/** The source's name and format, and a switcher if there are several. Opens the first. */
export function showSources({ player }, sources) {
  const switcher = byId("source");
  switcher.append(...sources.map(({ name, id }) => new Option(name, id)));
  switcher.hidden = sources.length === 1;
  byId("source-name").hidden = !switcher.hidden;

  function open(id) {
    const source = sources.find((each) => each.id === id) ?? sources[0];
    const { name, width, height, rate, duration } = source;
    const format = [`${width}×${height}`, `${Number(rate.toFixed(RATE_DECIMALS))} fps`];
    sessionStorage.setItem(STORAGE_KEY, source.id);
    switcher.value = source.id;
    document.title = `${name} – SAVL`;
    setText(byId("source-name"), name);
    setText(byId("source-format"), [...format, elapsed(duration)].join(" · "));
    player.open(source);
  }

  switcher.addEventListener("change", () => {
    open(switcher.value);
    switcher.blur();
  });
  open(sessionStorage.getItem(STORAGE_KEY));
}
