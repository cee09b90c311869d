import { byId, instantiate, setText } from "../dom.js";
import { requestJson } from "../server/requests.js";
import { toSeconds } from "../time.js";
import { inform, warn } from "./notices.js";

/** Searches the project by words or by the frame shown, and makes a category of a search. */
export class Search {
  #text = byId("search-text");
  #name = byId("search-name");
  #player;
  #outbox;
  #sources;
  #tabs;
  /** The action that would make a category of the latest search, given a name. */
  #adoption = null;

  constructor({ player, outbox, sources, tabs }, limits) {
    this.#player = player;
    this.#outbox = outbox;
    this.#sources = sources;
    this.#tabs = tabs;
    this.#text.maxLength = limits.description;
    this.#name.maxLength = limits.name;
    onSubmit(this.#text, (text) =>
      this.#run("search", { text }, { kind: "save-category", category: null }, text),
    );
    onSubmit(this.#name, (name) => this.#adopt(name));
  }

  open() {
    this.#tabs.show("search");
    this.#text.select();
    this.#text.focus();
  }

  likeThisFrame() {
    if (!this.#player.shown) return;
    const { source, time } = this.#player.shown;
    this.#tabs.show("search");
    this.#text.value = "";
    this.#run(
      "search-like",
      { source, time },
      { kind: "found-category", pictures: [{ source, time }] },
      "",
    );
  }

  async #run(path, query, adoption, name) {
    this.#adoption = adoption;
    this.#show([], "Searching…");
    const {
      hits = [],
      caveat,
      unsearched,
    } = await requestJson(path, query).catch((error) => ({
      caveat: error.message,
    }));
    if (this.#adoption !== adoption) return;
    const remarks = [!hits.length && "Nothing was found.", caveat, unsearched];
    this.#show(hits, remarks.filter(Boolean).join(" "));
    this.#name.value = name;
    this.#name.form.hidden = Boolean(caveat);
  }

  #show(hits, status) {
    setText(byId("search-status"), status);
    byId("hits").replaceChildren(...hits.map((hit) => this.#tile(hit)));
    this.#name.form.hidden = true;
  }

  #tile({ source, name, time, timecode, note }) {
    const tile = instantiate("hit");
    tile.picture.src = `thumbnail?${new URLSearchParams({ source, time })}`;
    tile.timecode.textContent = timecode;
    tile.note.textContent = tile.go.title = note;
    tile.source.textContent =
      this.#sources.several || source !== this.#player.source.id ? name : "";
    tile.go.addEventListener("click", () => this.#sources.open(source, toSeconds(time)));
    return tile.root;
  }

  async #adopt(name) {
    const refusal = await this.#outbox.ask({ ...this.#adoption, name });
    if (refusal) return warn(refusal);
    this.#name.form.hidden = true;
    inform(`Added the category “${name}”.`);
  }
}

/** The field gives the keyboard back to the console when it is submitted, or on Escape. */
function onSubmit(field, run) {
  field.addEventListener("keydown", ({ key }) => key === "Escape" && field.blur());
  field.form.addEventListener("submit", (event) => {
    event.preventDefault();
    field.blur();
    run(field.value);
  });
}
