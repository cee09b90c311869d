import { byId, element, setText } from "../dom.js";
import { post, requestJson } from "../server/requests.js";
import { elapsed } from "../time.js";
import { FeedDialogs } from "./feed-dialogs.js";
import { FileChooser } from "./file-chooser.js";
import { FormDialog } from "./form-dialog.js";
import { inform, warn } from "./notices.js";

/** The project's sources, which of them have been reviewed, and files and feeds to add. */
export class Bin {
  #dialog = byId("bin");
  #adder = new FormDialog("add-files", () => this.#addChosen());
  #models;
  #feeds;
  #roots = [];
  #moving = Promise.resolve();
  /** By source: a mark that was made here, and that the server's view does not show yet. */
  #marks = new Map();
  #chooser = new FileChooser((error) => this.#adder.complain(error));

  constructor(models) {
    this.#models = models;
    this.#feeds = new FeedDialogs(models.sources);
    models.project.on("status", () => this.#showMarks());
    models.steps.on("undoing", () => this.#marks.clear());
    byId("bin-add-feed").addEventListener("click", () => {
      this.#dialog.close();
      this.#feeds.add();
    });
    byId("bin-add").addEventListener("click", () => {
      this.#dialog.close();
      this.#chooser.offer({ roots: this.#roots, sources: [] });
      this.#adder.open();
    });
  }

  /** It is listed afresh, since another operator may have added to it. */
  async open() {
    byId("bin-rows").replaceChildren();
    this.#dialog.showModal();
    const { clips, awaited } = await this.#listing();
    byId("bin-rows").replaceChildren(
      ...clips.map((clip) => this.#row(clip)),
      ...awaited.map((feed) => this.#awaitedRow(feed)),
    );
    byId("bin-add").hidden = !this.#roots.length;
    this.#showMarks();
    this.#dialog.querySelector("[aria-current=true]")?.focus();
  }

  toggleReviewed() {
    const { id } = this.#models.player.source;
    this.#mark(id, !this.#isReviewed(id));
  }

  openNext() {
    // Each press goes on from where the one before it arrives.
    this.#moving = this.#moving.then(() => this.#moveOn());
  }

  /** Go round the live sources if this is one of several, or else round those left to review. */
  async #moveOn() {
    const { player, sources } = this.#models;
    const { source, following, position } = player;
    const camera = source.live && after(sources.all, source).find(({ live }) => live);
    if (camera) {
      const sameMoment = source.began + position - camera.began;
      return sources.open(camera.id, following ? undefined : sameMoment);
    }
    for (const { id, offline } of after((await this.#listing()).clips, source)) {
      if (!offline && !this.#isReviewed(id) && (await sources.open(id))) return;
    }
    inform("No other source is left to review.");
  }

  async #listing() {
    try {
      const listing = await requestJson("bin");
      this.#roots = listing.roots;
      return listing;
    } catch (error) {
      warn(error.message);
      return { clips: [], awaited: [] };
    }
  }

  async #addChosen() {
    const [added, problems] = [[], []];
    for (const path of this.#chooser.chosen) {
      try {
        added.push(await (await post("bin/add", { path })).json());
      } catch (error) {
        problems.push(error.message);
      }
    }
    if (!added.length) throw new Error(problems.join(" ") || "Tick a file to add.");
    for (const problem of problems) warn(`Not added. ${problem}`);
    await this.#models.sources.open(added[0]);
  }

  #isReviewed(id) {
    return this.#marks.get(id)?.reviewed ?? this.#models.project.status.reviewed.includes(id);
  }

  async #mark(source, reviewed) {
    const mark = { reviewed, saved: false };
    this.#marks.set(source, mark);
    this.#showMarks();
    const refusal = await this.#models.outbox.ask({ kind: "mark-reviewed", source, reviewed });
    mark.saved = true;
    if (refusal) {
      warn(`Not saved. ${refusal}`);
      this.#marks.delete(source);
    }
    this.#showMarks();
  }

  #showMarks() {
    const viewed = this.#models.project.status.reviewed;
    for (const [id, { reviewed, saved }] of this.#marks) {
      if (saved && reviewed === viewed.includes(id)) this.#marks.delete(id);
    }
    byId("reviewed").hidden = !this.#isReviewed(this.#models.player.source.id);
    if (!this.#dialog.open) return;
    const boxes = [...this.#dialog.querySelectorAll("input")];
    for (const box of boxes) box.checked = this.#isReviewed(box.value);
    const reviewed = boxes.filter(({ checked }) => checked).length;
    setText(byId("bin-count"), `${reviewed} of ${boxes.length} reviewed`);
  }

  #row(clip) {
    const { id, name, seconds, live, offline } = clip;
    const { player, sources } = this.#models;
    const length = element("span", {}, offline ? "Offline" : live ? "Live" : elapsed(seconds));
    const go = element("button", { className: "quiet", disabled: offline }, element("b", {}, name));
    go.append(length);
    go.ariaCurrent = id === player.source.id;
    go.addEventListener("click", () => {
      this.#dialog.close();
      sources.open(id);
    });
    const box = element("input", { type: "checkbox", value: id, checked: this.#isReviewed(id) });
    box.addEventListener("change", () => this.#mark(id, box.checked));
    const reviewed = element("label", { className: "choice" }, box, "Reviewed");
    if (!live) return element("li", {}, go, reviewed);
    const buttons = { Rename: () => this.#feeds.rename(clip), Stop: () => this.#feeds.stop(clip) };
    return element("li", {}, go, this.#feedButtons(clip, buttons), reviewed);
  }

  /** A feed that has yet to send a picture, and so is not yet a source. */
  #awaitedRow(feed) {
    const parts = [element("b", {}, feed.name), element("span", {}, "No signal yet")];
    const title = element("button", { className: "quiet", disabled: true }, ...parts);
    const buttons = { Stop: () => this.#feeds.stop(feed) };
    return element("li", {}, title, this.#feedButtons(feed, buttons));
  }

  #feedButtons({ name }, actions) {
    const buttons = Object.entries(actions).map(([text, run]) => {
      const onclick = () => {
        this.#dialog.close();
        run();
      };
      return element("button", { ariaLabel: `${text} ${name}`, onclick }, text);
    });
    return element("span", { className: "feed-buttons" }, ...buttons);
  }
}

/** The others, going round from the one that follows `source`. */
function after(sources, source) {
  const index = sources.findIndex(({ id }) => id === source.id);
  return [...sources.slice(index + 1), ...sources.slice(0, index)];
}
