const contentOf = (field) => (field.type === "checkbox" ? field.checked : field.value);

/**
 * A form's fields beside the values that they were filled with. Other operators may change those
 * meanwhile, so only what differs from them is this operator's change.
 */
export class Draft {
  #fields;
  /** By field: what it was last filled with. */
  seen = {};

  constructor(fields) {
    this.#fields = fields;
  }

  /** By field: what it holds now. */
  get wanted() {
    const names = Object.keys(this.seen);
    return Object.fromEntries(names.map((name) => [name, contentOf(this.#fields[name])]));
  }

  isTouched(name) {
    return contentOf(this.#fields[name]) !== this.seen[name];
  }

  fill(values) {
    this.seen = {};
    for (const [name, value] of Object.entries(values)) this.#set(name, value);
  }

  /** Show later values, in the fields that the operator has left alone. Returns their names. */
  follow(values) {
    const untouched = Object.keys(values).filter((name) => !this.isTouched(name));
    for (const name of untouched) {
      if (values[name] !== this.seen[name]) this.#set(name, values[name]);
    }
    return untouched;
  }

  /**
   * Run `send`, and if that is refused over a clash, say what the `latest()` values are. The
   * operator then knows of them, so saving again replaces them.
   */
  async save(send, latest) {
    try {
      await send();
    } catch (error) {
      const values = latest();
      this.follow(values);
      const clashes = Object.keys(values).filter((name) => values[name] !== this.seen[name]);
      if (!clashes.length) throw error;
      Object.assign(this.seen, values);
      const theirs = clashes.map((name) => `“${this.#shown(name, values[name])}”`).join(", ");
      throw new Error(`${error.message} It is now ${theirs}. Save again to replace that.`);
    }
  }

  #set(name, value) {
    const field = this.#fields[name];
    field[field.type === "checkbox" ? "checked" : "value"] = value;
    this.seen[name] = value;
  }

  #shown(name, value) {
    const options = [...(this.#fields[name].options ?? [])];
    return options.find((option) => option.value === value)?.text ?? value;
  }
}
