import { byId, element } from "../dom.js";

const ASKS = { password: "Its password", address: "Its address, which holds a secret" };

/** Offers the feeds that were open before, and asks for any secret that was not kept. */
export class KeptFeeds {
  #rows;

  constructor(feeds) {
    this.#rows = feeds.map(row);
    byId("kept").hidden = !feeds.length;
    byId("kept-feeds").append(...this.#rows.map(({ root }) => root));
    this.#rows.find(({ secret }) => !secret.hidden)?.secret.focus();
  }

  /** By id: the secret that was typed for each that is ticked. */
  get chosen() {
    const ticked = this.#rows.filter(({ box }) => box.checked);
    return Object.fromEntries(ticked.map(({ id, secret }) => [id, secret.value]));
  }
}

function row({ id, name, label, lacks, recent }) {
  const box = element("input", { type: "checkbox", checked: recent });
  const secret = element("input", { type: "password", autocomplete: "off" });
  const showSecret = () => {
    secret.hidden = !(lacks && box.checked);
  };
  if (lacks) {
    secret.placeholder = ASKS[lacks];
    secret.ariaLabel = `The ${lacks} of ${label || name}`;
  }
  box.addEventListener("change", showSecret);
  showSecret();
  const parts = [box, label || name, element("small", {}, label && name)];
  const root = element("li", {}, element("label", { className: "choice" }, ...parts), secret);
  return { id, root, box, secret };
}
