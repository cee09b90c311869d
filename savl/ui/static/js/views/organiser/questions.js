import { byId, counted, setText } from "../../dom.js";
import { amount } from "../../state/organising.js";
import { FormDialog } from "../form-dialog.js";
import { PERCENT } from "../standing.js";

const INDENT = "\u2003";

/** What an edit still has to ask the operator: where to, by what name, how much, or whether. */
export class Questions {
  #dialog = new FormDialog("question", () => this.#answer(this.#dialog.fields));
  #project;
  #organising;
  #answer;
  /** Gives the name that goes with what is chosen, until the operator types their own. */
  #suggestName = null;

  constructor({ project, organising }, limits) {
    this.#project = project;
    this.#organising = organising;
    const { name, choice, weight, usual } = this.#dialog.fields;
    name.maxLength = limits.name;
    name.addEventListener("input", () => {
      this.#suggestName = null;
    });
    choice.addEventListener("change", () => this.#showName());
    weight.addEventListener("input", () => {
      usual.checked = false;
    });
  }

  file(cargo) {
    const options = this.#categories((id) => this.#organising.canFile(cargo, id));
    this.#ask({ title: `Move ${amount(cargo)}`, verb: "Move", choice: ["To", options] }, (form) =>
      this.#organising.file(cargo, form.choice.value),
    );
  }

  /** Among the places that a proposed split has. */
  place(cargo, places) {
    const options = places.map(({ name }, index) => new Option(name, index));
    this.#ask({ title: `Move ${amount(cargo)}`, verb: "Move", choice: ["To", options] }, (form) =>
      places[form.choice.value].put(cargo),
    );
  }

  found(cargo) {
    const options = [new Option("The top level", ""), ...this.#categories(() => true)];
    const title = `A new category from ${amount(cargo)}`;
    this.#ask({ title, verb: "Add", name: "", choice: ["Under", options] }, (form) =>
      this.#organising.found(form.name.value, form.choice.value || null, cargo),
    );
  }

  weigh(picture) {
    const { weight, usual } = this.#dialog.fields;
    weight.value = (picture.weight ?? picture.usualWeight) * PERCENT;
    usual.checked = picture.weight === null;
    const note = "Favour shape where this example’s colour and texture say little about its kind.";
    this.#ask({ title: "What counts in this example", verb: "Save", note, weighs: true }, () =>
      this.#organising.weigh(picture, usual.checked ? null : weight.value / PERCENT),
    );
  }

  nest(id) {
    const allows = (parent) => this.#organising.canNest(id, parent);
    const top = Object.assign(new Option("The top level", ""), { disabled: !allows(null) });
    const choice = ["Under", [top, ...this.#categories(allows)]];
    this.#ask({ title: `Move “${this.#name(id)}”`, verb: "Move", choice }, (form) =>
      this.#organising.nest(id, form.choice.value || null),
    );
  }

  /** Unless another is named, a category with parts is offered those, which takes a split back. */
  merge(id, other = null) {
    const { categories } = this.#project;
    const parts = this.#partsOf(id);
    const own = new Option(`Its own ${counted(parts.length, "part")}`, id);
    const options = [...(parts.length ? [own] : []), ...this.#categories((each) => each !== id)];
    for (const option of options) option.selected = option.value === other;
    const title = `Merge “${this.#name(id)}”`;
    const note = "Their entries and examples become one category’s.";
    const holds = (whole, part) => categories.get(part).lineage.includes(whole);
    // The wider of the two keeps its name. Otherwise the one that was dropped on does.
    const suggestName = (chosen) =>
      this.#name(holds(chosen, id) || (other && !holds(id, chosen)) ? chosen : id);
    const choice = ["With", options];
    this.#ask({ title, verb: "Merge", note, name: this.#name(id), suggestName, choice }, (form) => {
      const others = form.choice.value === id ? parts : [form.choice.value];
      return this.#organising.merge([...others, id], form.name.value);
    });
  }

  remove(id) {
    const { name, tags } = this.#project.categories.get(id);
    const parts = this.#partsOf(id).map((part) => this.#project.categories.get(part));
    const theirs = parts.reduce((sum, part) => sum + part.tags, 0);
    const own = tags - theirs;
    const note = [
      own
        ? `Its own entries leave the log, with its ${counted(own, "tag")}.`
        : "It has no tags of its own. Any entries under its name leave the log.",
      parts.length && `Its place goes to its ${counted(parts.length, "part")}.`,
      theirs && `The ${counted(theirs, "tag")} there will stay.`,
      "This can be undone.",
    ]
      .filter(Boolean)
      .join(" ");
    this.#ask({ title: `Remove “${name}”?`, verb: "Remove", note }, () =>
      this.#organising.remove(id),
    );
  }

  /** `recount` is told whether to keep the pictures where the operator has put them. */
  recount(count, recount) {
    const options = [new Option("Keep them as they are", "keep"), new Option("Group them afresh")];
    const note = "You have sorted pictures by hand. Grouping them afresh discards that.";
    const choice = ["The pictures", options];
    this.#ask({ title: `Change to ${count} parts`, verb: "Change", note, choice }, (form) =>
      recount(form.choice.value === "keep"),
    );
  }

  abandonSplit(abandon) {
    const note = "The names that you have typed and your sorting have not been saved.";
    this.#ask({ title: "Discard this split?", verb: "Discard", note }, () => {
      this.#dialog.close(); // First, as it hands the focus back to the category that is being left.
      abandon();
    });
  }

  #ask(question, answer) {
    const { title, verb, note = "", name, choice: [label, options] = [], weighs } = question;
    const fields = this.#dialog.fields;
    this.#answer = answer;
    this.#suggestName = question.suggestName;
    setText(byId("question-title"), title);
    setText(byId("question-note"), note);
    setText(byId("question-choice"), label ?? "");
    setText(fields.go, verb);
    fields.name.value = name ?? "";
    fields.choice.replaceChildren(...(options ?? []));
    this.#showName();
    const asked = { name: name !== undefined, choice: options, weight: weighs, usual: weighs };
    for (const [field, isAsked] of Object.entries(asked)) {
      fields[field].disabled = fields[field].closest("label").hidden = !isAsked;
    }
    this.#dialog.open();
    fields.go.disabled = Boolean(options?.every((option) => option.disabled));
    const first = name === "" ? "name" : ["choice", "weight"].find((field) => asked[field]);
    fields[first ?? "go"].focus();
  }

  #showName() {
    const { name, choice } = this.#dialog.fields;
    if (this.#suggestName) name.value = this.#suggestName(choice.value);
  }

  #partsOf(id) {
    const { categories } = this.#project;
    return [...categories.keys()].filter((each) => categories.get(each).parent === id);
  }

  /** The whole tree, so that its shape is plain, with those that are not allowed greyed out. */
  #categories(allows) {
    return [...this.#project.categories.values()].map(({ id, name, lineage }) =>
      Object.assign(new Option(INDENT.repeat(lineage.length - 1) + name, id), {
        disabled: !allows(id),
      }),
    );
  }

  #name(id) {
    return this.#project.categories.get(id).name;
  }
}
