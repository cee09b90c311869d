import { byId, setText } from "../dom.js";
import { requestJson } from "../server/requests.js";
import { Draft } from "./draft.js";
import { FormDialog } from "./form-dialog.js";
import { standingOf } from "./standing.js";

const BLANK = { name: "", key: "", description: "", synset: null, manual: false };

/** A category that has been renamed keeps the sense of its old name. */
const labelOf = (synset) => synset.replace(/^name:(.*)/, "The likeliest sense of “$1”");

const valuesOf = ({ name, key, description, synset, manual }) => ({
  name,
  key: key ?? "",
  description,
  synset: synset ?? "",
  manual,
});
const detailsOf = (values) => ({
  ...values,
  key: values.key || null,
  synset: values.synset || null,
});

/** Adds a category, or changes one. */
export class CategoryEditor {
  #dialog = new FormDialog("editor", () => this.#save());
  #fields = this.#dialog.fields;
  #draft = new Draft(this.#fields);
  #project;
  #outbox;
  #editing = null;

  constructor({ project, outbox }, limits) {
    this.#project = project;
    this.#outbox = outbox;
    this.#fields.name.maxLength = limits.name;
    this.#fields.description.maxLength = limits.description;
    this.#fields.name.addEventListener("change", () => this.#findSenses());
  }

  open(id = null) {
    const category = this.#project.categories.get(id);
    const values = valuesOf(category ?? BLANK);
    this.#editing = id;
    setText(byId("editor-title"), id ? "Edit category" : "Add a category");
    // A crowded card has no room for this, and a finger cannot point at it.
    setText(byId("editor-standing"), category ? standingOf(category).join("\n") : "");
    this.#fields.key.placeholder = id ? "None" : "Auto";
    this.#offer([], values.synset);
    this.#draft.fill(values);
    this.#dialog.open();
    if (values.name) this.#findSenses();
  }

  async #findSenses() {
    const name = this.#fields.name.value;
    try {
      const senses = await requestJson("senses", { name });
      if (name === this.#fields.name.value) this.#offer(senses, this.#fields.synset.value);
    } catch (error) {
      this.#dialog.complain(error);
    }
  }

  /** A pinned sense stays on offer even if the name no longer leads to it. */
  #offer(senses, pinned) {
    const options = new Map([["", "The likeliest sense of the name"]]);
    if (pinned) options.set(pinned, labelOf(pinned));
    for (const { synset, description } of senses) options.set(synset, description);
    const { synset } = this.#fields;
    synset.replaceChildren(...[...options].map(([value, text]) => new Option(text, value)));
    synset.value = pinned ?? "";
    synset.disabled = options.size === 1;
  }

  /** The category as it now is. Its sense is put on offer, or the list could not show it. */
  #latest() {
    const category = this.#project.categories.get(this.#editing);
    if (!category) return this.#draft.seen;
    const [{ synset }, pinned] = [this.#fields, category.synset];
    if (pinned && ![...synset.options].some(({ value }) => value === pinned)) {
      synset.append(new Option(labelOf(pinned), pinned));
    }
    return valuesOf(category);
  }

  #save() {
    const [seen, wanted] = [this.#draft.seen, this.#draft.wanted].map(detailsOf);
    const category = this.#editing;
    if (!category) return this.#outbox.insist({ kind: "save-category", category, ...wanted });
    return this.#draft.save(
      () => this.#outbox.insist({ kind: "change-category", category, seen, wanted }),
      () => this.#latest(),
    );
  }
}
